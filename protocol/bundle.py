"""A day's bids, ads and spend limits."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protocol.errors import UserError
from protocol.queries import N_PRODUCTS, N_QUERIES, Ad, Floats, Ints, Query
from protocol.records import Record

_GENERIC = Ad.GENERIC.value

#: Far above any sane bid, and low enough that no balance can overflow.
MAX_BID = 1e6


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

    def checked(self, games: int | None = None) -> BidBundle:
        """A copy with full arrays, for one game or a batch of `games`. Raises BundleError for nonsense."""
        lead = () if games is None else (games,)
        shape = (*lead, N_QUERIES)
        arrays = np.empty(shape), np.empty(shape, np.int64), np.empty(shape), np.empty((*lead, 1))
        self.copy_into(*arrays)
        require_sense(*arrays)
        return BidBundle(*arrays[:3], arrays[3].item() if games is None else arrays[3])

    def copy_into(self, bids: Floats, ads: Ints, query_limits: Floats, campaign_limit: Floats) -> None:
        """Fill these arrays. Raises BundleError for a wrong shape or type; values are not looked at."""
        _fill("bids", bids, self.bids)
        _fill("ads", ads, self.ads)
        _fill("query_limits", query_limits, self.query_limits)
        _fill("campaign_limit", campaign_limit, self.campaign_limit)


def require_sense(bids: Floats, ads: Ints, query_limits: Floats, campaign_limit: Floats) -> None:
    """Raise BundleError unless every value of these full arrays may be sent."""
    _require("bids", bids, 0.0, MAX_BID, f"finite, not negative and at most {MAX_BID:,.0f}")
    _require("ads", ads, _GENERIC, N_PRODUCTS - 1, "Ad.GENERIC or a product's ad")
    _require("query_limits", query_limits, 0.0, math.inf, "0 or more (math.inf for no limit)")
    _require("campaign_limit", campaign_limit, 0.0, math.inf, "0 or more (math.inf for no limit)")


def _fill(name: str, array: NDArray[Any], value: Any) -> None:
    try:
        if type(value) is Ad or (type(value) is float and name != "ads"):
            array.fill(value)
        else:
            np.copyto(array, value)  # unlike assignment, it refuses text and never truncates
    except ValueError:
        given = f"shape {value.shape}" if isinstance(value, np.ndarray) else f"{value!r:.60}"
        raise BundleError(f"{name} must be one value or of shape {array.shape}, not {given}") from None
    except TypeError, OverflowError:
        kind = "whole numbers, such as Ad.PG_TV" if name == "ads" else "a number or an array of numbers"
        raise BundleError(f"{name} must be {kind}, not {value!r:.60}") from None


def _require(name: str, values: NDArray[Any], low: float, high: float, rule: str) -> None:
    # argmin stops at a NaN, which then fails the comparison; on 16 values it is far quicker than min.
    if values.item(values.argmin()) >= low and (high == math.inf or values.item(values.argmax()) <= high):
        return
    table = np.atleast_2d(values)
    row, column = np.argwhere(~((table >= low) & (table <= high)))[0]
    where = f" on query {Query(column).label!r}" if table.shape[1] == N_QUERIES else ""
    raise BundleError(f"{name} must be {rule}, but is {table[row, column]}{where}", int(row))
