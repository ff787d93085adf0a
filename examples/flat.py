from protocol import BidBundle, DailyReports
from strategies import Strategy


class Flat(Strategy):
    price: float = 0.4

    def bid(self, reports: DailyReports) -> BidBundle:
        return BidBundle(bids=self.price)
