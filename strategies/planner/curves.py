"""Prediction: for a ladder of bids on each query, the attention that we would get and its price."""

import math
from typing import NamedTuple

import numpy as np

from protocol import GameInfo
from protocol.queries import N_QUERIES, N_SEATS, Floats
from strategies.compiled import entry, kernel
from strategies.planner.rivals import Thresholds

RUNGS = 28
_STEP = 0.15  # between rungs, in logarithms
_OFFSETS = _STEP * np.arange(1 - RUNGS, 1)
LADDER = np.exp(_OFFSETS)
_CROSSING = math.exp(-_STEP / 2)  # a threshold passed between two rungs lies about here, below the upper


class Curves(NamedTuple):
    """By game, rung and query. The bid of a rung is `LADDER[rung]` times the query's highest."""

    reach: Floats  # clicks, as a multiple of those in a regular top slot
    spend: Floats  # reach times the price of a click


class _Beliefs(NamedTuple):
    gap: Floats  # by game, rival or reserve, and query: from its threshold up to the highest rung
    sharpness: Floats  # 1 over the threshold's deviation
    presence: Floats
    onward: Floats
    promotion: Floats
    highest: Floats


def predict_curves(
    game: GameInfo,
    highest: Floats,
    rivals: Thresholds,
    reserves: tuple[Floats, Floats],
    onward: Floats,
    promotion: Floats,
) -> Curves:
    """`promotion` is the factor on clicks in a promoted slot, or 0 in a game without one."""
    gap = np.log(highest)[:, None] - np.concatenate([rivals.mean, reserves[0]], axis=1)
    sharpness = 1 / np.concatenate([np.sqrt(rivals.variance), reserves[1]], axis=1)
    curves = Curves(*np.empty((2, len(gap), RUNGS, N_QUERIES)))
    beliefs = _Beliefs(gap, sharpness, rivals.presence, onward, promotion, highest)
    _climb(beliefs, game.slots, curves, np.empty((N_SEATS + 10, N_QUERIES)))
    return curves


@kernel
def _normal_share(z: float) -> float:
    """Close to the normal distribution function, with somewhat heavier tails and no exponential."""
    z *= 1.0 + 0.25 * z * z
    return 0.5 + 0.5 * z / math.sqrt(1.57 + z * z)


@entry
def _climb(beliefs: _Beliefs, slots: int, out: Curves, work: Floats) -> None:
    """Going up a rung, the price stays as it was unless a threshold was passed, which then sets it."""
    rivals = N_SEATS - 1
    passed, rest = work[:rivals], work[rivals:]
    reach, unmoved, top, top_unmoved, above, spread = rest[0], rest[1], rest[2], rest[3], rest[4], rest[5]
    price, top_price, promoted_price, was_shown, was_promoted = rest[6], rest[7], rest[8], rest[9], rest[10]
    queries = work.shape[1]
    for g in range(len(out.reach)):
        work[:] = 0.0
        for rung in range(RUNGS):
            for q in range(queries):
                reach[q] = unmoved[q] = top[q] = top_unmoved[q] = 1.0
                above[q] = spread[q] = 0.0
            for j in range(rivals):
                for q in range(queries):
                    z = (beliefs.gap[g, j, q] + _OFFSETS[rung]) * beliefs.sharpness[g, j, q]
                    ahead = beliefs.presence[g, j, q] * (1.0 - _normal_share(z))
                    through = beliefs.onward[g, q] * ahead
                    reach[q] *= through + 1.0 - ahead
                    unmoved[q] *= through + passed[j, q]
                    top[q] *= 1.0 - ahead
                    top_unmoved[q] *= passed[j, q]
                    passed[j, q] = 1.0 - ahead
                    # The count of rivals ahead, among the cases that bring clicks.
                    share = through / (through + 1.0 - ahead)
                    above[q] += share
                    spread[q] += share * (1.0 - share)
            for q in range(queries):
                shown = _normal_share(
                    (beliefs.gap[g, rivals, q] + _OFFSETS[rung]) * beliefs.sharpness[g, rivals, q]
                )
                promoted = (beliefs.promotion[g, q] > 0.0) * _normal_share(
                    (beliefs.gap[g, rivals + 1, q] + _OFFSETS[rung]) * beliefs.sharpness[g, rivals + 1, q]
                )
                crossing = beliefs.highest[g, q] * LADDER[rung] * _CROSSING
                kept = unmoved[q] * was_shown[q] / (reach[q] * shown + 1e-30)
                price[q] = crossing + kept * (price[q] - crossing)
                kept = top_unmoved[q] / (top[q] + 1e-30)
                top_price[q] = crossing + kept * was_shown[q] / (shown + 1e-30) * (top_price[q] - crossing)
                kept *= was_promoted[q] / (promoted + 1e-30)
                promoted_price[q] = crossing + kept * (promoted_price[q] - crossing)
                was_shown[q], was_promoted[q] = shown, promoted
                on_page = reach[q] * _normal_share((slots - 0.5 - above[q]) / math.sqrt(spread[q] + 0.02))
                lifted, promotion = top[q] * promoted, beliefs.promotion[g, q]
                out.reach[g, rung, q] = shown * (on_page + lifted * (promotion - 1.0))
                out.spend[g, rung, q] = shown * (
                    on_page * price[q] + lifted * (promotion * promoted_price[q] - top_price[q])
                )
