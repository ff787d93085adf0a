"""Estimation: the least bids that are shown and that are promoted."""

import numpy as np

from protocol import FOCUS_LEVEL, DailyReports, GameInfo, Rules
from protocol.queries import Floats

_WEIGHT_ERROR = 0.1  # how far off, in logarithms, our weight on a query may be


class ReserveEstimator:
    """Keeps bounds on both reserves, in log bids. Queries with the same reserve score share theirs."""

    def __init__(self, game: GameInfo) -> None:
        rules = Rules.of(game.year)
        if rules.year == 2009:
            low, high = (np.full(3, rules[f"publisher.regular.reserve.{end}"]) for end in ("min", "max"))
            promoted = np.full(3, rules["publisher.promoted.reserve.max"])
            self._groups = [FOCUS_LEVEL >= 0]
        else:
            low, high = (rules.by_level(f"publisher.regular.reserve.{{}}.{end}") for end in ("min", "max"))
            promoted = high + rules["publisher.promoted.reserve.boost"]
            self._groups = [np.equal(FOCUS_LEVEL, level) for level in range(3)]
        self._game = game
        self._prior = np.log([[low, low], [high, promoted]])[..., FOCUS_LEVEL]
        # By game, reserve (regular, promoted) and query.
        self._low = np.full((len(game.capacity), 2, len(FOCUS_LEVEL)), -np.inf)
        self._high = -self._low

    def observe(self, reports: DailyReports, bids: Floats, last: Floats) -> None:
        """`last` is the highest average position that any ad had on each query, or 0."""
        shown = reports.impressions > 0
        position = reports.position
        with np.errstate(divide="ignore"):
            bid = np.log(bids)
            paid = np.fmin(np.log(reports.cost_per_click + 1e-6), np.where(bids > 0, bid, np.inf))
        vacancy = last < self._game.slots - 0.01
        alone_below = shown & vacancy & (position >= last) & (reports.clicks > 0) & (position % 1 == 0)
        regular = reports.promoted_impressions == 0
        low, high = self._low, self._high
        np.minimum(high[:, 0], paid, out=high[:, 0], where=shown)
        np.maximum(low[:, 0], paid, out=low[:, 0], where=alone_below & regular)
        np.maximum(low[:, 0], bid, out=low[:, 0], where=~shown & vacancy)
        np.minimum(
            high[:, 1],
            paid,
            out=high[:, 1],
            where=shown & (reports.promoted_impressions == reports.impressions),
        )
        np.maximum(low[:, 1], bid, out=low[:, 1], where=regular & (position <= self._game.promoted_slots))
        np.minimum(low, high, out=low)

    def estimate(self, effect: Floats) -> tuple[Floats, Floats]:
        """Means and deviations of the log bids, by game, reserve (regular, promoted) and query."""
        weight = (self._game.squashing * np.log(effect))[:, None]
        low, high = self._low + weight, self._high + weight
        shared_low, shared_high = np.empty((2, *low.shape))
        for group in self._groups:
            shared_low[..., group] = low[..., group].max(axis=-1, keepdims=True) - _WEIGHT_ERROR
            shared_high[..., group] = high[..., group].min(axis=-1, keepdims=True) + _WEIGHT_ERROR
        # What we saw outranks the prior, so changed settings are learnt too.
        top = np.clip(self._prior[1], shared_low + 2 * _WEIGHT_ERROR, shared_high)
        bottom = np.clip(self._prior[0], shared_low, top - 2 * _WEIGHT_ERROR)
        top, bottom = np.clip(top, low, high), np.clip(bottom, low, high)
        return np.logaddexp(top, bottom) - np.log(2) - weight, 0.02 + 0.22 * np.abs(top - bottom)
