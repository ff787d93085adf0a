"""Running strategies: for one game, or for the rows of a batch. Every bundle that leaves here is checked."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from protocol import BidBundle, BundleError, DailyReports, GameInfo, UserError
from protocol.bundle import require_sense
from protocol.queries import Ints
from strategies.base import Strategy
from strategies.lookup import describe
from strategies.parameters import Vector, parameters_of
from strategies.spec import Spec, SpecLike
from strategies.streams import Streams


class StrategyFault(UserError):
    """A strategy raised or returned nonsense. `__cause__` holds the original exception."""


def _fault(error: BaseException) -> StrategyFault:
    fault = StrategyFault(describe(error))
    fault.__cause__ = error
    return fault


def _build(kind: type[Strategy], game: GameInfo, rng: Any, values: dict[str, Any]) -> Strategy:
    strategy = object.__new__(kind)
    # Set first, so that a plugin's own __init__ cannot lose a parameter by not passing it on.
    vars(strategy).update(values, game=game, rng=rng)
    try:
        kind.__init__(strategy, game, rng, **values)
    except (Exception, SystemExit) as error:
        raise _fault(error) from error
    return strategy


def _answer(strategy: Strategy, reports: DailyReports) -> BidBundle:
    bundle = strategy.bid(reports)
    if not isinstance(bundle, BidBundle):
        raise BundleError(f"bid must return a BidBundle, not {bundle!r:.60}")
    return bundle


#: Frames of this code are running the strategy in their local `strategy`.
CALLS_INTO_STRATEGY = (_build.__code__, _answer.__code__)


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
        self.strategy = _build(strategy, game, Streams(seeds), values)

    def bid(self, reports: DailyReports) -> BidBundle:
        try:
            return _answer(self.strategy, reports).checked(self._games)
        except (Exception, SystemExit) as error:
            raise _fault(error) from error


class Player:
    """Any strategy in one game. `seed` is anything that `numpy.random.default_rng` takes."""

    def __init__(self, spec: SpecLike, game: GameInfo, seed: Any = None) -> None:
        spec = Spec.parse(spec)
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
        self.strategy = _build(spec.strategy, game, np.random.default_rng(seed), values)

    def bid(self, reports: DailyReports) -> BidBundle:
        """A full bundle for tomorrow. Raises StrategyFault."""
        if self._batch is not None:
            return self._batch.bid(reports.as_batch()).row(0)
        try:
            return _answer(self.strategy, reports).checked()
        except (Exception, SystemExit) as error:
            raise _fault(error) from error


class LoopPlayer:
    """A batch played row by row. A row that fails is noted in `faults` and bids nothing from then on."""

    def __init__(self, specs: Sequence[Spec], choice: Ints, game: GameInfo, seeds: Sequence[Any]) -> None:
        self.faults: dict[int, tuple[int, StrategyFault]] = {}  # row: (day, fault)
        self._players: dict[int, Player] = {}
        for row, index in enumerate(choice):
            try:
                self._players[row] = Player(specs[index], game.row(row), seeds[row])
            except StrategyFault as fault:
                self.faults[row] = (0, fault)
        self._tables = tuple(vars(BidBundle(0.0).checked(len(choice))).values())
        self._rows = list(zip(*self._tables, strict=True))

    def bid(self, reports: DailyReports) -> BidBundle:
        for row, player in list(self._players.items()):
            try:
                own = reports.row(row)
                bundle = player.bid(own) if player.strategy.batched else _answer(player.strategy, own)
                bundle.copy_into(*self._rows[row])
            except (Exception, SystemExit) as error:
                self._retire(row, reports.day, error)
        # One look at the values of all rows costs little more than a look at one.
        while True:
            try:
                require_sense(*self._tables)
            except BundleError as error:
                self._retire(error.row, reports.day, error)
            else:
                return BidBundle(*(table.copy() for table in self._tables))

    def _retire(self, row: int, day: int, error: BaseException) -> None:
        self.faults[row] = (day, error if isinstance(error, StrategyFault) else _fault(error))
        del self._players[row]
        BidBundle(0.0).copy_into(*self._rows[row])
