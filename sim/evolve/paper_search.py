"""The paper preset: populations that play among themselves, and a play-off between their winners."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from protocol import Rules, UserError
from protocol.queries import N_SEATS, Floats, Ints
from sim.evolve.arena import Fixtures, profits
from sim.evolve.checkpoint import Checkpoint
from sim.evolve.genetic import diversity, first_population, next_population
from sim.evolve.positions import count_positions
from sim.evolve.search import Generation, Search
from sim.evolve.settings import MAX_GENERATIONS, PaperSettings
from sim.seeds import derive
from sim.workers import Workers
from strategies.fsm.bidder import StateMachine
from strategies.spec import Spec

#: The generations from which the paper takes its Table II.
TABLE_II = range(15, 21)


class PaperSearch(Search):
    """The runs advance side by side, so that their few games fill one batch. None depends on another."""

    def __init__(
        self, settings: PaperSettings, start: Spec, checkpoint: Checkpoint, workers: Workers
    ) -> None:
        if not issubclass(start.strategy, StateMachine) or start.values.get("encoding", "paper") != "paper":
            raise UserError(f"the paper preset evolves only the paper's `fsm`; drop it to tune {start.text}")
        if np.any(start.values.get("genes", 0)):
            raise UserError(
                "the paper preset starts from random genes; the default preset can improve given ones"
            )
        self._settings, self._start, self._checkpoint, self._workers = settings, start, checkpoint, workers
        self._rules = Rules.of(**settings.rules)
        self._fittest: dict[int, tuple[Floats, float]] = {}  # by run, of its latest generation
        self._counts: list[Floats] = []

    def generations(self) -> Iterator[list[Generation]]:
        settings = self._settings
        rngs = [np.random.default_rng(derive(settings.seed, "run", run)) for run in range(settings.runs)]
        going = {run: first_population(settings.population, rng) for run, rng in enumerate(rngs)}
        for number in range(1, settings.generations + 1):
            seatings = [draw_seating(settings.population, settings.games, rngs[run]) for run in going]
            each = len(seatings[0])
            games = np.hstack([(run * MAX_GENERATIONS + number) * each + np.arange(each) for run in going])
            seating = np.vstack([seats + i * settings.population for i, seats in enumerate(seatings)])
            chromosomes = np.vstack(list(going.values()))
            fixtures = partial(self._fixtures, "training", games, chromosomes, seating)
            results = self._fitness(f"generation {number}", chromosomes, seating, fixtures)
            if number in TABLE_II:
                counts = self._checkpoint.recall(
                    f"positions {number}", chromosomes, partial(self._positions, fixtures)
                )
                self._counts.append(counts)
                self.positions = 100 * np.sum(self._counts, axis=0) / np.sum(self._counts)
            rows = []
            for run, fitness in zip(list(going), np.split(results, len(going)), strict=True):
                population, best = going.pop(run), float(fitness.max())
                self._fittest[run] = population[fitness.argmax()], best
                spread = diversity(population)
                rows.append(
                    Generation(run + 1, number, self.games, best, float(fitness.mean()), None, spread)
                )
                if spread >= settings.min_diversity:
                    going[run] = next_population(population, fitness, rngs[run])
            yield rows
            if not going:
                return

    def leader(self) -> Spec:
        return self._spec(max(self._fittest.values(), key=lambda fittest: fittest[1])[0])

    def winner(self) -> tuple[Spec, float]:
        if self._settings.runs == 1:
            return self.leader(), self._fittest[0][1]
        winners = np.array([chromosome for chromosome, _ in self._fittest.values()])
        rng = np.random.default_rng(derive(self._settings.seed, "play-off"))
        seating = draw_seating(len(winners), self._settings.final_games, rng)
        fixtures = partial(self._fixtures, "play-off", np.arange(len(seating)), winners, seating)
        fitness = self._fitness("play-off", winners, seating, fixtures)
        return self._spec(winners[fitness.argmax()]), float(fitness.max())

    def _spec(self, chromosome: Floats) -> Spec:
        return replace(self._start, values={**self._start.values, "genes": chromosome})

    def _fixtures(self, markets: str, games: Ints, chromosomes: Floats, seating: Ints) -> Fixtures:
        seed = derive(self._settings.seed, markets) % 2**63
        return Fixtures(self._rules, seed, games, list(map(self._spec, chromosomes)), seating)

    def _fitness(
        self, occasion: str, chromosomes: Floats, seating: Ints, fixtures: partial[Fixtures]
    ) -> Floats:
        def play() -> Floats:
            earned = profits(fixtures(), self._workers)
            return np.bincount(seating.ravel(), earned.ravel()) / np.bincount(seating.ravel())

        self.games += len(seating)
        return self._checkpoint.recall(occasion, chromosomes, play)

    def _positions(self, fixtures: partial[Fixtures]) -> Floats:
        return np.sum(list(self._workers.map(count_positions, fixtures().batches())), axis=0)


def draw_seating(entrants: int, rounds: int, rng: np.random.Generator) -> Ints:
    """By game and seat. In each round, everyone has a seat; some have two if that fills the last game."""
    seats = N_SEATS * math.ceil(entrants / N_SEATS)
    return np.vstack(
        [np.resize(rng.permutation(entrants), seats).reshape(-1, N_SEATS) for _ in range(rounds)]
    )
