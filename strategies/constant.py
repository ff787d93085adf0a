"""The bidder that never changes its mind."""

import math

from protocol import BidBundle, DailyReports
from strategies.base import Strategy
from strategies.parameters import param
from strategies.valuation import AdRule, choose_ads


class Constant(Strategy):
    """The same bid on every query, every day."""

    batched = True

    price: float = param(0.3, "The bid on every query.", low=0, high=1e6, name="bid")
    query_limit: float = param(math.inf, "Daily spend limit of each query.", low=0)
    campaign_limit: float = param(math.inf, "Daily spend limit over all queries.", low=0)
    ad: AdRule = param(
        "generic", "exact: an F2 query's product, else generic. specialty: our own product everywhere."
    )

    def start(self) -> None:
        self.bundle = BidBundle(
            self.price, choose_ads(self.game, self.ad), self.query_limit, self.campaign_limit
        )

    def bid(self, reports: DailyReports) -> BidBundle:
        return self.bundle
