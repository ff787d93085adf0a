"""Estimation: each rival's threshold on each query, and how much of the day it stays in the running."""

from typing import NamedTuple

import numpy as np

from protocol import DailyReports, GameInfo
from protocol.queries import N_SEATS, Floats
from strategies.planner.cycle import Cycle
from strategies.planner.ranks import Page, read_pages

_RIVALS = N_SEATS - 1
# Variances are of log bids. The values forecast the 2009 finalists well, and cope with far dearer markets.
_DRIFT = 0.004  # of a habit, each day
_HABIT_DOUBT, _MOST_DOUBT = 0.05, 0.5
_NOISE_RANGE = (0.002, 0.6)
_REVERSION, _POOLING = 0.85, 0.6
_LEVEL_DOUBT = 0.2
_FOLLOWING = 0.25  # the share of a market-wide surprise that is believed each day


class Thresholds(NamedTuple):
    """By game, rival and query: the log bid that passes the rival, and the rival's share of the day."""

    mean: Floats
    variance: Floats
    presence: Floats


class RivalTracker:
    """A threshold is the rival's level for the day, plus its habit on that query, plus daily noise."""

    def __init__(self, game: GameInfo, typical_bids: Floats) -> None:
        """`typical_bids`, by game and query, is what rivals are taken to bid until they show otherwise."""
        self._slots = game.slots
        self._typical = np.log(typical_bids)[:, None]
        self._habit = self._typical.repeat(_RIVALS, axis=1)
        self._doubt = np.full_like(self._habit, _HABIT_DOUBT)
        self._presence = np.full_like(self._habit, 0.85)
        per_rival = (len(typical_bids), _RIVALS, 1)
        self._noise = np.full(per_rival, 0.03)
        self._level = Cycle(per_rival, variance=_LEVEL_DOUBT, caution=0.11)
        self._activity = Cycle(per_rival, variance=0.01, caution=0.05)
        self._days = 0

    def forecast(self, ahead: int) -> Thresholds:
        """For the next unreported day (1), or the one after (2)."""
        variance = self._doubt + self._noise + self._level.error_variance(ahead) + _DRIFT * (ahead - 1)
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
        self._doubt = self._doubt + _DRIFT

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
        self._learn_market(found.pull[:, 1:] / (1 + found.precision[:, 1:] * prior.variance), prior, bids)
        seen = found.presence[:, 1:]
        usual = self._presence.sum(axis=-1, keepdims=True)
        self._activity.observe((seen.sum(axis=-1, keepdims=True) - usual) / (usual + 1))
        self._presence = self._presence + max(0.11, 1 / (self._days + 1)) * (seen - self._presence)
        return found.presence[:, 0]

    def _learn_market(self, force: Floats, prior: Thresholds, bids: Floats) -> None:
        """The forces between rivals cancel out. What remains shows a dearer or cheaper market."""
        anchors = (bids > 0).sum(axis=-1) + 2
        shift = force.sum(axis=(1, 2)) * prior.variance.mean(axis=(1, 2)) / anchors
        shift = max(_FOLLOWING, 2 / (self._days + 1)) * np.clip(shift, -1, 1)[:, None, None]
        self._habit, self._typical = self._habit + shift, self._typical + shift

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
        drift = _DRIFT * (1 + 2 / self._days) + 0.02 * self._noise
        self._doubt = np.minimum(self._doubt - self._doubt**2 * precision + drift, _MOST_DOUBT)
        # All we see of a rival who is always on top is that it is higher, which alone would raise our
        # estimate without end. So doubtful estimates sink back towards what is usual.
        estimate = self._habit + self._level.mean
        weight = self._presence / (self._presence.sum(axis=1, keepdims=True) + 1e-9)
        usual = self._typical + _POOLING * (weight * (estimate - self._typical)).sum(axis=1, keepdims=True)
        self._habit = self._habit + _REVERSION * self._doubt * (usual - estimate)
        # A step of Fisher scoring on the variance of the noise.
        step = total(pull**2 - precision) / (total(precision**2) + 1 / self._noise**2)
        self._noise = np.clip(self._noise + 0.6 * np.clip(step, -self._noise, 3 * self._noise), *_NOISE_RANGE)
