"""The advertiser's record of its daily sales, which decide its capacity penalty."""

import numpy as np

from protocol import DailyReports, GameInfo
from protocol.queries import Floats


class SalesWindow:
    """Call `update` with each day's reports. Takes one game or a batch; sums keep a last axis of 1."""

    def __init__(self, game: GameInfo) -> None:
        self._window = game.window
        self._assumed = np.atleast_1d(game.capacity // game.window).astype(float)
        #: By day; NaN for a day whose report has not come or was missed.
        self.sales: Floats = np.full((*self._assumed.shape[:-1], game.days), np.nan)
        self._reported: set[int] = set()

    def update(self, reports: DailyReports) -> None:
        if 0 < reports.day <= self.sales.shape[-1]:
            self.sales[..., reports.day - 1] = np.einsum("...q->...", reports.conversions)
            self._reported.add(reports.day - 1)

    def on(self, day: int) -> Floats:
        """A day's sales: as the server assumes them before day 0, and estimated if not reported."""
        if day < 0:
            return self._assumed
        if day == 0:
            return np.zeros_like(self._assumed)  # no bundle can be in force yet
        if day in self._reported:
            return self.sales[..., day : day + 1]
        recent = [known for known in range(max(1, day - self._window), day) if known in self._reported]
        return self.sales[..., recent].mean(axis=-1, keepdims=True) if recent else self._assumed

    def total(self, first: int, last: int) -> Floats:
        """Sales from day `first` to day `last`, both included."""
        return sum((self.on(day) for day in range(first, last + 1)), np.zeros_like(self._assumed))

    def carried_into(self, day: int) -> Floats:
        """The sales that already count against capacity when `day` opens."""
        return self.total(day - self._window + 1, day - 1)
