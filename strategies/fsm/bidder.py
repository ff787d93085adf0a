"""The state machine as a strategy."""

from pathlib import Path
from typing import Literal

import numpy as np

from protocol import EXACT_ADS, BidBundle, DailyReports
from strategies.base import Strategy
from strategies.fsm.encoding import LOWEST_GENE, N_GENES, SHAPE, backorder, position_row, state_of
from strategies.parameters import Vector, param
from strategies.sales_window import SalesWindow
from strategies.valuation import specialty_match

_BY_MATCH = "by specialty match, from very bad to perfect"


class StateMachine(Strategy):
    """Scales each bid by a gene chosen by backorder, position and specialty match (Munsey et al., 2010)."""

    batched = True

    genes: Vector = param(
        (0.0,) * N_GENES, "Bid changes, by state, position and match.", low=LOWEST_GENE, high=1
    )
    opening_bids: Vector = param(
        (0.33, 0.5, 0.75, 0.5, 1.25, 1.5), f"Days 1 and 2, {_BY_MATCH}.", low=0.02, high=5
    )
    highest_bids: Vector = param(
        (1.5, 1.5, 1.5, 0.8, 1.5, 2.54), f"Upper limits, {_BY_MATCH}.", low=0.02, high=5
    )
    lowest_bids: Vector = param((0.02,) * 6, f"Lower limits, {_BY_MATCH}.", low=0.001, high=5)
    opening: Literal["fixed", "cpc"] = param("fixed", "cpc: open with predicted prices, not `opening_bids`.")
    model: Path | None = param(None, "The price model for opening=cpc. Default: the year's shipped one.")

    def start(self) -> None:
        match = specialty_match(self.game)
        self.lowest, self.highest, self.bids = (
            np.take_along_axis(table, match, axis=1)
            for table in (self.lowest_bids, self.highest_bids, self.opening_bids)
        )
        if self.opening == "cpc":
            from strategies.cpc.opening import opening_bids

            self.bids = opening_bids(self.game, self.model)
        self.factors = (1 + self.genes).ravel()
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
