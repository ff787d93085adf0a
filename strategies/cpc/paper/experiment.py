"""The paper's experiment (its section 5): every learner on every feature set, with its tables and t-tests."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.stats import ttest_rel

from protocol.errors import UserError, unknown
from protocol.queries import Floats
from strategies.cpc.blend.regressor import CpcRegressor
from strategies.cpc.metrics import METRICS, errors, losses
from strategies.cpc.paper.entities import wordnet_gazetteer
from strategies.cpc.paper.features import FEATURE_SETS, KeywordFeatures
from strategies.cpc.paper.learners import LEARNERS, PaperRegressor
from strategies.cpc.paper.phrases import longest_first
from strategies.cpc.text import as_words

MIN_ROWS = 20
PRICE_BOUNDS = (0, 1, 10, 20, 30, 40, np.inf)


def compare_cpc(
    keywords: Sequence[str],
    prices: Floats,
    *,
    rows: int = 10_000,
    learners: Sequence[str] = LEARNERS,
    seed: int = 0,
    progress: Callable[[int], object] | None = None,
    **options: bool,
) -> dict[str, Any]:
    """Train on half of a sample of `rows` keywords, and score the other half. `options` go to PaperRegressor.

    The best learner and feature set are those with the least MAE. `progress` counts fitted models.
    """
    for learner in set(learners) - set(LEARNERS):
        raise unknown("learner", learner, LEARNERS)
    # One row per keyword, or a repeat could be in both halves.
    distinct = list({words: row for row, words in enumerate(as_words(keywords))}.values())
    sample = np.random.default_rng(seed).permutation(distinct)[:rows]
    if len(sample) < MIN_ROWS:
        raise UserError(
            f"a comparison needs {MIN_ROWS} different keywords with a price, but has {len(sample)}"
        )
    train, test = ([keywords[row] for row in half] for half in np.array_split(sample, 2))
    known, true = np.array_split(np.asarray(prices, float)[sample], 2)

    entity_types = _entity_types(train + test)
    default = CpcRegressor(seed).fit(train, known).predict(test)
    predicted = {}
    for levels in FEATURE_SETS:
        features = KeywordFeatures(levels)
        seen, unseen = features.fit_transform(train), features.transform(test)
        for learner in learners:
            regressor = PaperRegressor(learner, random_state=seed, **options)
            predicted[learner, levels] = regressor.fit(seen, known).predict(unseen)
            if progress:
                progress(1)

    scores = {pair: errors(true, guess) for pair, guess in predicted.items()}
    learner, levels = best = min(scores, key=lambda pair: scores[pair]["mae"])
    baseline = scores[learner, "W"]

    def against_best(guess: Floats) -> dict[str, Any]:
        return {**errors(true, guess), "p": _p_values(true, guess, predicted[best])}

    def gain(score: dict[str, float]) -> dict[str, float]:
        return {name: 1 - score[name] / baseline[name] if baseline[name] else 0.0 for name in METRICS}

    return {
        "seed": seed,
        "train_rows": len(train),
        "test_rows": len(test),
        **options,
        "best": {"learner": learner, "features": levels},
        "results": [
            {"learner": a, "features": b, **against_best(guess)} for (a, b), guess in predicted.items()
        ],
        "entity_types": entity_types,
        "feature_sets": [
            {
                "features": other,
                **scores[learner, other],
                "improvement": gain(scores[learner, other]),
                "p": _p_values(true, predicted[learner, other], predicted[learner, "W"]),
            }
            for other in FEATURE_SETS
        ],
        "price_ranges": _by_price(true, predicted[best]),
        "default": against_best(default),
        "median": against_best(np.full_like(true, np.median(known))),
    }


def _p_values(true: Floats, one: Floats, other: Floats) -> dict[str, float]:
    """Two-sided paired t-tests on the rows' errors; 1 where the two never differ."""
    ours, theirs = losses(true, one), losses(true, other)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return {
            name: float(np.nan_to_num(ttest_rel(ours[name], theirs[name]).pvalue, nan=1)) for name in METRICS
        }


def _entity_types(keywords: list[str]) -> list[dict[str, Any]]:
    names = wordnet_gazetteer()
    counts = Counter(
        max(names[words[start:end]], key=lambda reading: reading.relevance)[:2]
        for words in as_words(keywords)
        for start, end in longest_first(words, names)
    )
    return [
        {"type": kind, "subtype": subtype, "frequency": n} for (kind, subtype), n in counts.most_common(10)
    ]


def _by_price(true: Floats, predicted: Floats) -> list[dict[str, Any]]:
    ranges = []
    for low, high in pairwise(PRICE_BOUNDS):
        if (rows := (low < true) & (true <= high)).any():
            name = f"{low + 0.01:g} to {high}" if high < np.inf else f"over {low}"
            ranges.append({"range": name, "share": float(rows.mean()), **errors(true[rows], predicted[rows])})
    return ranges
