"""A bidder that pays a share of what a click is worth, and paces itself by its sales window."""

from pathlib import Path
from typing import Literal

import numpy as np

from protocol import BidBundle, DailyReports, capacity_penalty
from strategies.base import Strategy
from strategies.parameters import param
from strategies.sales_window import SalesWindow
from strategies.valuation import choose_ads, conversion_rate, value_per_click


class Value(Strategy):
    """Bids a share of each query's value per click, and steers that share by its sales window."""

    batched = True

    share: float = param(0.18, "Opening share of the value per click.", low=0.01, high=1)
    max_share: float = param(0.7, "The highest share, after the penalty at that load.", low=0.01, high=1)
    load: float = param(1.55, "Sales aimed at, over capacity.", low=0.5, high=4)
    gain: float = param(0.3, "How fast the share follows the sales window.", low=0, high=2)
    focus: float = param(1.0, "Preference for queries whose sales bring more revenue.", low=0, high=4)
    opening: Literal["share", "cpc"] = param("share", "cpc: open with predicted prices.")
    model: Path | None = param(None, "The price model for opening=cpc. Default: the year's shipped one.")

    def start(self) -> None:
        value = value_per_click(self.game)
        rate = conversion_rate(self.game)
        per_sale = np.divide(
            value, rate * self.game.sales_profit.mean(), out=np.ones_like(value), where=value > 0
        )
        self.worth = value * per_sale**self.focus
        # In a dear market the sales target is not worth reaching. Under this cap no click loses money.
        penalty = capacity_penalty(self.load * self.game.capacity, self.game.capacity, self.game.discount)
        self.cap = self.max_share * penalty * value
        self.ads = choose_ads(self.game, "sorting")
        self.window = SalesWindow(self.game)
        self.current = self.share

    def bid(self, reports: DailyReports) -> BidBundle:
        self.window.update(reports)
        game, day = self.game, reports.day
        if day >= 2:
            days = min(2, day - 1)
            rate = self.window.total(day - days, day - 1) / days
            target = self.load * game.capacity / game.window
            change = np.clip((target + 1) / (rate + 1), 0.5, 2) ** self.gain
            self.current = np.clip(self.current * change, 0.01, self.max_share)
        elif self.opening == "cpc":
            from strategies.cpc.opening import opening_bids

            return BidBundle(bids=opening_bids(game, self.model), ads=self.ads)
        return BidBundle(np.minimum(self.current * self.worth, self.cap), self.ads)
