"""The default keyword model, as a scikit-learn estimator."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from statistics import median
from typing import Any, NamedTuple, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from protocol.errors import UserError
from protocol.queries import Floats
from strategies.cpc.blend.encoded import Encoded
from strategies.cpc.blend.encoder import WordByWord, embed
from strategies.cpc.blend.judge import Judge
from strategies.cpc.blend.witnesses import Evidence, Witnesses
from strategies.cpc.extra import library
from strategies.cpc.text import Words, as_words

MIN_KEYWORDS = 5
_FOLDS = 5
#: More held-out keywords teach the judge nothing new, so a large corpus needs only one fold.
_JUDGE_ROWS = 100_000
_CHUNK = 1024

Progress = Callable[[int], object] | None


class Estimates(NamedTuple):
    """Per keyword: the median price, an 80% interval, and how near the training keywords come."""

    cpc: Floats
    low: Floats
    high: Floats
    similarity: Floats  # cosine, to the nearest
    twin: NDArray[np.bool_]


class CpcRegressor(RegressorMixin, BaseEstimator):
    """Predicts a keyword's cost per click from its text.

    `n_jobs` counts threads; -1 is one a core. `fast` embeds words instead of whole keywords.
    """

    def __init__(self, random_state: int = 0, n_jobs: int = -1, fast: bool = False) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.fast = fast

    def fit(self, X: Iterable[str], y: ArrayLike, progress: Progress = None) -> Self:
        """`progress` is told how many more keywords have been read, which is most of the work."""
        for name in ("faiss", "lightgbm"):
            library(name)  # a missing one must show before the wait
        keywords, prices = _distinct(as_words(X), np.asarray(y, float), self.random_state)
        encode = self._encoder(buckets=2 ** min(len(keywords).bit_length() + 3, 22))
        encoded = Encoded.joined(list(self._in_chunks(encode, keywords, progress)))
        heard: list[Evidence] = []
        size, judged = min(-(-len(prices) // _FOLDS), _JUDGE_ROWS), 0
        while judged < min(len(prices), _JUDGE_ROWS):
            heard += self._hear_held_out(encoded, prices, slice(judged, judged + size))
            judged += size
        self.judge_ = Judge.fit(Evidence(*map(np.concatenate, zip(*heard, strict=True))), prices[:judged])
        self.witnesses_ = Witnesses.fit(encoded, prices, self.random_state)
        return self

    def predict(self, X: Iterable[str]) -> Floats:
        return self.estimate(X).cpc

    def estimate(self, X: Iterable[str], progress: Progress = None) -> Estimates:
        check_is_fitted(self)
        encode = self._encoder(buckets=len(self.witnesses_.rarity) // 2)

        def decide(keywords: Sequence[Words]) -> Estimates:
            evidence = self.witnesses_.hear(encode(keywords))
            low, middle, high = np.exp(self.judge_.decide(evidence))
            has_twin = evidence.twin.sum(axis=1) > 0
            return Estimates(middle, low, high, evidence.similarity[:, 0].copy(), has_twin)

        none = [*np.empty((4, 0)), np.empty(0, bool)]  # so that no keywords give no estimates
        parts = self._in_chunks(decide, as_words(X), progress)
        return Estimates(*map(np.concatenate, zip(none, *parts, strict=True)))

    def _encoder(self, buckets: int) -> Callable[[Sequence[Words]], Encoded]:
        return partial(Encoded.of, buckets=buckets, embed=WordByWord() if self.fast else embed)

    def _hear_held_out(self, encoded: Encoded, prices: Floats, fold: slice) -> list[Evidence]:
        # A large corpus has only the first fold, and a slice spares it a copy of the embeddings.
        others = np.delete(np.arange(len(prices)), fold) if fold.start else slice(fold.stop, None)
        witnesses = Witnesses.fit(encoded[others], prices[others], self.random_state)
        return list(self._in_chunks(witnesses.hear, encoded[fold], None))

    def _in_chunks(self, work: Callable[[Any], Any], rows: Any, progress: Progress) -> Iterator[Any]:
        starts = range(0, len(rows), _CHUNK)
        pool = Parallel(self.n_jobs if len(starts) > 1 else 1, require="sharedmem", return_as="generator")
        results = pool(delayed(work)(rows[start : start + _CHUNK]) for start in starts)
        for result, start in zip(results, starts, strict=True):
            if progress:
                progress(min(_CHUNK, len(rows) - start))
            yield result


def _distinct(keywords: list[Words], prices: Floats, seed: int) -> tuple[list[Words], Floats]:
    """Each keyword once, shuffled, with its median log price. Repeats would make held-out ones look easy."""
    if prices.shape != (len(keywords),) or not (np.isfinite(prices) & (prices > 0)).all():
        raise ValueError("y must hold one price above 0 for each keyword")
    quotes: dict[Words, list[float]] = defaultdict(list)
    for words, price in zip(keywords, np.log(prices).tolist(), strict=True):
        quotes[words].append(price)
    if len(quotes) < MIN_KEYWORDS:
        raise UserError(
            f"training needs {MIN_KEYWORDS} different keywords with a price, but has {len(quotes)}"
        )
    distinct = sorted(quotes)
    np.random.default_rng(seed).shuffle(distinct)
    return distinct, np.array([median(quotes[words]) for words in distinct])
