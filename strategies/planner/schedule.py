"""Optimisation across days: how much to sell on each day to the end of the game.

The capacity penalty grows exponentially with the window's sales, so pulses with rests between them beat a
steady rate. Profit has a local optimum for each timing of the pulses, so the search has several starts.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from protocol import GameInfo
from protocol.queries import Floats, Ints
from strategies.compiled import entry, kernel
from strategies.planner.supply import Supply

HORIZON = 64  # in a longer game the plan ends here, too far off to matter
_UNITS = 64  # plans count sales in this part of the capacity, or of a window's supply if that is less
_MOST = 3 * _UNITS  # on one day
_LEVELS = 8 * _UNITS  # in one window
_POINTS = 48  # of the supply curve, resampled evenly in the root of demand
_FRESH_STARTS = 2  # each day, beside yesterday's plan

_BY_DAY = ("scale", "cost_weight", "profit", "tried")
_WORK = np.dtype(
    [
        ("needed", "f8", _LEVELS + _MOST + 1),  # the demand that fills the window to each level
        ("curve", "f8", (_POINTS + 2, 2)),  # the revenue of a unit of sales, and the cost of the demand
        *((name, "f8", HORIZON) for name in _BY_DAY),
        *((name, "i8", HORIZON) for name in ("sales", "carried", "inherited", "best")),
        ("days", "i8"),
        ("window", "i8"),
    ],
    align=True,
)


class Outlook(NamedTuple):
    """By game and day from tomorrow: the market as a multiple of the supply curve's."""

    volume: Floats
    price: Floats


class _Task(NamedTuple):
    capacity: Ints
    window: int
    decay: float
    days_left: int
    recent: Floats
    supply: Supply
    outlook: Outlook


class Schedule:
    """Call `plan` daily. It keeps the last plan, from which the next search also starts."""

    def __init__(self, game: GameInfo) -> None:
        self._facts = (game.capacity[:, 0].copy(), game.window, abs(math.log(game.discount)))
        #: By game and day from tomorrow.
        self.sales = np.zeros((len(game.capacity), HORIZON))

    def plan(self, days_left: int, recent: Floats, supply: Supply, outlook: Outlook) -> Floats:
        """Plan after the window's `recent` days of sales, which end with today. Returns tomorrow's demand."""
        demand = np.empty(len(recent))
        _plan(_Task(*self._facts, days_left, recent, supply, outlook), self.sales, demand, np.zeros(1, _WORK))
        return demand


@kernel
def _profit(w: Any, day: int, carried: int, sales: int) -> float:
    carried = min(carried, _LEVELS)
    place = math.sqrt((w.needed[carried + sales] - w.needed[carried]) * w.scale[day])
    point = int(min(place, _POINTS))
    part = place - point
    revenue = w.curve[point, 0] + part * (w.curve[point + 1, 0] - w.curve[point, 0])
    cost = w.curve[point, 1] + part * (w.curve[point + 1, 1] - w.curve[point, 1])
    return sales * revenue - cost * w.cost_weight[day]


@kernel
def _score(w: Any) -> float:
    total, planned = 0.0, 0
    for day in range(w.days):
        w.carried[day] = w.inherited[day] + planned
        w.profit[day] = _profit(w, day, w.carried[day], w.sales[day])
        total += w.profit[day]
        planned += w.sales[day] - (w.sales[day - w.window + 1] if day >= w.window - 1 else 0)
    return total


@kernel
def _try_change(w: Any, day: int, first: int, second: int) -> bool:
    """Change the sales of `day` and of the next, if that pays."""
    later = min(day + 1, w.days - 1)
    if not (0 <= w.sales[day] + first <= _MOST and 0 <= w.sales[later] + second <= _MOST):
        return False
    end = min(day + w.window + (second != 0), w.days)
    gain = 0.0
    for d in range(day, end):
        carried = w.carried[d] + first * (day < d < day + w.window) + second * (d > day + 1)
        w.tried[d] = _profit(w, d, carried, w.sales[d] + first * (d == day) + second * (d == day + 1))
        gain += w.tried[d] - w.profit[d]
    if gain <= 1e-6:
        return False
    w.sales[day] += first
    w.sales[later] += second
    for d in range(day, end):
        w.carried[d] += first * (day < d < day + w.window) + second * (d > day + 1)
        w.profit[d] = w.tried[d]
    return True


@kernel
def _sweep(w: Any, days: int, step: int) -> float:
    """On each of the first `days`, sell more or less, and move sales to or from the next, while it pays."""
    _score(w)
    for day in range(min(days, w.days)):
        for move in range(2 if day + 1 < w.days else 1):
            change, tries = step, 0
            while True:
                tries += 1
                if not _try_change(w, day, change, -change * move):
                    if tries > 1:
                        break
                    change = -step
    return _score(w)


@kernel
def _tabulate(w: Any, task: _Task, g: int) -> float:
    """Fill in the game's tables, and return the unit of sales."""
    supply, capacity = task.supply, task.capacity[g]
    available = supply.demand[g, -1] + 1e-3
    unit = min(max(capacity, 1.0 / task.decay), available * task.window) / _UNITS
    need, growth = unit, math.exp(task.decay * unit)
    for level in range(len(w.needed) - 1):
        over = (level + 0.5) * unit - capacity
        need = min(need * (growth if over >= unit else math.exp(task.decay * over) if over > 0 else 1.0), 1e9)
        w.needed[level + 1] = w.needed[level] + need
    most, high = min(available, 12.0 * _UNITS * unit), 1
    for i in range(_POINTS + 1):
        demand = most * max(i / _POINTS, 1e-3) ** 2
        while supply.demand[g, high] < demand and high < supply.demand.shape[1] - 1:
            high += 1
        low = high - 1
        part = (demand - supply.demand[g, low]) / (supply.demand[g, high] - supply.demand[g, low] + 1e-12)
        revenue = supply.revenue[g, low] + part * (supply.revenue[g, high] - supply.revenue[g, low])
        w.curve[i, 0] = revenue / demand * unit
        w.curve[i, 1] = supply.cost[g, low] + part * (supply.cost[g, high] - supply.cost[g, low])
    # Demand beyond the curve cannot be had; a steep cost leads the search back.
    w.curve[_POINTS + 1, 0] = w.curve[_POINTS, 0]
    w.curve[_POINTS + 1, 1] = w.curve[_POINTS, 1] + 0.2 * most * w.curve[_POINTS, 0] / unit + 1.0
    inherited = 0.0
    for past in range(task.window - 1):
        inherited += task.recent[g, past]
    for day in range(w.days):
        w.inherited[day] = int(max(inherited, 0.0) / unit + 0.5)
        inherited -= task.recent[g, day] if day < task.window - 1 else 0.0
        w.scale[day] = _POINTS**2 / (most * task.outlook.volume[g, day])
        w.cost_weight[day] = task.outlook.volume[g, day] * task.outlook.price[g, day]
    return unit


@kernel
def _start_afresh(w: Any, phase: float) -> None:
    """Pulses a little more than a window apart, from this phase tomorrow to a peak on the last day."""
    cycles = max(round((w.days - 0.6) / (w.window + 0.5) + phase) - phase, 0.0)
    for day in range(w.days):
        wave = math.cos(2.0 * math.pi * (phase + cycles * day / (w.days - 0.6)))
        w.sales[day] = min(int(max(1.5 * _UNITS / w.window * (1.0 + 1.15 * wave), 0.0)), _MOST)


@entry
def _plan(task: _Task, sales: Floats, demand: Floats, scratch: Any) -> None:
    w = scratch[0]
    w.window, w.days = task.window, min(task.days_left, HORIZON)
    for g in range(len(demand)):
        unit, best = _tabulate(w, task, g), -np.inf
        for start in range(_FRESH_STARTS + 1):
            if start:
                # The golden ratio spreads the phases that successive days try.
                _start_afresh(w, (start / _FRESH_STARTS + 0.618 * task.days_left) % 1.0)
            else:
                for day in range(w.days):
                    w.sales[day] = min(int(sales[g, min(day + 1, HORIZON - 1)] / unit + 0.5), _MOST)
            profit = 0.0
            for days, step in ((12, 6), (HORIZON, 4 if start else 2), (HORIZON if start else 12, 2), (8, 1)):
                profit = _sweep(w, days, step)
            if profit > best:
                best = profit
                for day in range(w.days):
                    w.best[day] = w.sales[day]
        for day in range(w.days):
            sales[g, day] = w.best[day] * unit
        carried = min(w.inherited[0], _LEVELS)
        demand[g] = w.needed[carried + w.best[0]] - w.needed[carried]
