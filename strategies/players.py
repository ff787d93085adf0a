"""Running strategies: for one game, or for the rows of a batch. Every bundle that leaves here is checked."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from protocol import BidBundle, BundleError, DailyReports, GameInfo, UserError
from protocol.queries import N_QUERIES, Ints
from strategies.lookup import describe
from strategies.parameters import Vector, parameters_of
from strategies.spec import Spec
from strategies.streams import Streams


class StrategyFault(UserError):
    """A strategy raised or returned nonsense. `__cause__` holds the original exception."""


def _fault(error: BaseException) -> StrategyFault:
    return StrategyFault(describe(error))


def _checked(bundle: object, games: int | None) -> BidBundle:
    if not isinstance(bundle, BidBundle):
        raise BundleError(f"bid must return a BidBundle, not {bundle!r:.60}")
    return bundle.checked(games)


def batch_key(spec: Spec, year: int) -> tuple[object, ...]:
    """SPECs with equal keys can share a batch: they differ in numeric parameters at most."""
    values = spec.resolved(year)
    declared = parameters_of(spec.strategy).values()
    return (spec.strategy, *(repr(values[parameter.name]) for parameter in declared if not parameter.per_row))


class BatchPlayer:
    """One instance of a batched strategy, whose row i plays `specs[choice[i]]`."""

    def __init__(self, specs: Sequence[Spec], choice: Ints, game: GameInfo, seeds: Sequence[Any]) -> None:
        self._games = len(choice)
        year = game.year
        resolved = [spec.resolved(year) for spec in specs]
        strategy = specs[0].strategy
        values: dict[str, Any] = {}
        for name, parameter in parameters_of(strategy).items():
            if parameter.per_row:
                table = np.array(
                    [row[name] for row in resolved], np.int64 if parameter.type is int else float
                )
                values[parameter.attribute] = table.reshape(len(specs), -1)[choice]
            else:
                values[parameter.attribute] = deepcopy(resolved[0][name])
        try:
            self.strategy = strategy(game, Streams(seeds), **values)
        except (Exception, SystemExit) as error:
            raise _fault(error) from error

    def bid(self, reports: DailyReports) -> BidBundle:
        try:
            return _checked(self.strategy.bid(reports), self._games)
        except (Exception, SystemExit) as error:
            raise _fault(error) from error


class Player:
    """Any strategy in one game. `seed` is anything that `numpy.random.default_rng` takes."""

    def __init__(self, spec: Spec, game: GameInfo, seed: Any = None) -> None:
        self._batch: BatchPlayer | None = None
        if spec.strategy.batched:
            self._batch = BatchPlayer([spec], np.zeros(1, np.int64), game.as_batch(), [seed])
            self.strategy = self._batch.strategy
            return
        resolved = spec.resolved(game.year)
        values = {
            parameter.attribute: np.array(resolved[name], float)
            if parameter.type == Vector
            else deepcopy(resolved[name])
            for name, parameter in parameters_of(spec.strategy).items()
        }
        try:
            self.strategy = spec.strategy(game, np.random.default_rng(seed), **values)
        except (Exception, SystemExit) as error:
            raise _fault(error) from error

    def bid(self, reports: DailyReports) -> BidBundle:
        """A full bundle for tomorrow. Raises StrategyFault."""
        if self._batch is not None:
            return self._batch.bid(reports.as_batch()).row(0)
        try:
            return _checked(self.strategy.bid(reports), None)
        except (Exception, SystemExit) as error:
            raise _fault(error) from error


class LoopPlayer:
    """A batch played row by row. A row that fails is noted in `faults` and bids nothing from then on."""

    def __init__(self, specs: Sequence[Spec], choice: Ints, game: GameInfo, seeds: Sequence[Any]) -> None:
        self.faults: dict[int, tuple[int, StrategyFault]] = {}  # row: (day, fault)
        self._games = len(choice)
        self._players: dict[int, Player] = {}
        for row, index in enumerate(choice):
            try:
                self._players[row] = Player(specs[index], game.row(row), seeds[row])
            except StrategyFault as fault:
                self.faults[row] = (0, fault)

    def bid(self, reports: DailyReports) -> BidBundle:
        shape = (self._games, N_QUERIES)
        batch = BidBundle(
            np.zeros(shape), np.zeros(shape, np.int64), np.zeros(shape), np.zeros((shape[0], 1))
        )
        for row, player in list(self._players.items()):
            try:
                bundle = player.bid(reports.row(row))
            except StrategyFault as fault:
                self.faults[row] = (reports.day, fault)
                del self._players[row]
                continue
            batch.bids[row] = bundle.bids
            batch.ads[row] = bundle.ads
            batch.query_limits[row] = bundle.query_limits
            batch.campaign_limit[row] = bundle.campaign_limit
        return batch
