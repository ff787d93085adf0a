"""The advertiser that the official server puts in empty seats."""

from typing import Any

from protocol import BidBundle, DailyReports
from strategies.base import Strategy

_OPENING_CLICKS = {2009: 30, 2010: 9}


class Dummy(Strategy):
    """The official server's dummy: bids each query's revenue per click so far."""

    batched = True

    def start(self) -> None:
        self.revenue: Any = self.game.sales_profit[0]
        self.clicks: Any = _OPENING_CLICKS[self.game.year]

    def bid(self, reports: DailyReports) -> BidBundle:
        self.revenue = self.revenue + reports.revenue
        self.clicks = self.clicks + reports.clicks
        return BidBundle(bids=self.revenue / self.clicks)
