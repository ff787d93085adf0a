"""Prediction: what each ad would bring on each query in a regular top slot, before the capacity penalty."""

from typing import NamedTuple

import numpy as np

from protocol import FOCUS_LEVEL, GameInfo, boost_odds
from protocol.queries import N_PRODUCTS, Floats, Ints
from strategies.valuation import revenue_per_sale

#: The component bonus acts on the odds, so its worth depends a little on the penalty. This is a usual one.
_USUAL_PENALTY = 0.6


class Yields(NamedTuple):
    """By game, query and, until `of` has chosen, ad. The generic ad is last, where `Ad.GENERIC` points."""

    clicks: Floats
    demand: Floats  # the sales that there would be without a penalty
    revenue: Floats  # of that demand

    def of(self, ads: Ints) -> Yields:
        index = np.arange(ads.size).reshape(ads.shape) * (N_PRODUCTS + 1) + ads % (N_PRODUCTS + 1)
        return Yields(*(table.take(index) for table in self))


class YieldModel:
    def __init__(self, game: GameInfo) -> None:
        self._targeting = 1 + game.target_effect
        rate = game.conversion[FOCUS_LEVEL, None] * _USUAL_PENALTY
        ours = (game.component == np.arange(N_PRODUCTS) % 3)[:, None]
        self._conversion = np.where(ours, boost_odds(rate, 1 + game.component_bonus), rate) / _USUAL_PENALTY
        self._revenue = revenue_per_sale(game)[:, None]

    def predict(self, effect: Floats, searches: Floats, buyers: Floats) -> Yields:
        """`searches` and `buyers`, the searches that can end in a sale, are by game, query and product."""
        hit, miss = (
            boost_odds(effect, factor)[..., None] for factor in (self._targeting, 1 / self._targeting)
        )

        def by_ad(by_product: Floats) -> Floats:
            everyone = np.einsum("gqp->gq", by_product)[..., None]
            return np.concatenate(
                [miss * everyone + (hit - miss) * by_product, effect[..., None] * everyone], axis=-1
            )

        demand = buyers * self._conversion
        return Yields(by_ad(searches), by_ad(demand), by_ad(demand * self._revenue))
