"""The default preset: CMA-ES (Hansen's `cma`) on common markets, against a field and earlier champions."""

import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from protocol import Rules
from protocol.queries import N_SEATS, Floats
from sim.capacities import BLOCK
from sim.evolve.arena import Fixtures, profits
from sim.evolve.checkpoint import Checkpoint
from sim.evolve.search import Generation, Search
from sim.evolve.settings import DefaultSettings
from sim.evolve.space import Space
from sim.seeds import derive
from sim.workers import Workers
from strategies.spec import Spec

#: Every so many generations, the centre of the population becomes a champion.
REIGN = 10


class CmaSearch(Search):
    """`field` holds seven rivals. The candidate has the first seat."""

    def __init__(
        self,
        settings: DefaultSettings,
        start: Spec,
        field: Sequence[Spec],
        checkpoint: Checkpoint,
        workers: Workers,
    ) -> None:
        self._settings, self._field, self._checkpoint, self._workers = settings, field, checkpoint, workers
        self._rules = Rules.of(**settings.rules)
        self._space = Space(start, self._rules.year, settings.tune)
        self._centres = [np.zeros(len(self._space))]  # the start, then one for each generation

    def generations(self) -> Iterator[list[Generation]]:
        settings, size = self._settings, len(self._space)
        optimiser = _optimiser(self._space, settings)
        for number in range(1, settings.generations + 1):
            asked = optimiser.ask()
            points = np.array(asked)[:, :size]
            games = range((number - 1) * settings.games, number * settings.games)
            start, *fitness = self._fitness("training", games, np.vstack([self._centres[0], points]))
            optimiser.tell(asked, [-profit for profit in fitness])
            self._centres.append(np.array(optimiser.result.xfavorite)[:size])
            diversity = float(points.std(axis=0).mean())
            yield [Generation(1, number, self.games, max(fitness), float(np.mean(fitness)), start, diversity)]

    def leader(self) -> Spec:
        return self._space.spec_at(self._recent(0.1))

    def winner(self) -> tuple[Spec, float]:
        centres = self._centres
        # Noise makes the centre wander about the optimum, so its recent mean is often better than its end.
        finalists = [centres[0], centres[len(centres) // 2], *map(self._recent, (0, 0.1, 0.25, 0.5))]
        points = np.unique(finalists, axis=0)
        fitness = self._fitness("held out", range(self._settings.final_games), points)
        return self._space.spec_at(points[np.argmax(fitness)]), max(fitness)

    def _recent(self, share: float) -> Floats:
        return np.mean(self._centres[-max(1, round(share * len(self._centres))) :], axis=0)

    def _fitness(self, markets: str, games: range, points: Floats) -> list[float]:
        self.games += len(games) * len(points)
        occasion = f"{markets} {games} after {len(self._centres)}"
        return self._checkpoint.recall(occasion, points, partial(self._play, markets, games, points)).tolist()

    def _play(self, markets: str, games: range, points: Floats) -> Floats:
        seed = derive(self._settings.seed, markets) % 2**63
        line_ups = self._line_ups(seed, games)
        rivals = list(dict.fromkeys(spec for line_up in line_ups for spec in line_up))
        index = {spec: number for number, spec in enumerate(rivals, len(points))}
        seating = np.empty((len(points), len(games), N_SEATS), np.int64)
        seating[..., 0] = np.arange(len(points))[:, None]
        seating[..., 1:] = [[index[spec] for spec in line_up] for line_up in line_ups]
        specs = [*map(self._space.spec_at, points), *rivals]
        numbers = np.tile(games, len(points))
        fixtures = Fixtures(self._rules, seed, numbers, specs, seating.reshape(-1, N_SEATS), rotate=True)
        return profits(fixtures, self._workers)[:, 0].reshape(len(points), -1).mean(axis=1)

    def _line_ups(self, seed: int, games: range) -> list[list[Spec]]:
        """Each game's rivals. Some games have only dummies, and in some an earlier champion takes a seat."""
        rng = np.random.default_rng(derive(seed, "rivals", games.start))
        crowned = self._centres[REIGN::REIGN]
        champions: dict[int, Spec] = {}
        dummies, share = [Spec.parse("dummy")] * len(self._field), self._settings.dummies
        line_ups = []
        for game in games:
            # Whole blocks, evenly spaced, so that both fields see every capacity.
            block = game // BLOCK
            line_up = list(dummies if int((block + 1) * share) > int(block * share) else self._field)
            if crowned and rng.random() < self._settings.champions:
                pick = int(rng.integers(len(crowned)))
                if pick not in champions:
                    champions[pick] = self._space.spec_at(crowned[pick])
                line_up[rng.integers(len(line_up))] = champions[pick]
            line_ups.append(line_up)
        return line_ups


def _optimiser(space: Space, settings: DefaultSettings) -> Any:
    with warnings.catch_warnings(action="ignore"):  # it regrets that matplotlib is missing
        import cma

    rng = np.random.default_rng(derive(settings.seed, "cma"))
    # CMA-ES needs two dimensions, so a lone parameter gets an idle companion.
    idle = max(0, 2 - len(space))
    low, high = space.bounds
    options = {
        "popsize": settings.population,
        "bounds": [[*low, *[-1] * idle], [*high, *[1] * idle]],
        # With these four, every draw comes from our generator and none from numpy's global one.
        "randn": lambda *shape: rng.standard_normal(shape),
        "seed": np.nan,
        "CMA_mirrors": 0,
        "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,
        "verbose": -9,
    }
    return cma.CMAEvolutionStrategy(np.zeros(len(space) + idle), settings.step, options)
