"""A fuller plugin, with parameters, memory, targeted ads, a spend limit and random exploration.

tacaa check examples/pacer.py
tacaa sim --seat examples/pacer.py:share=0.2 --seat value
"""

import math

import numpy as np

from protocol import BidBundle, DailyReports, Query
from strategies import SalesWindow, Strategy, choose_ads, param, value_per_click


class Pacer(Strategy):
    """Bids a share of each click's value, and spends no more than the sales window has room for."""

    share: float = param(0.22, "Opening bid over a click's value.", low=0.01, high=1)
    load: float = param(1.6, "Sales aimed at, over capacity.", low=0.5, high=4)
    step: float = param(0.05, "Daily change of a bid.", low=0, high=0.5)
    noise: float = param(0.03, "Random spread of the bids.", low=0, high=1)

    def start(self) -> None:
        self.value = value_per_click(self.game)
        self.shares = np.full(len(Query), self.share)
        self.ads = choose_ads(self.game, "sorting")
        self.window = SalesWindow(self.game)
        self.cost = self.sales = 0.0

    def bid(self, reports: DailyReports) -> BidBundle:
        self.window.update(reports)
        # Older days count for less, because prices drift.
        self.cost = 0.7 * self.cost + reports.cost.sum()
        self.sales = 0.7 * self.sales + reports.conversions.sum()
        aim = self.load * self.game.capacity
        if reports.day >= 2:  # earlier reports cover no trading
            if reports.conversions.sum() > 0.9 * aim / self.game.window:
                self.shares *= 1 - self.step
            else:
                # `position` is NaN where the ad was not shown, and any comparison with NaN is false.
                self.shares[~(reports.position < 1.5)] *= 1 + self.step
            self.shares = self.shares.clip(0.01, 0.5)
        bids = self.shares * self.value * self.rng.lognormal(0, self.noise, len(Query))
        return BidBundle(bids=bids, ads=self.ads, campaign_limit=self.budget(reports.day + 1, aim))

    def budget(self, tomorrow: int, aim: float) -> float:
        """What it costs, at recent prices, to fill the window up to `aim`."""
        if self.sales < 1 or tomorrow >= self.game.days - 1:
            return math.inf  # no prices to go by, or no later day to spare
        room = aim - self.window.carried_into(tomorrow).item()
        return max(room, 0.7 * aim / self.game.window) * self.cost / self.sales
