"""A bidder that starts from predicted prices and corrects them by what it pays."""

from pathlib import Path

import numpy as np

from protocol import BidBundle, DailyReports
from protocol.formulas import capacity_penalty
from strategies.base import Strategy
from strategies.cpc.game.model import predicted_prices
from strategies.cpc.opening import MARKUP, opening_bids
from strategies.parameters import param
from strategies.sales_window import SalesWindow
from strategies.valuation import choose_ads, conversion_rate, value_per_click

#: A day's price counts half when it rests on this many clicks.
_HALF_WEIGHT_CLICKS = 3
#: An ad that was not shown says that the price is at least this far above its bid.
_UNSHOWN_STEP = 1.15


class CpcBidder(Strategy):
    """Bids each query's predicted price, corrected by the daily reports, as far as a click is worth it."""

    batched = True

    model: Path | None = param(None, "A price model from `tacaa cpc fit`. Default: the year's shipped one.")
    markup: float = param(MARKUP, "Bid over estimated price.", low=0.2, high=5)
    learning: float = param(0.3, "Weight of a day's price against the estimate so far.", low=0, high=1)
    share: float = param(0.25, "The highest bid, over a click's value after the penalty.", low=0.01, high=1)
    reach: float = param(0.5, "How far a bid on a cheap query rises towards that limit.", low=0, high=1)
    focus: float = param(1.0, "Preference for queries whose sales bring more revenue.", low=0, high=4)

    def start(self) -> None:
        self.prices = predicted_prices(self.game, self.model)
        value = value_per_click(self.game)
        per_sale = value / (conversion_rate(self.game) * self.game.sales_profit.mean() + 1e-12)
        self.limits = self.share * value * per_sale**self.focus
        self.ads = choose_ads(self.game, "sorting")
        self.window = SalesWindow(self.game)
        self.bids = opening_bids(self.game, self.model, self.markup)
        self.reported_bids = self.bids  # those behind the next report

    def bid(self, reports: DailyReports) -> BidBundle:
        self.window.update(reports)
        # Earlier reports cover no trading, so days 1 and 2 keep the opening bids.
        if reports.day >= 2:
            self._correct_prices(reports)
            sold = self.window.total(reports.day + 2 - self.game.window, reports.day + 1)
            limits = self.limits * capacity_penalty(sold, self.game.capacity, self.game.discount)
            going = np.minimum(self.markup * self.prices, limits)
            self.reported_bids, self.bids = self.bids, going + self.reach * (limits - going)
        return BidBundle(bids=self.bids, ads=self.ads)

    def _correct_prices(self, reports: DailyReports) -> None:
        clicks = reports.clicks
        weight = self.learning / (clicks + _HALF_WEIGHT_CLICKS)
        self.prices = self.prices + weight * (reports.cost - clicks * self.prices)
        shortfall = np.maximum(_UNSHOWN_STEP * self.reported_bids - self.prices, 0)
        self.prices += self.learning * shortfall * (reports.impressions == 0)
