"""A machine with richer states: tomorrow's backorder, the calendar, demand on offer, and nine query kinds.

Its tables hold logarithms, and add up. Two of its outputs are new: sorting ads and a spend limit.
"""

import numpy as np

from protocol import BidBundle, DailyReports
from protocol.queries import Floats
from strategies.base import Strategy
from strategies.fsm.encoding import position_row
from strategies.fsm.outlook import Outlook
from strategies.parameters import Vector, param
from strategies.valuation import choose_ads, query_kind

#: The backorder at the centre of each state. Between two centres, their actions are blended.
STATES = np.array([-250.0, -100.0, 0.0, 100.0, 250.0])
#: No run of reports takes a bid further than this logarithm from its kind's.
_REACH = 2.5


class RichMachine(Strategy):
    """Sets each bid from its kind of query, the day's effort, and a memory of its positions."""

    batched = True

    kind_bids: Vector = param(
        (-2.5, -1.1, -1.5, -0.9, -0.4, -0.65, -1.8, -1.3, -1.6),
        "rich: log bids, by manufacturer (none, ours, another) and, within each, by component.",
        low=-4,
        high=1,
    )
    kind_response: Vector = param((1.0,) * 3, "rich: the weight of effort, by manufacturer.", low=0, high=3)
    position_steps: Vector = param(
        (-0.05, 0.0, 0.0, 0.0, 0.02, 0.05), "rich: change in a log bid, by position.", low=-0.5, high=0.5
    )
    memory: float = param(0.7, "rich: the share of those changes that lasts another day.", low=0, high=1)
    state_effort: Vector = param((0.3, 0.2, 0.1, -0.1, -0.5), "rich: effort, by state.", low=-2, high=1.5)
    cycle_effort: Vector = param((0.0,) * 5, "rich: effort, by days left modulo 5.", low=-1.5, high=1.5)
    opening_effort: Vector = param((0.3,) * 3, "rich: effort on the first days.", low=-1.5, high=2.5)
    closing_effort: Vector = param(
        (0.4, 0.2, 0.0, -0.1, -0.1, 0.0), "rich: effort by days left, from 0.", low=-2.5, high=1.5
    )
    plenty_effort: float = param(-0.2, "rich: effort per log unit of demand on offer.", low=-1, high=0.5)
    capacity_effort: float = param(0.2, "rich: effort per log unit of capacity.", low=-1, high=2)
    state_demand: Vector = param(
        (6.2, 5.9, 5.7, 5.5, 5.0), "rich: log of the most demand to buy, by state.", low=3, high=8
    )
    calendar_demand: float = param(1.0, "rich: the weight of the calendar's effort in that.", low=0, high=4)
    elasticity: float = param(1.5, "rich: the power of bids that demand is taken to follow.", low=0, high=4)

    def start(self) -> None:
        game = self.game
        kind = query_kind(game)
        self.usual = np.take_along_axis(self.kind_bids, kind, axis=1)
        self.response = np.take_along_axis(self.kind_response, kind // 3, axis=1)
        self.size_effort = self.capacity_effort * np.log(np.maximum(game.capacity, 1) / 400)
        self.drift = np.zeros_like(self.usual)
        self.ads = choose_ads(game, "sorting")
        self.outlook = Outlook(game, self.elasticity, np.exp(self.usual))

    def bid(self, reports: DailyReports) -> BidBundle:
        self.outlook.update(reports)
        if reports.day >= 2:
            steps = np.take_along_axis(self.position_steps, position_row(reports), axis=1)
            self.drift = self.memory * self.drift + steps
        state = np.interp(self.outlook.backorder(reports.day), STATES, np.arange(len(STATES)))
        blend = np.maximum(1 - abs(state - np.arange(len(STATES))), 0)
        calendar = self._calendar(reports.day + 1)
        effort = (blend * self.state_effort).sum(axis=1, keepdims=True) + calendar + self.size_effort
        effort += self.plenty_effort * np.clip(self.outlook.plenty, -_REACH, _REACH)
        demand = np.exp(
            (blend * self.state_demand).sum(axis=1, keepdims=True) + self.calendar_demand * calendar
        )
        bids = np.exp(self.usual + np.minimum(self.response * effort + self.drift, _REACH))
        return BidBundle(bids, self.ads, campaign_limit=self.outlook.commit(reports.day + 1, effort, demand))

    def _calendar(self, day: int) -> Floats:
        left = max(self.game.days - 1 - day, 0)
        if left < self.closing_effort.shape[1]:
            return self.closing_effort[:, left, None]
        if day <= self.opening_effort.shape[1]:
            return self.opening_effort[:, day - 1, None]
        return self.cycle_effort[:, left % self.cycle_effort.shape[1], None]
