"""Dealing capacities as a competition does, so that each seat has its fair share of high and low ones."""

import numpy as np

from protocol import Rules
from protocol.queries import N_SEATS, Ints
from sim.seeds import derive

BLOCK = 4
# Each game's places in the ascending list of capacities. Every column meets each quarter of that list once.
_ROTATION = np.array(
    [
        [0, 1, 2, 3, 4, 5, 6, 7],
        [2, 3, 0, 1, 6, 7, 4, 5],
        [4, 5, 6, 7, 0, 1, 2, 3],
        [6, 7, 4, 5, 2, 3, 0, 1],
    ]
)


def rotated(rules: Rules, seed: int, game: int) -> Ints:
    """By seat. In each block of four games a seat has one low, two medium and one high capacity."""
    block, turn = divmod(game, BLOCK)
    columns = np.random.default_rng(derive(seed, "capacities", block)).permutation(N_SEATS)
    return np.array(rules.capacities)[_ROTATION[turn, columns]]
