from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from protocol import UserError
from strategies import FEATURE_SETS, LEARNERS, KeywordFeatures, PaperRegressor, compare_cpc, read_keywords
from strategies.cpc.metrics import errors
from strategies.cpc.paper import exhibits, learners
from strategies.cpc.paper.soft_computing import GeneticProgramming

EXAMPLE = "Los Angeles drunk driving lawyer"
CORPUS = read_keywords(Path(__file__).parents[3] / "examples/keywords.csv")


def described(keyword, kind, levels="W+N+T(ALL)"):
    features = KeywordFeatures(levels).fit([keyword]).describe(keyword)
    return {
        name.partition("=")[2]: weight for name, weight in features.items() if name.startswith(f"{kind}=")
    }


def test_the_papers_example():
    assert (
        len(described(EXAMPLE, "word"))
        == KeywordFeatures("W").fit([EXAMPLE]).describe(EXAMPLE)["length"]
        == 5
    )
    assert described(EXAMPLE, "entity") == {"los angeles": 1}
    assert described(EXAMPLE, "subtype")["Location/city"] == 1
    assert described(EXAMPLE, "term", "W+N+T(LF)") == {"drunk driving lawyer": 1}
    assert described(EXAMPLE, "term") == {"drunk driving lawyer": 1, "drunk driving": 1, "lawyer": 1}


def test_each_feature_set_has_only_its_levels():
    for levels in FEATURE_SETS:
        kinds = {name.partition("=")[0] for name in KeywordFeatures(levels).fit([EXAMPLE]).describe(EXAMPLE)}
        assert ("entity" in kinds, "type" in kinds, "sense" in kinds) == (
            "N" in levels,
            "N" in levels,
            "T" in levels,
        )


def test_synonyms_and_plurals_share_a_sense():
    assert described("divorce attorneys", "sense", "W+T(LF)") == described("lawyer", "sense") != {}
    assert described("mice", "sense") == described("mouse", "sense") != {}


def test_senses_are_weighted_by_frequency():
    weights = sorted(described("bank", "sense").values())
    assert len(weights) == 10 and sum(weights) == pytest.approx(1) and weights[-1] > 10 * weights[0]


def test_an_ambiguous_name_shares_its_relevance():
    types = described("washington", "type")
    assert 0 < types["Person"] < types["Location"] < 1
    assert described("best jobs in reading", "entity") == {}
    assert described("diabetes diet", "type") == {"Health Condition": 1}


@pytest.mark.parametrize("learner", [*LEARNERS, "approximate SVR"])
def test_every_learner_learns(learner, monkeypatch):
    if learner not in LEARNERS:
        monkeypatch.setattr(learners, "EXACT_SVR_ROWS", 10)
    keywords, test = np.array(CORPUS.keywords), np.arange(len(CORPUS.prices)) % 7 == 0
    regressor = PaperRegressor(learner.split()[-1], log_prices=True, quick=True)
    model = clone(make_pipeline(KeywordFeatures(), regressor)).fit(keywords[~test], CORPUS.prices[~test])
    logs = np.log(CORPUS.prices)
    miss = np.abs(np.log(model.predict(keywords[test])) - logs[test]).mean()
    assert miss < np.abs(np.median(logs) - logs[test]).mean()


def test_the_best_program_is_never_lost():
    X = np.random.default_rng(0).uniform(1, 2, (30, 3))
    y = np.exp(X.prod(axis=1) / 3)
    mapes = [errors(y, GeneticProgramming(8, n).fit(X, y).predict(X))["mape"] for n in range(1, 9)]
    assert mapes == sorted(mapes, reverse=True)


def test_the_metrics():
    assert errors(np.array([1.0, 4.0]), np.array([2.0, 1.0])) == {
        "rows": 2,
        "mse": 5,
        "mae": 2,
        "mape": 0.875,
    }


def test_a_comparison_has_the_papers_exhibits(tmp_path):
    result = compare_cpc(CORPUS.keywords * 2, np.tile(CORPUS.prices, 2), learners=["LR", "RT"], seed=1)
    assert (result["train_rows"], result["test_rows"], len(result["results"])) == (60, 60, 12)
    best = min(result["results"], key=lambda row: row["mae"])
    assert result["best"] == {"learner": best["learner"], "features": best["features"]}
    assert best["p"]["mae"] == 1 and result["median"]["p"]["mae"] < 0.05
    assert sum(row["mae"] * row["share"] for row in result["price_ranges"]) == pytest.approx(best["mae"])
    assert result["entity_types"][0] == {"type": "Location", "subtype": "city", "frequency": 24}
    exhibits.write_page(result, tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert all(f"{kind} {number}." in page for kind in ("Figure", "Table") for number in (1, 2, 3))


def test_bad_requests_are_refused():
    with pytest.raises(UserError, match="did you mean 'SVR'"):
        compare_cpc(CORPUS.keywords, CORPUS.prices, learners=["SVM"])
    with pytest.raises(UserError, match="needs 20"):
        compare_cpc(CORPUS.keywords, CORPUS.prices, rows=5)
    with pytest.raises(ValueError, match="list of keywords"):
        KeywordFeatures("W").fit(EXAMPLE)
