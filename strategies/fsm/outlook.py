"""Seeing past the two-day lag: the backorder with which tomorrow will open, and what demand costs.

Demand is the sales that clicks would bring if capacity were no obstacle. Unlike sales, it follows the bids.
"""

import math

import numpy as np

from protocol import DailyReports, GameInfo, sales_from_demand
from protocol.queries import Floats
from strategies.sales_window import SalesWindow
from strategies.valuation import conversion_rate

#: Prices rise with about this power of one's own bids.
_PRICE_ELASTICITY = 0.7
#: The share of the way that the running estimates move towards each day's figures.
_LEARNING = 0.4
#: A day that spent this share of its limit was cut short.
_CUT_SHORT = 0.97


class Outlook:
    """For a batch. Effort is the logarithm of a factor on all bids; `elasticity` is demand's answer."""

    def __init__(self, game: GameInfo, elasticity: Floats | float, bids: Floats) -> None:
        self._game, self._elasticity = game, elasticity
        self._rate = conversion_rate(game)
        self._window = SalesWindow(game)
        self._sent: dict[int, tuple[Floats, Floats]] = {}  # by the day that they govern: effort and limit
        self._usual = np.log(np.maximum(game.capacity, 1) / 2)
        # Logarithms, at an effort of 0: a day's demand, and the cost of a unit of it.
        self._demand = self._usual
        self._price = np.log((_total(bids) + 0.01) / (_total(self._rate) + 0.01))

    def update(self, reports: DailyReports) -> None:
        self._window.update(reports)
        if reports.day - 1 not in self._sent:
            return
        effort, limit = self._sent[reports.day - 1]
        demand, cost = _total(reports.clicks * self._rate), _total(reports.cost)
        surprise = np.log(demand + 10) - self._elasticity * effort - self._demand
        # A day that was cut short shows only that there was at least this much demand.
        surprise = np.where(cost >= _CUT_SHORT * limit, np.maximum(surprise, 0.2), surprise)
        self._demand = self._demand + _LEARNING * surprise
        price = np.log((cost + 0.01) / (demand + 0.01)) - _PRICE_ELASTICITY * effort
        self._price = self._price + _LEARNING * demand / (demand + 20) * (price - self._price)

    @property
    def plenty(self) -> Floats:
        """The logarithm of the demand on offer, over half the capacity."""
        return self._demand - self._usual

    def backorder(self, today: int) -> Floats:
        """The sales that will count against capacity when tomorrow opens, less the capacity."""
        game = self._game
        known = self._window.total(today - game.window + 2, today - 1) - game.capacity
        if today not in self._sent:
            return known + self._window.on(today)
        effort, limit = self._sent[today]
        demand = np.minimum(np.exp(self._demand + self._elasticity * effort), limit / self._price_at(effort))
        excess = self._window.carried_into(today) - game.capacity
        return known + sales_from_demand(demand, excess, -math.log(game.discount))

    def commit(self, day: int, effort: Floats, demand: Floats) -> Floats:
        """Note the effort for `day`, and return the spend limit that buys no more than `demand`."""
        limit = demand * self._price_at(effort)
        self._sent[day] = effort, limit
        return limit

    def _price_at(self, effort: Floats) -> Floats:
        return np.exp(self._price + _PRICE_ELASTICITY * effort)


def _total(by_query: Floats) -> Floats:
    return by_query.sum(axis=-1, keepdims=True)
