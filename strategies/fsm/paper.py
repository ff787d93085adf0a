"""The bidder of the paper's section III, with the opening bids and limits of its section IV."""

import numpy as np

from protocol import EXACT_ADS, BidBundle, DailyReports
from strategies.base import Strategy
from strategies.fsm.encoding import (
    LOWEST_GENE,
    N_GENES,
    SHAPE,
    backorder,
    position_row,
    state_of,
    with_trends,
)
from strategies.parameters import Vector, param
from strategies.sales_window import SalesWindow
from strategies.valuation import specialty_match

_BY_MATCH = "by specialty match, from very bad to perfect"


class PaperMachine(Strategy):
    """Scales each bid by a gene chosen by backorder, position and specialty match."""

    batched = True

    genes: Vector = param(
        (0.0,) * N_GENES,
        "paper: bid changes, by state, position and match.",
        low=LOWEST_GENE,
        high=1,
        tune=False,
    )
    # Nineteen numbers that move all 252 genes at once train far faster than the genes one by one.
    state_trend: Vector = param((0.0,) * 7, "paper: added to every gene of a state.", low=-0.6, high=0.6)
    position_trend: Vector = param((0.0,) * 6, "paper: likewise for a position.", low=-0.3, high=0.3)
    match_trend: Vector = param((0.0,) * 6, "paper: likewise for a match.", low=-0.3, high=0.3)
    opening_bids: Vector = param(
        (0.33, 0.5, 0.75, 0.5, 1.25, 1.5), f"paper: days 1 and 2, {_BY_MATCH}.", low=0.02, high=3
    )
    highest_bids: Vector = param(
        (1.5, 1.5, 1.5, 0.8, 1.5, 2.54), f"paper: upper limits, {_BY_MATCH}.", low=0.02, high=3
    )
    lowest_bids: Vector = param((0.02,) * 6, f"paper: lower limits, {_BY_MATCH}.", low=0.001, high=1.5)

    def start(self) -> None:
        match = specialty_match(self.game)
        self.lowest, self.highest, self.bids = (
            np.take_along_axis(table, match, axis=1)
            for table in (self.lowest_bids, self.highest_bids, self.opening_bids)
        )
        self.factors = (
            1 + with_trends(self.genes, self.state_trend, self.position_trend, self.match_trend).ravel()
        )
        self.columns = N_GENES * np.arange(len(match))[:, None] + match
        self.window = SalesWindow(self.game)

    def bid(self, reports: DailyReports) -> BidBundle:
        self.window.update(reports)
        # Earlier reports cover no trading, so days 1 and 2 keep the opening bids.
        if reports.day >= 2:
            state = state_of(backorder(self.window, self.game, reports.day + 1))
            gene = (state * SHAPE[1] + position_row(reports)) * SHAPE[2] + self.columns
            self.bids = np.minimum(np.maximum(self.bids * self.factors[gene], self.lowest), self.highest)
        return BidBundle(bids=self.bids, ads=EXACT_ADS)
