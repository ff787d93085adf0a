"""One random stream for each row of a batch."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


class Streams:
    """Draws like a numpy Generator, but once per row: `random(16)` has shape (games, 16).

    An argument with two or more axes is split by row. `streams[row]` is that row's own Generator.
    """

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
            rows = np.array(
                [
                    getattr(self[row], method)(
                        *(self._share(value, row) for value in args),
                        **{key: self._share(value, row) for key, value in options.items()},
                    )
                    for row in range(len(self))
                ]
            )
            return rows[:, None] if rows.ndim == 1 else rows

        return draw

    def _share(self, value: Any, row: int) -> Any:
        if not isinstance(value, np.ndarray) or value.ndim < 2:
            return value
        if len(value) != len(self):
            raise ValueError(f"a draw's argument of shape {value.shape} needs one row for each game")
        return value[row]
