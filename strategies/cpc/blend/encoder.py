"""Sentence embeddings from all-MiniLM-L6-v2, through ONNX Runtime."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strategies.cpc.extra import library
from strategies.cpc.resources import find_encoder

DIMENSIONS = 384
_MAX_TOKENS = 64


@cache
def _load() -> tuple[Any, Any]:
    tokenizers, runtime = library("tokenizers"), library("onnxruntime")
    vocabulary, network = map(str, find_encoder())
    tokenizer = tokenizers.Tokenizer.from_file(vocabulary)
    tokenizer.padding = None
    tokenizer.truncation = tokenizers.Truncation(max_length=_MAX_TOKENS)
    runtime.disable_telemetry_events()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1  # a keyword is too small to share out; callers run chunks side by side
    return tokenizer.compile(), runtime.InferenceSession(network, options, ["CPUExecutionProvider"])


def embed(texts: Sequence[str]) -> NDArray[np.float16]:
    """A unit vector for each text."""
    tokenizer, session = _load()
    vectors = np.empty((len(texts), DIMENSIONS), np.float32)
    # One at a time: the 8-bit network scales a batch as a whole, so a price would depend on other rows.
    for row, text in enumerate(texts):
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors[row] = session.run(None, inputs)[0][0].sum(axis=0)
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float16)
