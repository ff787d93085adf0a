"""Optimisation within a day: the bids that buy a given demand at the best margin.

Each sale uses up room in the sales window. Once that room has a price, the queries are independent: each
takes the rung that is best for its net value per click. Sweeping the price traces the day's supply curve.
"""

from typing import NamedTuple

import numpy as np

from protocol.queries import N_QUERIES, Floats, Ints
from strategies.compiled import entry, kernel
from strategies.planner.curves import RUNGS, Curves
from strategies.planner.yields import Yields

OFF = -1  # in place of a rung: the query is not worth a bid
#: The margins tried, as shares of the best sale's revenue.
_MARGINS = np.geomspace(0.02, 1.15, 18)
_HALVINGS = 9


class Supply(NamedTuple):
    """By game and point of the curve, in order of demand, from nothing upwards."""

    demand: Floats
    revenue: Floats
    cost: Floats


class Purchase(NamedTuple):
    rungs: Ints  # by game and query
    share: Floats  # how much of the day each ad should run
    room_price: Floats  # by game: what a unit of demand had to clear


def at_rungs(table: Floats, rungs: Ints) -> Floats:
    """One of the `Curves`, read at each query's rung."""
    return np.take_along_axis(table, rungs[:, None], axis=1)[:, 0] * (rungs != OFF)


def trace_supply(curves: Curves, yields: Yields, penalty: Floats, best_sale: Floats) -> Supply:
    """The mix of queries suits a mean capacity penalty of `penalty`. It and `best_sale` are by game."""
    supply = Supply(*np.zeros((3, len(penalty), len(_MARGINS) + 1)))
    _trace(curves, yields, penalty, best_sale, supply, np.empty((3, N_QUERIES)))
    return supply


def buy(curves: Curves, yields: Yields, penalty: Floats, best_sale: Floats, demand: Floats) -> Purchase:
    """The best way to get `demand`, by game, when a share `penalty` of it turns into sales."""
    games = len(demand)
    purchase = Purchase(np.empty((games, N_QUERIES), np.int64), np.empty((games, N_QUERIES)), np.empty(games))
    _buy(curves, yields, penalty, best_sale, demand, purchase, np.empty((5, N_QUERIES)))
    return purchase


@kernel
def _choose(curves: Curves, yields: Yields, g: int, penalty: float, room_price: float, work: Floats) -> float:
    """Leave each query's best rung in the first row of `work`, and return the demand that they bring."""
    rungs, value, best = work[0], work[1], work[2]
    for q in range(len(rungs)):
        gain = penalty * yields.revenue[g, q] - room_price * yields.demand[g, q]
        value[q], best[q], rungs[q] = gain / (yields.clicks[g, q] + 1e-9), 1e-6, OFF
    for rung in range(RUNGS):
        for q in range(len(rungs)):
            profit = value[q] * curves.reach[g, rung, q] - curves.spend[g, rung, q]
            rungs[q] = rung if profit > best[q] else rungs[q]
            best[q] = max(best[q], profit)
    demand = 0.0
    for q in range(len(rungs)):
        best[q] = curves.reach[g, int(rungs[q]), q] * yields.demand[g, q] * (rungs[q] != OFF)
        demand += best[q]
    return demand


@entry
def _trace(
    curves: Curves, yields: Yields, penalty: Floats, best_sale: Floats, out: Supply, work: Floats
) -> None:
    for g in range(len(penalty)):
        for point in range(1, len(_MARGINS) + 1):
            room_price = best_sale[g] * (penalty[g] - _MARGINS[point - 1])
            out.demand[g, point] = _choose(curves, yields, g, penalty[g], room_price, work)
            for q in range(N_QUERIES):
                rung = int(work[0, q])
                if rung != OFF:
                    out.revenue[g, point] += curves.reach[g, rung, q] * yields.revenue[g, q]
                    out.cost[g, point] += curves.spend[g, rung, q] * yields.clicks[g, q]


@entry
def _buy(
    curves: Curves,
    yields: Yields,
    penalty: Floats,
    best_sale: Floats,
    wanted: Floats,
    out: Purchase,
    work: Floats,
) -> None:
    chosen, less, more = work[2], work[3], work[4]
    for g in range(len(penalty)):
        # No demand is worth more than its revenue, so room never has a negative price.
        low, high = 0.0, penalty[g] * best_sale[g]
        too_little = enough = 0.0
        less[:] = 0.0
        for halving in range(_HALVINGS):
            price = (low + high) / 2 if halving else low
            demand = _choose(curves, yields, g, penalty[g], price, work)
            if demand >= wanted[g] or halving == 0:
                low, enough = price, demand
                for q in range(N_QUERIES):
                    out.rungs[g, q], more[q] = int(work[0, q]), chosen[q]
            else:
                high, too_little = price, demand
                for q in range(N_QUERIES):
                    less[q] = chosen[q]
        # The queries that differ between the two ends run for part of the day.
        part = min((wanted[g] - too_little) / (enough - too_little + 1e-9), 1.0)
        for q in range(N_QUERIES):
            out.share[g, q] = min((less[q] + part * (more[q] - less[q])) / (more[q] + 1e-9), 1.0)
        out.room_price[g] = low
