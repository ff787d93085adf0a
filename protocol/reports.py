"""What an advertiser learns each day: the bank, sales and query reports in one record."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from protocol.queries import N_QUERIES, N_SEATS, Ad, Floats, Ints
from protocol.records import Record

#: The figures that sum up an advertiser's game, in the order of every table of results.
TOTALS = ("profit", "impressions", "clicks", "cost", "conversions", "revenue")


@dataclass(frozen=True, kw_only=True, eq=False)
class DailyReports(Record):
    """The reports delivered on `day`. They cover `day - 1`, and a reply governs `day + 1`.

    `positions` and `ads` have a row per advertiser: the receiver first, then the rivals in an order that
    holds for the whole game. The other arrays are the receiver's own, by query.
    """

    PER_GAME = (
        "balance",
        "impressions",
        "promoted_impressions",
        "clicks",
        "cost",
        "position_sum",
        "conversions",
        "revenue",
        "positions",
        "ads",
    )

    day: int
    missed: int = 0  # days just before `day` whose reports never came, as after a lost connection
    balance: Any
    impressions: Ints  # promoted ones included
    promoted_impressions: Ints
    clicks: Ints
    cost: Floats
    position_sum: Floats
    conversions: Ints
    revenue: Floats
    positions: Floats  # average slot, from 1; NaN if not shown or, under 2010 rules, not sampled
    ads: NDArray[np.int8]  # Ad.NONE if not shown

    @classmethod
    def empty(cls, day: int, missed: int = 0, balance: float = 0.0) -> Self:
        """One game's reports on a day without any ad, ready to be filled in."""
        return cls(
            day=day,
            missed=missed,
            balance=balance,
            impressions=np.zeros(N_QUERIES, np.int64),
            promoted_impressions=np.zeros(N_QUERIES, np.int64),
            clicks=np.zeros(N_QUERIES, np.int64),
            cost=np.zeros(N_QUERIES),
            position_sum=np.zeros(N_QUERIES),
            conversions=np.zeros(N_QUERIES, np.int64),
            revenue=np.zeros(N_QUERIES),
            positions=np.full((N_SEATS, N_QUERIES), np.nan),
            ads=np.full((N_SEATS, N_QUERIES), Ad.NONE, np.int8),
        )

    @property
    def position(self) -> Floats:
        """The receiver's exact average slot, from 1; NaN where it was not shown."""
        return _ratio(self.position_sum, self.impressions)

    @property
    def cost_per_click(self) -> Floats:
        """NaN where there was no click."""
        return _ratio(self.cost, self.clicks)


def totals_of(reports: Sequence[DailyReports]) -> dict[str, float]:
    """One game's TOTALS. Profit is the last balance; the others are sums, and so lack missed days."""
    sums = {key: sum(getattr(report, key).sum().item() for report in reports) for key in TOTALS[1:]}
    return {"profit": reports[-1].balance if reports else 0.0, **sums}


def _ratio(total: Floats, count: Ints) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        return total / count
