"""Time and memory of the default keyword model, on made-up keywords.

python benchmarks/keywords.py --train 1200000 --predict 1000000 --fast
"""

import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import typer
from numpy.typing import NDArray

from strategies import CpcRegressor
from strategies.cpc.paper.wordnet import load_wordnet

TOPIC_WORDS = 60


def made_up(count: int, seed: int) -> tuple[list[str], NDArray[np.float64]]:
    """Three to five nouns from one of many topics. Each noun moves the log price by its own amount."""
    uses = load_wordnet().uses
    nouns = np.array(sorted(filter(str.isalpha, uses), key=lambda noun: -sum(uses[noun].values()))[:12_000])
    effects = np.random.default_rng(0).normal(0, 0.5, len(nouns))
    rng = np.random.default_rng(seed)
    chosen = (rng.integers(len(nouns), size=(count, 1)) + rng.integers(TOPIC_WORDS, size=(count, 5))) % len(
        nouns
    )
    sizes = rng.integers(3, 6, count)
    names = nouns.tolist()
    keywords = [" ".join(names[i] for i in row[:size]) for row, size in zip(chosen, sizes, strict=True)]
    total = (effects[chosen] * (np.arange(5) < sizes[:, None])).sum(axis=1)
    return keywords, np.exp(total + rng.normal(0, 0.3, count))


@contextmanager
def timed(label: str) -> Iterator[None]:
    cpu, wall = time.process_time(), time.perf_counter()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # Linux counts KiB
    print(
        f"{label}: {time.process_time() - cpu:.3f} s of CPU, {time.perf_counter() - wall:.3f} s in all, "
        f"peak {peak:.2f} GiB",
        flush=True,
    )


def main(train: int = 20_000, predict: int = 20_000, workers: int = -1, fast: bool = False) -> None:
    model = CpcRegressor(n_jobs=workers, fast=fast)
    keywords, prices = made_up(train, seed=1)
    with timed(f"train on {train:,}"):
        model.fit(keywords, prices)
    keywords, prices = made_up(predict, seed=2)
    with timed("predict one"):
        model.predict(keywords[:1])
    with timed(f"predict {predict:,}"):
        predicted = model.predict(keywords)
    ours, plain = (np.abs(guess - prices).mean() for guess in (predicted, np.median(prices)))
    print(f"MAE {ours:.3f}; the median's {plain:.3f}")


if __name__ == "__main__":
    typer.run(main)
