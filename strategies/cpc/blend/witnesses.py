"""The simple models whose opinions are blended: two ridge regressions and the nearest priced keywords."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from protocol.queries import Floats
from strategies.cpc.blend.encoded import Encoded
from strategies.cpc.blend.encoder import DIMENSIONS
from strategies.cpc.extra import library

NEIGHBOURS = 32
_CELLS_SEARCHED = 12
_ROWS_AT_ONCE = 100_000


class Evidence(NamedTuple):
    """Per keyword. Prices are logs; the last three have a column per neighbour, nearest first."""

    by_grams: Floats
    by_meaning: Floats
    length: Any
    prices: Floats
    similarity: Floats
    twin: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Witnesses:
    rarity: NDArray[np.float32]  # inverse document frequency, by bucket
    gram_weights: Floats  # each regression's intercept comes last
    meaning_weights: Floats
    prices: Floats
    twins: NDArray[np.int64]
    index: Any

    @classmethod
    def fit(cls, keywords: Encoded, prices: Floats, seed: int) -> Self:
        """`prices` are logs, and the rows are in random order."""
        counts = [
            np.bincount(g.indices, minlength=g.shape[1]) for g in (keywords.word_grams, keywords.letter_grams)
        ]
        rarity = (1 + np.log((1 + len(prices)) / (1 + np.concatenate(counts)))).astype(np.float32)
        sample = keywords.vectors[:_ROWS_AT_ONCE].astype(np.float32)
        return cls(
            rarity,
            _ridge(_tf_idf(keywords, rarity), prices),
            _ridge(sample, prices[:_ROWS_AT_ONCE]),
            prices,
            keywords.twins,
            _index(keywords.vectors, sample, seed),
        )

    def hear(self, keywords: Encoded) -> Evidence:
        library("faiss").omp_set_num_threads(1)  # callers run chunks side by side
        vectors = keywords.vectors.astype(np.float32)
        similarity, rows = self.index.search(vectors, NEIGHBOURS)
        # A search that finds too few pads with -1; such a neighbour is as unlike as can be.
        similarity = np.where(rows < 0, -1, similarity).clip(-1, 1)
        return Evidence(
            _tf_idf(keywords, self.rarity) @ self.gram_weights[:-1] + self.gram_weights[-1],
            (vectors * self.meaning_weights[:-1]).sum(axis=1) + self.meaning_weights[-1],
            keywords.lengths,
            self.prices[rows].astype(np.float32),
            similarity,
            (self.twins[rows] == keywords.twins[:, None]) & (rows >= 0),
        )


def _tf_idf(keywords: Encoded, rarity: NDArray[np.float32]) -> Any:
    blocks = []
    for grams, weights in zip((keywords.word_grams, keywords.letter_grams), np.split(rarity, 2), strict=True):
        weighted = sparse.csr_matrix((weights[grams.indices], grams.indices, grams.indptr), grams.shape)
        blocks.append(normalize(weighted, copy=False))
    return sparse.hstack(blocks, "csr")


def _ridge(features: Any, prices: Floats) -> Floats:
    # Ridge centres dense features in place. Sparse ones it leaves alone, and a copy would be gigabytes.
    ridge = Ridge(tol=5e-3, copy_X=not sparse.issparse(features)).fit(features, prices)
    return np.append(ridge.coef_, ridge.intercept_).astype(np.float32)


def _index(vectors: NDArray[np.float16], sample: NDArray[np.float32], seed: int) -> Any:
    """An inverted file of 8-bit vectors: a search reads a few cells rather than every keyword."""
    faiss = library("faiss")
    cells = int(np.clip(len(vectors) // 256, 1, 2 * np.sqrt(len(vectors))))
    index = faiss.index_factory(DIMENSIONS, f"IVF{cells},SQ8", faiss.METRIC_INNER_PRODUCT)
    index.cp.seed, index.cp.min_points_per_centroid, index.nprobe = seed % 2**31, 1, _CELLS_SEARCHED
    index.train(sample[: max(40 * cells, 10_000)])
    for first in range(0, len(vectors), _ROWS_AT_ONCE):
        index.add(vectors[first : first + _ROWS_AT_ONCE].astype(np.float32))
    return index
