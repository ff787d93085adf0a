"""Estimation: each rival's threshold on each query, and how much of the day it stays in the running."""

from typing import Any, NamedTuple

import numpy as np

from protocol import DailyReports, GameInfo
from protocol.queries import N_SEATS, Floats
from strategies.planner.cycle import Cycle
from strategies.planner.ranks import Page, read_pages

_RIVALS = N_SEATS - 1


class Thresholds(NamedTuple):
    """By game, rival and query: the log bid that passes the rival, and the rival's share of the day."""

    mean: Floats
    variance: Floats
    presence: Floats


class RivalTracker:
    """A threshold is the rival's level for the day, plus its habit on that query, plus daily noise."""

    def __init__(self, game: GameInfo, typical_bids: Floats, drift: Any = 0.003) -> None:
        """`drift` is the daily variance of a habit."""
        self._slots, self._drift = game.slots, np.asarray(drift)[..., None]
        self._habit = np.log(typical_bids)[:, None].repeat(_RIVALS, axis=1)
        self._doubt = np.full_like(self._habit, 0.12)
        self._presence = np.full_like(self._habit, 0.85)
        per_rival = (len(typical_bids), _RIVALS, 1)
        self._noise = np.full(per_rival, 0.03)
        self._level = Cycle(per_rival, variance=0.35, caution=0.15)
        self._activity = Cycle(per_rival, variance=0.01, caution=0.05)
        self._days = 0

    def forecast(self, ahead: int) -> Thresholds:
        """For the next unreported day (1), or the one after (2)."""
        variance = self._doubt + self._noise + self._level.error_variance(ahead) + self._drift * (ahead - 1)
        swing = self._activity.forecast(ahead)[-1] - self._activity.mean
        presence = np.clip(self._presence * (1 + swing), 0.02, 1)
        return Thresholds(self._habit + self._level.forecast(ahead)[-1], variance, presence)

    def pressure(self, importance: Floats, days: int) -> tuple[Floats, Floats]:
        """By day from today: the level and the activity of the rivals who matter on the important queries."""
        strength = self._presence * np.exp(2 * (self._habit + self._level.mean))
        weight = (strength * (importance / strength.sum(axis=1))[:, None]).sum(axis=-1, keepdims=True)
        level, activity = (
            (cycle.forecast(days) * weight).sum(axis=(2, 3)).T for cycle in (self._level, self._activity)
        )
        return level, activity

    def skip(self) -> None:
        """Pass over a day without a report."""
        for cycle in (self._level, self._activity):
            cycle.observe(cycle.forecast(1)[0], cycle.variance)
        self._doubt = self._doubt + self._drift

    def observe(self, reports: DailyReports, bids: Floats, price: Floats, reserve: Floats) -> Floats:
        """Learn from a day on which we bid `bids`. Returns our own share of that day, where it shows.

        `price` is the log of our cost per click, or NaN where it says nothing about a rival.
        """
        prior = self.forecast(1)
        ours = (np.log(np.maximum(bids, 1e-6)), np.where(bids > 0, 1e-4, 100.0), 1.0 * (bids > 0))
        beliefs = (
            np.concatenate([own[:, None], rivals], axis=1) for own, rivals in zip(ours, prior, strict=True)
        )
        mean, variance, presence = beliefs
        found = read_pages(
            Page(reports.positions, reports.ads, mean, variance, presence, price, reserve), self._slots
        )
        self._days += 1
        self._learn_thresholds(found.precision[:, 1:], found.pull[:, 1:])
        seen = found.presence[:, 1:]
        usual = self._presence.sum(axis=-1, keepdims=True)
        self._activity.observe((seen.sum(axis=-1, keepdims=True) - usual) / (usual + 1))
        self._presence = self._presence + max(0.1, 1 / (self._days + 1)) * (seen - self._presence)
        return found.presence[:, 0]

    def _learn_thresholds(self, precision: Floats, pull: Floats) -> None:
        def total(values: Floats) -> Floats:
            return values.sum(axis=-1, keepdims=True)

        blur = 1 / (1 + precision * (self._doubt + self._noise))
        precision, pull = precision * blur, pull * blur
        level_doubt = 1 / (1 / self._level.variance + total(precision))
        surprise = total(pull) * level_doubt
        self._level.observe(self._level.forecast(1)[0] + surprise, level_doubt)
        pull = pull - precision * surprise
        self._habit = self._habit + self._doubt * pull
        # Bidders settle down after their first days, and erratic ones also change their habits faster.
        drift = self._drift * (1 + 10 / self._days) + 0.05 * self._noise
        self._doubt = np.minimum(self._doubt - self._doubt**2 * precision + drift, 0.3)
        # A step of Fisher scoring on the variance of the noise.
        step = total(pull**2 - precision) / (total(precision**2) + 1 / self._noise**2)
        self._noise = np.clip(self._noise + 0.3 * np.clip(step, -self._noise, 3 * self._noise), 0.002, 0.5)
