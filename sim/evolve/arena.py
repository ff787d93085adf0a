"""Playing the games that candidates are judged by."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from protocol import Rules
from protocol.queries import Floats, Ints
from sim.batch import batch_size, play_out
from sim.capacities import rotated
from sim.market import Market
from sim.workers import Workers
from strategies.spec import Spec


@dataclass(frozen=True)
class Fixtures:
    """Games to play. Rows with the same game number meet the same market, whoever is seated."""

    rules: Rules
    seed: int
    games: Ints
    specs: Sequence[Spec]
    seating: Ints  # by row and seat, an index into `specs`
    rotate: bool = False  # deal capacities as a competition does, which evens out the largest piece of luck

    def market(self) -> Market:
        games = self.games.tolist()
        dealt = {game: rotated(self.rules, self.seed, game) for game in set(games)} if self.rotate else None
        return Market(self.rules, self.seed, games, [dealt[game] for game in games] if dealt else None)

    def batches(self) -> Iterator[Fixtures]:
        """Parts of about equal size, each with only the SPECs that it seats."""
        count = -(-len(self.games) // batch_size(self.specs))
        for rows in np.array_split(np.arange(len(self.games)), count):
            seated, seating = np.unique(self.seating[rows], return_inverse=True)
            specs = [self.specs[index] for index in seated]
            yield Fixtures(self.rules, self.seed, self.games[rows], specs, seating, self.rotate)


def profits(fixtures: Fixtures, workers: Workers) -> Floats:
    """By row and seat."""
    return np.concatenate(list(workers.map(_play, fixtures.batches())))


def _play(fixtures: Fixtures) -> Floats:
    return np.array(play_out(fixtures.market, fixtures.specs, fixtures.seating).market.totals[..., 0])
