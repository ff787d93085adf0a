"""Taking luck out of profits: a linear fit on capacity and on rivals with the same manufacturer specialty.

Seats of one game share its market, so errors are clustered (Liang and Zeger, 1986): only sums over whole
units, which are games or rounds of games, are taken to be independent.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from protocol import MANUFACTURERS
from protocol.queries import N_SEATS, Floats, Ints
from sim.tournament.estimates import Fit

#: What luck is worth is fitted for each entrant, once for all of them, or not at all.
Luck = Literal["own", "shared", "none"]
_CHUNK = 1 << 16


@dataclass(frozen=True, eq=False)
class Scores:
    """An element per seat played, in ascending order of `unit`. Every entrant has at least one."""

    unit: NDArray[Any]
    entrant: NDArray[Any]
    capacity: NDArray[Any]
    rivals: NDArray[Any]
    profit: Floats


def fit(scores: Scores, mean_capacity: float, luck: Luck) -> Fit:
    """Profits at the mean capacity, and with the 7/3 rivals that share its specialty on average."""
    count = int(scores.entrant.max()) + 1
    moments, units = np.zeros((count, 4, 4)), np.zeros(count, np.int64)
    for unit, entrant, x, y in _chunks(scores, mean_capacity, luck):
        columns = (np.ones(len(y)), *x.T, y)
        for i in range(3):
            for j in range(i, 4):
                moments[:, i, j] += np.bincount(entrant, columns[i] * columns[j], count)
        units += np.count_nonzero(_by_unit(unit, entrant, None, count), axis=0)
    moments[:, 2, 1] = moments[:, 1, 2]
    seats = moments[:, 0, 0]
    means = moments[:, 0, 1:] / seats[:, None]
    spread = moments[:, 1:3, 1:] - moments[:, 0, 1:3, None] * means[:, None, :]
    if luck == "shared":
        spread[:] = spread.sum(axis=0)
    inverse = np.linalg.pinv(spread[:, :, :2], rtol=1e-10, hermitian=True)
    slopes = np.einsum("eij,ej->ei", inverse, spread[:, :, 2])
    had, raw = means[:, :2], means[:, 2]

    covariance = np.zeros((count, count))
    for unit, entrant, x, y in _chunks(scores, mean_capacity, luck):
        x -= had[entrant]
        pull = np.einsum("nij,nj->ni", inverse[entrant], x)
        # A fit leans towards its own data, so residuals are scaled up by their leverage.
        slack = (1 - 1 / units[entrant]) * (1 - _dot(pull, x))
        residual = (y - raw[entrant] - _dot(slopes[entrant], x)) / np.sqrt(np.maximum(slack, 0.01))
        weight = 1 / seats[entrant] - (0 if luck == "shared" else _dot(had[entrant], pull))
        influence = _by_unit(unit, entrant, weight * residual, count)
        if luck == "shared":
            influence -= np.column_stack([np.bincount(unit, p * residual) for p in pull.T]) @ had.T
        covariance += influence.T @ influence
    freedom = np.minimum(units - 1, seats.astype(np.int64) - (3 if luck == "own" else 1))
    return Fit(raw - _dot(slopes, had), covariance, freedom, slopes * (1, len(MANUFACTURERS)))


def _chunks(scores: Scores, mean_capacity: float, luck: Luck) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
    """Whole units at a time, numbered from 0, which keeps temporary arrays small."""
    starts = np.unique(np.searchsorted(scores.unit, scores.unit[::_CHUNK]))
    for start, stop in pairwise([*starts, len(scores.unit)]):
        part = slice(start, stop)
        # Rivals are counted in thirds, so that sums are exact and luck that never varies gets no slope.
        thirds = float(len(MANUFACTURERS)) * scores.rivals[part] - (N_SEATS - 1)
        x = np.column_stack([scores.capacity[part] - mean_capacity, thirds]) * (luck != "none")
        unit = np.cumsum(np.diff(scores.unit[part], prepend=scores.unit[start]) != 0)
        yield unit, scores.entrant[part].astype(np.int64), x, scores.profit[part]


def _by_unit(unit: Ints, entrant: Ints, values: Floats | None, count: int) -> Any:
    return np.bincount(unit * count + entrant, values, (unit[-1] + 1) * count).reshape(-1, count)


def _dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("ni,ni->n", a, b)
