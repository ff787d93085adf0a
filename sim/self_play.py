"""Self-play: many games of one line-up."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from protocol import TOTALS, VERSION, Rules, UserError
from protocol.queries import N_SEATS, Floats, Ints
from protocol.storage import refuse_overwrite
from sim.batch import batch_size, play_out, split
from sim.logbook import Logbook, log_path
from sim.market import Market
from sim.seeds import fresh_seed
from sim.workers import Workers
from strategies.spec import Spec, SpecLike

MAX_GAMES = 10**9


@dataclass(frozen=True, eq=False)
class GameResult:
    """One game, by seat. `totals` has a column for each of TOTALS."""

    game: int
    totals: Floats
    capacity: Ints
    manufacturer: Ints
    component: Ints

    @property
    def profit(self) -> Floats:
        return self.totals[:, 0]


@dataclass(frozen=True, eq=False)
class Simulation:
    """Each seat's mean TOTALS, and their standard deviations from game to game."""

    seats: tuple[str, ...]
    games: int
    seed: int
    rules: Rules
    mean: Floats
    sd: Floats

    @property
    def profit(self) -> Floats:
        return self.mean[:, 0]

    def as_json(self) -> dict[str, Any]:
        seats = [
            {
                "strategy": text,
                **dict(zip(TOTALS, mean, strict=True)),
                "sd": dict(zip(TOTALS, sd, strict=True)),
            }
            for text, mean, sd in zip(self.seats, self.mean.tolist(), self.sd.tolist(), strict=True)
        ]
        about = {"seed": self.seed, "rules": self.rules.as_json(), "tacaa_version": VERSION}
        return {"games": self.games, **about, "seats": seats}


def line_up(seats: Sequence[SpecLike]) -> list[Spec]:
    """Eight SPECs: the given ones, then dummies."""
    if isinstance(seats, str):
        seats = [seats]
    if len(seats) > N_SEATS:
        raise UserError(f"a game has {N_SEATS} seats, but {len(seats)} strategies were given")
    return [Spec.parse(spec) for spec in (*seats, *["dummy"] * (N_SEATS - len(seats)))]


def play_games(
    seats: Sequence[SpecLike],
    games: int,
    seed: int,
    rules: Rules | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    log_dir: Path | str | None = None,
    overwrite: bool = False,
) -> Iterator[GameResult]:
    """Yield the results of games 0, 1, 2, ... in order. With `log_dir`, each leaves its log there."""
    specs = line_up(seats)
    if not 1 <= games <= MAX_GAMES:
        raise UserError(f"games is {games}; it must be from 1 to {MAX_GAMES:,}")
    if log_dir is not None:
        if scheduler is not None:
            raise UserError(
                "logs cannot be written from a cluster; drop either the log folder or the scheduler"
            )
        for game in range(games):
            refuse_overwrite(log_path(Path(log_dir), seed, game), overwrite)
    batches = split(range(games), 1 if log_dir else batch_size(specs))
    play = partial(_play_batch, specs, rules or Rules(), seed, Path(log_dir).absolute() if log_dir else None)
    with Workers(workers, scheduler) as pool:
        for numbers, *columns in pool.map(play, batches):
            yield from map(GameResult, numbers, *columns, strict=True)


def simulate(
    seats: Sequence[SpecLike],
    games: int = 100,
    seed: int | None = None,
    rules: Rules | None = None,
    *,
    progress: Callable[[int], object] | None = None,
    **options: Any,
) -> Simulation:
    """Sum up `play_games`, which takes the further options. Empty seats get `dummy`."""
    specs, seed, rules = line_up(seats), fresh_seed() if seed is None else seed, rules or Rules()
    mean, squares = np.zeros((2, N_SEATS, len(TOTALS)))
    # Welford's update, game by game, so that not even rounding depends on the batches.
    for count, result in enumerate(play_games(specs, games, seed, rules, **options), 1):
        step = result.totals - mean
        mean += step / count
        squares += step * (result.totals - mean)
        if progress:
            progress(1)
    sd = np.sqrt(squares / max(games - 1, 1))
    return Simulation(tuple(spec.text for spec in specs), games, seed, rules, mean, sd)


def _play_batch(
    specs: list[Spec], rules: Rules, seed: int, log_dir: Path | None, games: range
) -> tuple[Any, ...]:
    def keep_log(market: Market) -> Callable[[], object]:
        assert log_dir is not None
        book = Logbook(log_path(log_dir, seed, games[0]), market, 0, [spec.text for spec in specs])

        def after_day() -> None:
            book.record()
            if market.over:
                book.close()

        return after_day

    open_market = partial(Market, rules, seed, games)
    market = play_out(open_market, specs, np.arange(N_SEATS), watch=keep_log if log_dir else None).market
    return games, *(
        np.array(market.hidden[name]) for name in ("totals", "capacity", "manufacturer", "component")
    )
