"""Entrants' expected profits, and the 95% intervals of their differences and ratios."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from scipy.special import stdtrit

from protocol.queries import Floats, Ints


class Estimate(NamedTuple):
    """A value and its 95% interval. What the games cannot tell is NaN."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Fit:
    """By entrant: profit with average luck, its covariance and degrees of freedom, and the worth of luck."""

    profit: Floats
    covariance: Floats
    freedom: Ints
    slopes: Floats  # profit per unit of capacity, and per rival with the same manufacturer specialty

    def mean(self, a: int) -> Estimate:
        return _around(self.profit[a], self.covariance[a, a], self._t(a, a))

    def difference(self, a: int, b: int) -> Estimate:
        v = self.covariance
        return _around(self.profit[a] - self.profit[b], v[a, a] + v[b, b] - 2 * v[a, b], self._t(a, b))

    def ratio(self, a: int, b: int) -> Estimate:
        """By Fieller's theorem. It has no meaning unless `b` makes a profit, no bounds unless clearly so."""
        top, bottom = float(self.profit[a]), float(self.profit[b])
        if bottom <= 0:
            return Estimate(math.nan, math.nan, math.nan)
        ratio = top / bottom
        scale = (self._t(a, b) / bottom) ** 2
        aa, ab, bb = (scale * float(self.covariance[pair]) for pair in ((a, a), (a, b), (b, b)))
        if not bb < 1:
            return Estimate(ratio, math.nan, math.nan)
        reach = math.sqrt(max(aa - 2 * ratio * ab + ratio * ratio * bb - (aa * bb - ab * ab), 0))
        return Estimate(ratio, (ratio - ab - reach) / (1 - bb), (ratio - ab + reach) / (1 - bb))

    @cached_property
    def _quantiles(self) -> list[float]:
        return [float(stdtrit(freedom, 0.975)) if freedom > 0 else math.nan for freedom in self.freedom]

    def _t(self, a: int, b: int) -> float:
        return self._quantiles[a if self.freedom[a] < self.freedom[b] else b]


def _around(value: float, variance: float, t: float) -> Estimate:
    reach = t * math.sqrt(max(variance, 0))
    return Estimate(float(value), float(value - reach), float(value + reach))
