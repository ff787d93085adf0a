import itertools

import numpy as np
import pytest

from protocol import UserError
from strategies import CpcRegressor, evaluate_cpc, load_cpc_model, save_cpc_model
from strategies.cpc.blend import model_file, regressor
from strategies.cpc.text import twin_key, words_of

THINGS = ("lawyer", "plumber", "dentist", "pizza", "shoes", "guitar", "hotel", "loan", "yoga", "flowers")
KINDS = ("best", "cheap", "local", "new", "online", "luxury", "emergency", "family", "small", "fast")
PLACES = ("boston", "texas", "paris", "london", "ohio", "miami", "denver", "tokyo", "dublin", "rome")


@pytest.fixture(scope="module")
def corpus():
    rng = np.random.default_rng(0)
    effects = dict(zip(THINGS + KINDS + PLACES, rng.normal(0, [1] * 10 + [0.2] * 20), strict=True))
    phrases = rng.permutation(list(itertools.product(KINDS, THINGS, PLACES)))
    prices = np.exp([sum(map(effects.get, words)) + rng.normal(0, 0.1) for words in phrases])
    return [" ".join(words) for words in phrases], prices


@pytest.fixture(scope="module", params=["sentences", "words"])
def model(corpus, request):
    return CpcRegressor(n_jobs=1, fast=request.param == "words").fit(corpus[0][:600], corpus[1][:600])


def test_new_keywords_are_priced_well_and_the_interval_covers(model, corpus):
    keywords, prices = corpus[0][600:], corpus[1][600:]
    scores = evaluate_cpc(model.estimate(keywords), prices)
    assert scores["mae"] < 0.35 * np.abs(prices - np.median(prices)).mean()
    assert 0.72 < scores["coverage"] < 0.9
    assert scores["groups"]["no_twin"]["rows"] == 400


def test_the_interval_widens_for_a_strange_keyword(model, corpus):
    found = model.estimate([corpus[0][700], "quantum chromodynamics", "xqzv", "量子", ""])
    widths = np.log(found.high / found.low)
    assert (widths[1:] > 2 * widths[0]).all()
    assert ((found.low > 0) & (found.low < found.cpc) & (found.cpc < found.high)).all()


def test_a_price_depends_neither_on_spelling_nor_on_other_rows(model, corpus, monkeypatch):
    keywords = corpus[0][600:630]
    alone = [model.predict([f"[{keyword.title()}] "])[0] for keyword in keywords]
    assert model.predict(keywords) == pytest.approx(alone, rel=1e-3)
    monkeypatch.setattr(regressor, "_CHUNK", 7)
    monkeypatch.setattr(model, "n_jobs", 2)
    assert model.predict(keywords) == pytest.approx(alone, rel=1e-3)
    assert model.predict([]).shape == (0,)


def test_twins():
    assert twin_key(words_of("Lawyers in Boston")) == twin_key(words_of("boston lawyer"))
    assert twin_key(words_of("c++ books")) != twin_key(words_of("c# books"))


def test_a_saved_model_predicts_the_same_and_is_not_overwritten(model, corpus, tmp_path):
    path = tmp_path / "model"
    save_cpc_model(model, path, {"currency": "EUR"})
    loaded, about = load_cpc_model(path)
    assert about == {"currency": "EUR"}
    np.testing.assert_array_equal(loaded.estimate(corpus[0][-5:]), model.estimate(corpus[0][-5:]))
    with pytest.raises(UserError, match="already exists"):
        save_cpc_model(model, path)


def test_bad_model_files_are_refused(model, tmp_path, monkeypatch):
    path = tmp_path / "model.npz"
    save_cpc_model(model, path)
    whole = path.read_bytes()
    monkeypatch.setattr(model_file, "encoder_digest", lambda: "other")
    with pytest.raises(UserError, match="train it again"):
        load_cpc_model(path)
    monkeypatch.setattr(model_file, "FORMAT_VERSION", 0)
    with pytest.raises(UserError, match="upgrade"):
        load_cpc_model(path)
    for damaged in (b"", whole[: len(whole) // 2], whole[:5000] + b"\xff" * 8 + whole[5008:]):
        path.write_bytes(damaged)
        with pytest.raises(UserError, match="not a whole model"):
            load_cpc_model(path)
    np.savez(path, header=np.array([print], object))
    with pytest.raises(UserError, match="not a whole model"):
        load_cpc_model(path)


def test_the_smallest_corpus_and_bad_ones():
    assert CpcRegressor().fit(THINGS[:5], [2] * 5).predict(["tea"]) == pytest.approx([2], rel=0.01)
    with pytest.raises(UserError, match="needs 5 different"):
        CpcRegressor().fit(["tea", "Tea"] * 5, [1] * 10)
    with pytest.raises(ValueError, match="above 0"):
        CpcRegressor().fit(THINGS, range(10))
