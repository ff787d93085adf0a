"""A day's bids, ads and spend limits."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protocol.errors import UserError
from protocol.queries import N_PRODUCTS, N_QUERIES, Ad, Query
from protocol.records import Record


class BundleError(UserError):
    """A bundle holds nonsense. `row` is the first game of the batch that shows it."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


@dataclass(frozen=True, eq=False)
class BidBundle(Record):
    """All of an advertiser's settings. Give one value for all queries, or an array over them.

    An ad stops for the day once what is left of either limit is no more than its bid.
    """

    PER_GAME = ("bids", "ads", "query_limits", "campaign_limit")

    bids: Any
    ads: Any = Ad.GENERIC
    query_limits: Any = math.inf
    campaign_limit: Any = math.inf

    def checked(self, games: int | None = None) -> "BidBundle":
        """A copy with full arrays, for one game or a batch of `games`. Raises BundleError for nonsense."""
        lead = () if games is None else (games,)
        bids = _filled("bids", self.bids, (*lead, N_QUERIES), np.float64)
        ads = _filled("ads", self.ads, (*lead, N_QUERIES), np.int64)
        limits = _filled("query_limits", self.query_limits, (*lead, N_QUERIES), np.float64)
        total = _filled("campaign_limit", self.campaign_limit, (*lead, 1), np.float64)
        _require("bids", bids, 0.0, np.finfo(np.float64).max, "finite and not negative")
        _require("ads", ads, Ad.GENERIC.value, N_PRODUCTS - 1, "Ad.GENERIC or a product's ad")
        _require("query_limits", limits, 0.0, math.inf, "0 or more")
        _require("campaign_limit", total, 0.0, math.inf, "0 or more")
        return BidBundle(bids, ads, limits, total.item() if games is None else total)


def _filled(name: str, value: Any, shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    array: NDArray[Any] = np.empty(shape, dtype)
    try:
        np.copyto(array, value, casting="same_kind")
    except ValueError:
        raise BundleError(f"{name} has the wrong shape; expected one value or shape {shape}") from None
    except (TypeError, OverflowError):
        kind = "whole numbers" if dtype is np.int64 else "numbers"
        raise BundleError(f"{name} must be {kind}, not {value!r:.60}") from None
    return array


def _require(name: str, values: NDArray[Any], low: float, high: float, rule: str) -> None:
    # Written so that NaN fails too.
    if values.min() >= low and (high == math.inf or values.max() <= high):
        return
    table = np.atleast_2d(values)
    row, column = np.argwhere(~((table >= low) & (table <= high)))[0]
    where = f" on query {Query(column).label!r}" if table.shape[1] == N_QUERIES else ""
    raise BundleError(f"{name} must be {rule}, but is {table[row, column]}{where}", int(row))
