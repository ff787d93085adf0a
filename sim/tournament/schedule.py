"""Who sits where, with which capacity and specialties.

With n entrants a round has n games. Its seats keep their capacities while the entrants move round a ring, so
each entrant takes each seat once. Specialties come from shuffled decks of the nine products, which run out
together after nine rounds. Seats of one game draw from separate decks: as on the official server, their
specialties are independent.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from protocol import COMPONENTS, Rules
from protocol.queries import N_PRODUCTS, N_SEATS, Ints
from sim.seeds import derive

ROUNDS_PER_CYCLE = N_PRODUCTS


class Deal(NamedTuple):
    """By game and seat."""

    entrant: Ints
    capacity: Ints
    manufacturer: Ints
    component: Ints


def deal(entrants: int, rules: Rules, seed: int, games: range) -> Deal:
    """A game's deal depends on the seed, its number and the number of entrants alone."""
    length = ROUNDS_PER_CYCLE * entrants
    first, skip = divmod(games.start, length)
    cycles = [_cycle(entrants, seed, cycle) for cycle in range(first, (games.stop - 1) // length + 1)]
    entrant, size, product = np.concatenate(cycles, axis=1)[:, skip : skip + len(games)]
    return Deal(entrant, np.array(rules.capacities)[size], *np.divmod(product, len(COMPONENTS)))


@lru_cache(maxsize=2)
def _cycle(n: int, seed: int, cycle: int) -> Ints:
    """By game and seat: the entrant, its place in the list of capacities, and its product."""
    rng = np.random.default_rng(derive(seed, "schedule", cycle))

    def shuffled(size: int, *shape: int) -> Ints:
        return rng.random((*shape, size)).argsort(axis=-1)

    rounds, turn, slot = np.ogrid[:ROUNDS_PER_CYCLE, :n, :N_SEATS]
    # With fewer entrants than seats, some play several copies of themselves in a game.
    copy, place = np.divmod(slot, n)
    # Random gaps on the ring: with even ones, the same eight would meet all round long.
    gaps = shuffled(n, ROUNDS_PER_CYCLE)[rounds, place]
    entrant = shuffled(n, ROUNDS_PER_CYCLE)[rounds, (turn + gaps) % n]
    size = np.broadcast_to(shuffled(N_SEATS, ROUNDS_PER_CYCLE)[rounds, slot], entrant.shape)
    deck, card = np.divmod(rounds * np.minimum(n, N_SEATS - copy * n) + place, N_PRODUCTS)
    product = shuffled(N_PRODUCTS, n, copy.max() + 1, N_SEATS)[entrant, copy, deck, card]
    by_seat = shuffled(N_SEATS, ROUNDS_PER_CYCLE)[rounds, slot]
    return np.stack([entrant, size, product])[:, rounds, turn, by_seat].reshape(3, -1, N_SEATS)
