"""Fitting the price model, with the keyword pipeline and the game's own entities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from protocol import FOCUS_LEVEL, GameInfo, Query, UserError
from protocol.queries import COMPONENTS, MANUFACTURERS, Floats
from strategies.cpc.game.model import QueryPrices, facts_of
from strategies.cpc.metrics import errors
from strategies.cpc.paper.entities import Gazetteer, Reading

GAZETTEER: Gazetteer = {
    **{(name,): [Reading("Company", "manufacturer", 1.0)] for name in MANUFACTURERS},
    **{(name,): [Reading("Product", "component", 1.0)] for name in COMPONENTS},
}
QUERY_TEXTS = [" ".join(filter(None, (query.manufacturer, query.component))) for query in Query]
#: In squared log price. It is what keeps a fit to one or two games sane.
_PENALTY = 1.0


@dataclass(frozen=True, eq=False)
class PaidPrices:
    """What the advertisers of one game paid, by advertiser and query."""

    year: int
    facts: NDArray[np.float32]  # with a first axis over FACTS
    prices: Floats  # NaN where there was no click

    @classmethod
    def of(cls, infos: Sequence[GameInfo], cost: Any, clicks: Any) -> Self:
        """From each advertiser's facts, and its whole game's cost and clicks by query."""
        facts = np.stack([np.broadcast_arrays(*facts_of(info)) for info in infos], axis=1).astype(np.float32)
        cost, clicks = np.asarray(cost, float), np.asarray(clicks)
        paid = (clicks > 0) & (cost > 0) & np.isfinite(cost)
        return cls(infos[0].year, facts, np.divide(cost, clicks, out=np.full_like(cost, np.nan), where=paid))


def _stacked(games: Sequence[PaidPrices]) -> tuple[NDArray[np.float32], Floats]:
    if len({game.year for game in games}) > 1:
        raise UserError("the games mix the rules of 2009 and 2010, whose prices differ; fit each year apart")
    prices = np.concatenate([game.prices for game in games])
    if np.isnan(prices).all():
        raise UserError("the games hold no click, so they show no price")
    return np.concatenate([game.facts for game in games], axis=1), prices


def fit_prices(games: Sequence[PaidPrices]) -> QueryPrices:
    from sklearn.linear_model import GammaRegressor

    from strategies.cpc.paper.features import KeywordFeatures

    facts, prices = _stacked(games)
    seats, queries = np.nonzero(~np.isnan(prices))
    words = KeywordFeatures("W+N", GAZETTEER).fit_transform(QUERY_TEXTS).toarray()
    # Its log link keeps prices positive, and unlike a fit to log prices it predicts their mean.
    regression = GammaRegressor(alpha=_PENALTY / len(seats), solver="newton-cholesky")
    regression.fit(np.hstack([words[queries], facts[:, seats, queries].T]), prices[seats, queries])
    by_word, by_fact = np.split(regression.coef_, [words.shape[1]])
    return QueryPrices(games[0].year, words @ by_word + regression.intercept_, by_fact)


def held_out_errors(games: Sequence[PaidPrices]) -> dict[str, Any] | None:
    """The errors of the model and of each focus level's mean on the last fifth of the games, when both are
    fitted on the rest. None if either part would have no click."""
    split = len(games) * 4 // 5
    fitted_on, held_out = games[:split], games[split:]
    if any(all(np.isnan(game.prices).all() for game in part) for part in (fitted_on, held_out)):
        return None
    known = _stacked(fitted_on)[1]
    facts, prices = _stacked(held_out)
    by_level = [known[:, level == FOCUS_LEVEL] for level in range(3)]
    means = np.array([np.nanmean(known if np.isnan(paid).all() else paid) for paid in by_level])
    paid = ~np.isnan(prices)
    return {
        "games": len(held_out),
        "model": errors(prices[paid], fit_prices(fitted_on).from_facts(facts)[paid]),
        "level_mean": errors(prices[paid], np.broadcast_to(means[FOCUS_LEVEL], prices.shape)[paid]),
    }
