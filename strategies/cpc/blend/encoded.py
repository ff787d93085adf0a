"""Keywords as the default model sees them. Nothing here depends on training."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

from strategies.cpc.blend.encoder import Vectors
from strategies.cpc.text import Words, twin_key


@dataclass(frozen=True, eq=False)
class Encoded:
    vectors: Vectors
    word_grams: Any  # hashed words and pairs of words
    letter_grams: Any  # hashed runs of 3 to 5 letters within a word
    twins: NDArray[np.int64]  # equal for near twins
    lengths: NDArray[np.int64]

    @classmethod
    def of(cls, keywords: Sequence[Words], buckets: int, embed: Callable[[Sequence[Words]], Vectors]) -> Self:
        hasher = FeatureHasher(buckets, input_type="string", alternate_sign=False, dtype=np.float32)
        digests = b"".join(blake2b(twin_key(words).encode(), digest_size=8).digest() for words in keywords)
        return cls(
            embed(keywords),
            hasher.transform([*words, *map(" ".join, pairwise(words))] for words in keywords),
            hasher.transform(map(_letter_grams, keywords)),
            np.frombuffer(digests, "<i8"),
            np.array([len(words) for words in keywords]),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns: Any = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(
            *(sparse.vstack(c, "csr") if sparse.issparse(c[0]) else np.concatenate(c) for c in columns)
        )

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    def __len__(self) -> int:
        return len(self.twins)


def _letter_grams(words: Words) -> list[str]:
    padded = [f" {word} " for word in words]
    return [word[i : i + size] for word in padded for size in (3, 4, 5) for i in range(len(word) - size + 1)]
