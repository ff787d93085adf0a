"""One random stream for each row of a batch."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


class Streams:
    """Draws like a numpy Generator, but once per row: `random(16)` has shape (games, 16)."""

    def __init__(self, seeds: Sequence[Any]) -> None:
        self._seeds = seeds
        self._generators: dict[int, np.random.Generator] = {}

    def __len__(self) -> int:
        return len(self._seeds)

    def __getitem__(self, row: int) -> np.random.Generator:
        # Built on demand: most batched strategies never draw, and a generator takes longer than a day.
        if row not in self._generators:
            self._generators[row] = np.random.default_rng(self._seeds[row])
        return self._generators[row]

    def __getattr__(self, method: str) -> Callable[..., Any]:
        if method.startswith("_") or not hasattr(np.random.Generator, method):
            raise AttributeError(method)

        def draw(*args: Any, **options: Any) -> Any:
            rows = np.array([getattr(self[row], method)(*args, **options) for row in range(len(self))])
            return rows[:, None] if rows.ndim == 1 else rows

        return draw
