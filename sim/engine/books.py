"""The engine's entry: plays one day of every game in a batch, and keeps the books."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from protocol.formulas import capacity_penalty
from protocol.queries import N_QUERIES, N_SEATS, Ad, Floats, Ints
from sim.engine.day import trade
from sim.engine.draws import CLICKS, open_stream
from sim.engine.layout import TALLY_BYTES, State
from sim.engine.sales import set_penalty
from sim.engine.users import choose_queries, move_users, remove_buyers
from strategies.compiled import entry, kernel

_NO_AD = Ad.NONE.value


class Orders(NamedTuple):
    """The bundles in force, with a row per place: `8 * game + seat`."""

    bids: Floats
    ads: Ints
    query_limits: Floats
    campaign_limit: Floats


class Ledger(NamedTuple):
    """A day's results, with a row per place."""

    impressions: Ints
    promoted_impressions: Ints
    clicks: Ints
    cost: Floats
    position_sum: Floats
    conversions: Ints
    revenue: Floats
    positions: Floats
    ads: NDArray[np.int8]


@kernel
def _open_day(day: State, game: State, rules: State, date: int, orders: Orders, first: int) -> None:
    day.decay = rules.decay
    for a in range(N_SEATS):
        day.campaign_limit[a] = orders.campaign_limit[first + a, 0]
        for q in range(N_QUERIES):
            day.bid[a, q] = orders.bids[first + a, q]
            day.ad[a, q] = orders.ads[first + a, q]
            day.query_limit[a, q] = orders.query_limits[first + a, q]
        game.recent_sales[date % rules.window, a] = 0
        carried = 0
        for past in range(rules.window):
            carried += game.recent_sales[past, a]
        day.excess[a] = carried - game.capacity[a]
        day.opening_penalty[a] = capacity_penalty(day.excess[a], 0.0, rules.discount)
        set_penalty(day, game, rules, a, day.opening_penalty[a])


@kernel
def _close_day(day: State, game: State, rules: State, date: int, ledger: Ledger, first: int) -> None:
    for a in range(N_SEATS):
        impressions = clicks = conversions = 0
        cost = revenue = 0.0
        for q in range(N_QUERIES):
            ledger.impressions[first + a, q] = day.impressions[a, q]
            ledger.promoted_impressions[first + a, q] = day.promoted_impressions[a, q]
            ledger.clicks[first + a, q] = day.clicks[a, q]
            ledger.cost[first + a, q] = day.cost[a, q]
            ledger.position_sum[first + a, q] = day.position_sum[a, q]
            ledger.conversions[first + a, q] = day.conversions[a, q]
            ledger.revenue[first + a, q] = day.revenue[a, q]
            ledger.positions[first + a, q] = day.position[a, q]
            ledger.ads[first + a, q] = day.ad[a, q] if day.impressions[a, q] else _NO_AD
            impressions += day.impressions[a, q]
            clicks += day.clicks[a, q]
            conversions += day.conversions[a, q]
            cost += day.cost[a, q]
            revenue += day.revenue[a, q]
        game.recent_sales[date % rules.window, a] = conversions
        game.totals[a, 1] += impressions
        game.totals[a, 2] += clicks
        game.totals[a, 3] += cost
        game.totals[a, 4] += conversions
        game.totals[a, 5] += revenue
        game.totals[a, 0] = game.totals[a, 5] - game.totals[a, 3]


@entry
def play_day(
    games: Any, settings: Any, date: int, orders: Orders, ledger: Ledger, scratch: Any, raw: Any
) -> None:
    """`scratch` holds one DAY record and `raw` is its memory. Before day 0 users only move."""
    day, rules = scratch[0], settings[0]
    for row in range(len(games)):
        game = games[row]
        for byte in range(TALLY_BYTES):
            raw[byte] = 0
        if date >= 0:
            _open_day(day, game, rules, date, orders, N_SEATS * row)
            choose_queries(day, game, date)
            open_stream(day, game, date, CLICKS)
            trade(day, game, rules)
            remove_buyers(day, game, rules)
            _close_day(day, game, rules, date, ledger, N_SEATS * row)
        move_users(day, game, rules, date)
