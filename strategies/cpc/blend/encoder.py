"""Embeddings from all-MiniLM-L6-v2, through ONNX Runtime."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strategies.cpc.extra import library
from strategies.cpc.resources import find_encoder
from strategies.cpc.text import FUNCTION_WORDS, Words

DIMENSIONS = 384
_MAX_TOKENS = 64
_BATCH = 64
_FUNCTION_WORD_WEIGHT = 0.3

Vectors = NDArray[np.float16]


@cache
def _load() -> tuple[Any, Any]:
    tokenizers, runtime = library("tokenizers"), library("onnxruntime")
    vocabulary, network = map(str, find_encoder())
    tokenizer = tokenizers.Tokenizer.from_file(vocabulary)
    tokenizer.padding = None
    tokenizer.truncation = tokenizers.Truncation(max_length=_MAX_TOKENS)
    runtime.disable_telemetry_events()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1  # callers run chunks side by side
    return tokenizer.compile(), runtime.InferenceSession(network, options, ["CPUExecutionProvider"])


def embed(keywords: Sequence[Words]) -> Vectors:
    """A unit vector for each keyword, read as a sentence."""
    tokenizer, session = _load()
    tokens = [tokenizer.encode(" ".join(words)).ids for words in keywords]
    lengths = np.array([len(ids) for ids in tokens])
    vectors = np.empty((len(tokens), DIMENSIONS), np.float32)
    # Keywords of one length go together, so that no work is spent on padding.
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for rows in np.split(alike, range(_BATCH, len(alike), _BATCH)):
            ids = np.array([tokens[row] for row in rows], np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            vectors[rows] = session.run(None, inputs)[0].sum(axis=1)
    return _unit(vectors)


class WordByWord:
    """Embeds a keyword as the sum of its words, so that the network reads each word only once."""

    def __init__(self) -> None:
        self._known: dict[str, NDArray[np.float32]] = {}

    def __call__(self, keywords: Sequence[Words]) -> Vectors:
        keywords = [words or ("",) for words in keywords]
        new = sorted({word for words in keywords for word in words if word not in self._known})
        for word, vector in zip(new, embed([(word,) for word in new]).astype(np.float32), strict=True):
            self._known[word] = vector * (_FUNCTION_WORD_WEIGHT if word in FUNCTION_WORDS else 1)
        return _unit(np.array([sum(self._known[word] for word in words) for words in keywords]))


def _unit(vectors: NDArray[np.float32]) -> Vectors:
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float16)
