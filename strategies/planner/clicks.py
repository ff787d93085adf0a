"""Estimation: our ad's appeal on each query, and how fast attention fades down the page."""

import numpy as np

from protocol import FOCUS_LEVEL, DailyReports, GameInfo, Rules
from protocol.queries import Floats

#: The share of readers that the ads above lose to a sale, by focus level.
SOLD_ABOVE = np.array([0.015, 0.04, 0.085])


class ClickEstimator:
    """Tracks the logarithms of `effect` and `onward` by a Kalman step on each day's clicks."""

    def __init__(self, game: GameInfo) -> None:
        rules, ones = Rules.of(game.year), np.ones((len(game.capacity), 1))

        def prior(name: str) -> tuple[Floats, Floats]:
            low, high = (rules.by_level(f"users.clickbehavior.{name}.{{}}.{end}") for end in ("low", "high"))
            middle, variance = (low + high) / 2, np.log(high / low) ** 2 / 10
            return ones * middle[FOCUS_LEVEL], ones * variance[FOCUS_LEVEL]

        #: By query: the click probability of a generic ad in a regular top slot.
        self.effect, self._effect_variance = prior("advertisereffect")
        #: By query: the share of a slot's readers who reach the next.
        self.onward, self._onward_variance = prior("continuationprobability")
        self.onward *= 1 - SOLD_ABOVE[FOCUS_LEVEL]
        self._covariance = np.zeros_like(self.effect)

    def observe(self, reports: DailyReports, top_rate: Floats) -> None:
        """`top_rate` is the click probability that the reported ads would have had in the top slot."""
        above = np.nan_to_num(reports.position - 1)
        whole = np.floor(above)
        # A fractional position is a mix of two slots.
        reach = self.onward**whole * (1 - (above - whole) * (1 - self.onward))
        expected = reports.impressions * top_rate * reach
        noise = 1 / (expected + 1e-9) + 0.002 + 0.004 * above
        surprise = np.clip(
            np.log((reports.clicks + 5) / (expected + 5)) * (expected + 5) / (expected + 1e-9), -2, 2
        )
        with_effect = self._effect_variance + above * self._covariance
        with_onward = self._covariance + above * self._onward_variance
        weight = 1 / (with_effect + above * with_onward + noise)
        self.effect = np.clip(self.effect * np.exp(with_effect * weight * surprise), 0.01, 0.95)
        self.onward = np.clip(self.onward * np.exp(with_onward * weight * surprise), 0.02, 0.98)
        self._effect_variance = self._effect_variance - with_effect**2 * weight + 1e-5
        self._onward_variance = self._onward_variance - with_onward**2 * weight + 1e-5
        self._covariance = self._covariance - with_effect * with_onward * weight
