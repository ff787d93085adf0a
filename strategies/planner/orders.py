"""From a purchase to the bundle that makes it, and from a bundle back to the demand that it should bring."""

from typing import Any, NamedTuple

import numpy as np

from protocol import Ad, BidBundle
from protocol.queries import N_PRODUCTS, Floats, Ints
from strategies.planner.curves import LADDER, Curves
from strategies.planner.supply import OFF, Purchase, at_rungs
from strategies.planner.yields import Yields

_MOST_OF_THE_DAY = 0.7


class Order(NamedTuple):
    bundle: BidBundle
    rungs: Ints  # OFF where the bid is only a probe


def best_ads(curves: Curves, by_ad: Yields, purchase: Purchase, penalty: Floats, otherwise: Ints) -> Ints:
    """The ad that earns most at each query's rung. On a vague query an ad sorts the users who click."""
    reach, spend = (at_rungs(table, purchase.rungs)[..., None] for table in curves)
    gain = penalty[:, None, None] * by_ad.revenue - purchase.room_price[:, None, None] * by_ad.demand
    ads = (gain * reach - by_ad.clicks * spend).argmax(axis=-1)
    return np.where(purchase.rungs == OFF, otherwise, np.where(ads == N_PRODUCTS, Ad.GENERIC.value, ads))


def write_order(
    purchase: Purchase, clicks: Floats, spend: Floats, ads: Ints, highest: Floats, probe: Any, slack: Any
) -> Order:
    """`clicks` and `spend` are those expected of a whole day, and limits allow `slack` times that spending.

    A query that is not worth a bid gets a probe: `probe` times its `highest` bid, for a single click.
    """
    probing = clicks * purchase.share < 1
    bids = highest * np.where(probing, probe, LADDER[purchase.rungs])
    budget = spend * purchase.share * ~probing
    # An ad stops when what is left is no more than its bid.
    margin = 1.01 * bids
    limits = margin + budget * np.where(purchase.share < _MOST_OF_THE_DAY, 1.0, 1.5 * slack)
    total = (budget * slack + margin).sum(axis=-1, keepdims=True)
    return Order(BidBundle(bids, ads, limits, total), np.where(probing, OFF, purchase.rungs))


def expected_demand(order: Order, curves: Curves, yields: Yields) -> Floats:
    """By game, as a column."""
    bundle = order.bundle
    spend = at_rungs(curves.spend, order.rungs) * yields.clicks
    # Spending varies about its forecast, so a limit starts to bind before the forecast reaches it.
    share = (1 + (spend / np.maximum(bundle.query_limits - bundle.bids, 1e-9)) ** 3) ** (-1 / 3)
    probes = 0.7 * (order.rungs == OFF) * (bundle.bids > 0) / (yields.clicks + 1)
    return ((at_rungs(curves.reach, order.rungs) * share + probes) * yields.demand).sum(
        axis=-1, keepdims=True
    )
