"""The paper's three levels of features (its section 4.1), as a scikit-learn transformer."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction import DictVectorizer
from sklearn.utils.validation import check_is_fitted

from protocol.errors import unknown
from strategies.cpc.paper.entities import Gazetteer, wordnet_gazetteer
from strategies.cpc.paper.phrases import Span, all_combinations, longest_first
from strategies.cpc.paper.terms import build_lexicon, topic_runs
from strategies.cpc.paper.wordnet import load_wordnet
from strategies.cpc.text import Words, as_words, words_of

#: Words, named entities and topic terms, the last selected longest first or in all combinations.
FEATURE_SETS = ("W", "W+T(LF)", "W+T(ALL)", "W+N", "W+N+T(LF)", "W+N+T(ALL)")


class KeywordFeatures(TransformerMixin, BaseEstimator):
    """Turns keywords into a sparse matrix. `levels` is one of FEATURE_SETS.

    Entities come from `gazetteer`, by default WordNet's. Topic terms always need WordNet.
    """

    def __init__(self, levels: str = "W+N+T(ALL)", gazetteer: Gazetteer | None = None) -> None:
        self.levels = levels
        self.gazetteer = gazetteer

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> Any:
        if self.levels not in FEATURE_SETS:
            raise unknown("feature set", self.levels, FEATURE_SETS)
        keywords = as_words(X)
        self.lexicon_: frozenset[Words] = frozenset()
        if "T" in self.levels:
            runs = (run for words in keywords for run in topic_runs(words, self._entities(words)))
            self.lexicon_ = build_lexicon(runs)
        self.vectorizer_ = DictVectorizer()
        return self.vectorizer_.fit_transform(map(self._describe, keywords))

    def transform(self, X: Iterable[str]) -> Any:
        check_is_fitted(self)
        return self.vectorizer_.transform(map(self._describe, as_words(X)))

    def get_feature_names_out(self, input_features: object = None) -> Any:
        return self.vectorizer_.get_feature_names_out()

    def describe(self, keyword: str) -> dict[str, float]:
        """A keyword's features and their weights, by name."""
        check_is_fitted(self)
        return self._describe(words_of(keyword))

    @property
    def _names(self) -> Gazetteer:
        return wordnet_gazetteer() if self.gazetteer is None else self.gazetteer

    def _entities(self, words: Words) -> list[Span]:
        return [] if self.levels == "W" else longest_first(words, self._names)

    def _describe(self, words: Words) -> dict[str, float]:
        features = {"length": float(len(words)), **{f"word={word}": 1.0 for word in words}}
        entities = self._entities(words)
        if "N" in self.levels:
            for start, end in entities:
                features["entity=" + " ".join(words[start:end])] = 1.0
                weights: dict[str, float] = defaultdict(float)
                for kind, subtype, relevance in self._names[words[start:end]]:
                    weights[f"type={kind}"] += relevance
                    weights[f"subtype={kind}/{subtype}"] += relevance
                _keep_highest(features, {name: min(weight, 1.0) for name, weight in weights.items()})
        if "T" in self.levels:
            select = longest_first if "LF" in self.levels else all_combinations
            for run in topic_runs(words, entities):
                for start, end in select(run, self.lexicon_):
                    features["term=" + " ".join(run[start:end])] = 1.0
                    senses = load_wordnet().senses(run[end - 1])
                    _keep_highest(features, {f"sense={sense}": weight for sense, weight in senses.items()})
        return features


def _keep_highest(features: dict[str, float], weights: dict[str, float]) -> None:
    for name, weight in weights.items():
        features[name] = max(weight, features.get(name, 0.0))
