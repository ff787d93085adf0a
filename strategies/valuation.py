"""What each query is worth to an advertiser. Everything here takes one game or a batch."""

from enum import IntEnum
from typing import Any, Literal, get_args

import numpy as np

from protocol import EXACT_ADS, FOCUS_LEVEL, QUERY_COMPONENT, QUERY_MANUFACTURER, SEARCHERS, Ad, GameInfo
from protocol.formulas import boost_odds
from protocol.queries import N_PRODUCTS, Floats, Ints

AdRule = Literal["generic", "exact", "specialty", "sorting"]
_PRODUCTS = np.arange(N_PRODUCTS)


class Match(IntEnum):
    """How well a query's keywords fit the specialties (Munsey et al., "Born to Trade", section III-A)."""

    VERY_BAD = 0  # two misses
    BAD = 1  # one miss
    WEAK = 2  # a hit and a miss
    NEUTRAL = 3  # no keyword
    GOOD = 4  # one hit
    PERFECT = 5  # two hits


# By [manufacturer, component], each 0 if absent, 1 for a hit and 2 for a miss.
_MATCHES = np.array(
    [
        [Match.NEUTRAL, Match.GOOD, Match.BAD],
        [Match.GOOD, Match.PERFECT, Match.WEAK],
        [Match.BAD, Match.WEAK, Match.VERY_BAD],
    ]
)


def query_kind(game: GameInfo) -> Ints:
    """By query: `3 * manufacturer + component`, each 0 if absent, 1 if our specialty and 2 if another."""

    def outcome(keyword: Ints, specialty: Any) -> Ints:
        return np.where(keyword < 0, 0, np.where(keyword == specialty, 1, 2))

    return 3 * outcome(QUERY_MANUFACTURER, game.manufacturer) + outcome(QUERY_COMPONENT, game.component)


def specialty_match(game: GameInfo) -> Ints:
    """Each query's `Match`."""
    return _MATCHES.take(query_kind(game))


def choose_ads(game: GameInfo, rule: AdRule) -> Any:
    """Ads by rule. `sorting` fills the keywords that a query lacks with our specialties."""
    if rule == "generic":
        return Ad.GENERIC
    if rule == "exact":
        return EXACT_ADS
    if rule == "specialty":
        return 3 * game.manufacturer + game.component
    if rule != "sorting":
        raise ValueError(f"the ad rule is {rule!r}; choose from {', '.join(get_args(AdRule))}")
    manufacturer = np.where(QUERY_MANUFACTURER < 0, game.manufacturer, QUERY_MANUFACTURER)
    return 3 * manufacturer + np.where(QUERY_COMPONENT < 0, game.component, QUERY_COMPONENT)


def revenue_per_sale(game: GameInfo) -> Floats:
    """By product."""
    return game.sales_profit * (1 + game.manufacturer_bonus * (game.manufacturer == _PRODUCTS // 3))


def conversion_rate(game: GameInfo, penalty: Any = 1.0) -> Floats:
    """By query: the share of clicks that buy, if the query's products are equally sought."""
    return _per_click(game, penalty, np.ones(N_PRODUCTS))


def value_per_click(game: GameInfo, penalty: Any = 1.0) -> Floats:
    """By query: the revenue that a click brings, if the query's products are equally sought."""
    return _per_click(game, penalty, revenue_per_sale(game))


def _per_click(game: GameInfo, penalty: Any, worth: Floats) -> Floats:
    plain = game.conversion[FOCUS_LEVEL] * penalty
    ours = game.component == _PRODUCTS % 3
    share = SEARCHERS / SEARCHERS.sum(axis=1, keepdims=True)

    def mean(by_product: Floats) -> Floats:
        # Not a matrix product, whose rounding would vary with the size of the batch.
        return (by_product[..., None, :] * share).sum(axis=-1)

    return boost_odds(plain, 1 + game.component_bonus) * mean(worth * ours) + plain * mean(worth * ~ours)
