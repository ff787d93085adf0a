"""Prediction: the rhythm of a daily series. Bidders that react to their sales window swing in cycles."""

import numpy as np

from protocol.queries import Floats

_MEMORY = 0.95
_FORESIGHT = 12  # days, after which the forecast is just the mean
_PRIOR = 0.4  # the day-to-day correlation assumed until the series shows its own


class Cycle:
    """Many series at once, each a drifting mean plus a second-order autoregression fitted as it goes."""

    def __init__(self, shape: tuple[int, ...], variance: float, caution: float) -> None:
        """`caution` is the sum of squares that the data must reach to outweigh the prior."""
        self.mean, self._last, self._before, self._second = np.zeros((4, *shape))
        self._first = np.full(shape, _PRIOR)
        #: Of the error in the next value.
        self.variance = np.full(shape, variance)
        self._sums = np.zeros((5, *shape))
        self._caution = caution
        self._count = 0

    def observe(self, value: Floats, doubt: Floats | float = 0.0) -> None:
        """Take the next value, known with the variance `doubt`."""
        self._count += 1
        error = value - self.forecast(1)[0]
        self.variance = self.variance + max(0.12, 1 / (self._count + 1)) * (error**2 + doubt - self.variance)
        # A series that we can hardly see is taken to be calm, or its doubt would feed on itself.
        self.variance = 0.86 * self.variance + 1e-4
        now, last, before = value - self.mean, self._last - self.mean, self._before - self.mean
        if self._count > 2:
            products = np.array([last * last, before * before, last * before, now * last, now * before])
            self._sums = _MEMORY * self._sums + products
        self.mean = self.mean + max(0.1, 1 / (self._count + 0.3)) * now
        self._last, self._before = value, self._last if self._count > 1 else value
        a, b, cross = self._sums[0] + self._caution, self._sums[1] + self._caution, self._sums[2]
        y, z = self._sums[3] + self._caution * _PRIOR, self._sums[4]
        self._second = np.clip((a * z - cross * y) / (a * b - cross**2), -0.97, 0.4)
        stable = 0.98 * (1 - self._second)
        self._first = np.clip((y - cross * self._second) / a, -stable, stable)

    def forecast(self, days: int) -> Floats:
        """The next values, along a new first axis."""
        path = np.zeros((days + 2, *self.mean.shape))
        path[0], path[1] = self._before - self.mean, self._last - self.mean
        for day in range(min(days, _FORESIGHT)):
            path[day + 2] = self._first * path[day + 1] + self._second * path[day]
        return path[2:] + self.mean

    def error_variance(self, ahead: int) -> Floats:
        """Of the forecast for the next value (1), or the one after (2)."""
        return self.variance * (1 + self._first**2 * (ahead - 1))
