"""From evidence to a price and its interval. All prices here are logs."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from protocol.queries import Floats
from strategies.cpc.blend.witnesses import Evidence
from strategies.cpc.extra import library

COVERAGE = 0.8
QUANTILES = ((1 - COVERAGE) / 2, 0.5, (1 + COVERAGE) / 2)
#: The nearest keyword's similarity at which one starts to be strange, and at which it wholly is.
FAMILIAR, STRANGE = 0.75, 0.5
#: How far a wholly strange keyword's price is drawn towards the median of all.
_STRANGE_PULL = 0.5
#: A neighbour counts as right if its price is about this near.
_TOLERANCE = 0.15
_ATTENTION_ROWS = 20_000
_USUAL_ATTENTION = np.array([4.0, 3.0, 1.0, -0.4])
_LEAST_MARGIN = 0.005


@dataclass(frozen=True, eq=False)
class Judge:
    """Weighs the neighbours, takes their median, and has boosted trees correct it for each of QUANTILES."""

    attention: Floats
    trees: list[Any]
    overall: Floats  # the QUANTILES of all prices
    usual: Floats  # the similarity below which a price is drawn towards the median
    margin: Floats  # what the interval needs on each side to reach COVERAGE

    @classmethod
    def fit(cls, evidence: Evidence, prices: Floats) -> Self:
        """`evidence` must come from witnesses that never saw these keywords."""
        attention = _fit_attention(
            Evidence._make(a[:_ATTENTION_ROWS] for a in evidence), prices[:_ATTENTION_ROWS]
        )
        features = _features(evidence, attention)
        overall = np.quantile(prices, QUANTILES)
        # In a small corpus most keywords are strange, and the trees have already allowed for that.
        usual = np.array(min(FAMILIAR, np.quantile(evidence.similarity[:, 0], 0.2)))

        def grown(rows: Any, margin: float) -> Any:
            trees = [_boost(features[rows], prices[rows] - features[rows, 0], q) for q in QUANTILES]
            return cls(attention, trees, overall, usual, np.array(margin))

        # Conformal calibration, with each half judged by trees that were grown on the other.
        odd = np.arange(len(prices)) % 2 == 1
        misses: list[float] = []
        for half in (odd, ~odd):
            low, _, high = grown(~half, 0)._quantiles(features[half])
            misses.extend(np.maximum(low - prices[half], prices[half] - high))
        return grown(slice(None), float(np.quantile(misses, COVERAGE, method="higher")))

    def decide(self, evidence: Evidence) -> Floats:
        """A row for each of QUANTILES."""
        low, middle, high = self._quantiles(_features(evidence, self.attention))
        low = np.minimum(low - self.margin, middle - _LEAST_MARGIN)
        return np.array([low, middle, np.maximum(high + self.margin, middle + _LEAST_MARGIN)])

    def _quantiles(self, features: Floats) -> tuple[Floats, Floats, Floats]:
        low, middle, high = (features[:, 0] + trees.predict(features, num_threads=1) for trees in self.trees)
        # Training holds few strange keywords, so the trees cannot learn how little is known of them.
        strangeness, oddness = (
            np.clip((start - features[:, 1]) / (FAMILIAR - STRANGE), 0, 1) for start in (FAMILIAR, self.usual)
        )
        low -= strangeness * np.maximum(low - self.overall[0], 0)
        middle += _STRANGE_PULL * oddness * (self.overall[1] - middle)
        high += strangeness * np.maximum(self.overall[2] - high, 0)
        return low, middle, high


def _cues(evidence: Evidence) -> Floats:
    """By keyword and neighbour: the signs that the neighbour has the keyword's price."""
    similarity = evidence.similarity
    oddness = np.abs(evidence.prices - evidence.by_grams[:, None])
    return np.stack([similarity, -np.log(1.02 - similarity), evidence.twin, oddness], axis=2)


def _fit_attention(evidence: Evidence, prices: Floats) -> Floats:
    """The weights of the cues under which the neighbours' prices best explain the true ones."""
    cues = _cues(evidence)
    right = np.exp(-np.abs(evidence.prices - prices[:, None]) / _TOLERANCE)

    def loss(attention: Floats) -> tuple[float, Floats]:
        weights = softmax(cues @ attention, axis=1)
        hit = (weights * right).sum(axis=1, keepdims=True)
        # The floor allows for prices that no neighbour has; the pull steadies a fit to a few keywords.
        likelihood, pull = hit + 0.003, attention - _USUAL_ATTENTION
        slope = np.einsum("kn,knc->c", weights * (right - hit) / likelihood, cues)
        return (pull @ pull - np.log(likelihood).sum()) / len(cues), (2 * pull - slope) / len(cues)

    return minimize(loss, _USUAL_ATTENTION, jac=True, method="L-BFGS-B").x


def _features(evidence: Evidence, attention: Floats) -> Floats:
    """The neighbours' weighted median comes first, and the nearest one's similarity second."""
    weights = softmax((_cues(evidence) * attention).sum(axis=2), axis=1)
    order = np.argsort(evidence.prices, axis=1)
    ranked = np.take_along_axis(evidence.prices, order, axis=1)

    def quantiles(weights: Floats, *levels: float) -> list[Floats]:
        below = np.take_along_axis(weights, order, axis=1).cumsum(axis=1)
        return [ranked[np.arange(len(ranked)), (below < level).sum(axis=1)] for level in levels]

    median, *spread = quantiles(weights, 0.5, 0.1, 0.3, 0.7, 0.9)
    broad = quantiles(softmax(8 * evidence.similarity, axis=1), 0.1, 0.3, 0.5, 0.7, 0.9)
    mean = (weights * evidence.prices).sum(axis=1)
    opinions = [*spread, *broad, mean, evidence.by_grams, evidence.by_meaning, *evidence.prices[:, :2].T]
    return np.column_stack(
        [
            median,
            *evidence.similarity[:, [0, 1, 4, -1]].T,
            evidence.length,
            weights.max(axis=1),
            (weights * evidence.twin).sum(axis=1),
            (weights * (evidence.prices == median[:, None])).sum(axis=1),
            *(opinion - median for opinion in opinions),
        ]
    ).astype(np.float32)


def _boost(features: Floats, target: Floats, quantile: float) -> Any:
    lightgbm = library("lightgbm")
    settings = {
        "objective": "quantile",
        "alpha": quantile,
        "learning_rate": 0.08,
        "feature_fraction": 0.5,
        "num_leaves": int(np.clip(len(target) // 500, 2, 31)),
        "min_data_in_leaf": 50,
        "max_bin": 127,
        "num_threads": 1,
        "force_col_wise": True,
        "feature_pre_filter": False,
        "verbose": -1,
    }
    return lightgbm.train(
        settings, lightgbm.Dataset(features, target), int(np.clip(len(target) // 10, 10, 150))
    )
