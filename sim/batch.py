"""Strategies seated at a market, and played day by day."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from protocol import UserError
from protocol.queries import N_SEATS, Ints
from sim.market import Market
from sim.seeds import strategy_seed
from sim.watchdog import watchdog
from strategies.players import BatchPlayer, LoopPlayer, StrategyFault, batch_key
from strategies.spec import Spec

OUTSIDE = -1  # in a seating: the caller bids for this seat


@dataclass(frozen=True, order=True)
class Forfeit:
    """A strategy raised or returned nonsense, and bid nothing for the rest of that game."""

    game: int
    day: int
    seat: int
    cause: str


class BatchFault(StrategyFault):
    """The instance that the SPECs with the indexes `members` share has failed, in an unknown game."""

    members: Sequence[int]

    @classmethod
    def of(cls, members: Sequence[int], fault: StrategyFault) -> BatchFault:
        error = cls(*fault.args)
        error.members = members
        return error


class Batch:
    """`seating[row, seat]` is an index into `specs`, or OUTSIDE. One row of eight serves all games.

    Seats whose SPECs differ in numeric parameters at most share one instance of a batched strategy. When
    such an instance fails, nothing says in which game: it raises BatchFault, and a Batch in which those
    SPECs are `isolated`, with an instance per seat, finds out. Other failures are listed in `forfeits`.
    """

    def __init__(
        self, market: Market, specs: Sequence[Spec], seating: ArrayLike, isolated: Container[int] = ()
    ) -> None:
        self.market = market
        seated = np.broadcast_to(seating, (len(market.games), N_SEATS)).ravel()
        groups: dict[tuple[object, ...], list[int]] = {}
        year = market.info(np.zeros(1, np.int64)).year
        for index in np.unique(seated[seated != OUTSIDE]):
            groups.setdefault(batch_key(specs[index], year), []).append(index)
        self.players: list[tuple[Ints, BatchPlayer | LoopPlayer]] = []
        self._members = list(groups.values())
        for members in self._members:
            places = np.flatnonzero(np.isin(seated, members))
            seeds = [
                strategy_seed(market.seed, market.games[p // N_SEATS], p % N_SEATS) for p in places.tolist()
            ]
            shared = specs[members[0]].strategy.batched and members[0] not in isolated
            kind = BatchPlayer if shared else LoopPlayer
            choice = np.searchsorted(members, seated[places])
            try:
                player = kind([specs[m] for m in members], choice, market.info(places), seeds)
            except StrategyFault as fault:
                raise BatchFault.of(members, fault) from fault.__cause__
            self.players.append((places, player))

    def step(self) -> None:
        """Open the next day and, unless the games are over, take every strategy's answer."""
        self.market.tick()
        if not self.market.over:
            for members, (places, player) in zip(self._members, self.players, strict=True):
                try:
                    self.market.apply(places, player.bid(self.market.reports(places)))
                except StrategyFault as fault:
                    raise BatchFault.of(members, fault) from fault.__cause__

    @property
    def forfeits(self) -> list[Forfeit]:
        return sorted(
            Forfeit(self.market.games[places[row] // N_SEATS], day, int(places[row] % N_SEATS), str(fault))
            for places, player in self.players
            if isinstance(player, LoopPlayer)
            for row, (day, fault) in player.faults.items()
        )


def batch_size(specs: Sequence[Spec]) -> int:
    """Games per batch: enough to spread Python's cost per call, yet few enough to stay in the cache."""
    return 128 if all(spec.strategy.batched for spec in specs) else 32


def split(games: range, size: int) -> Iterator[range]:
    return (games[first : first + size] for first in range(0, len(games), size))


def play_out(
    open_market: Callable[[], Market],
    specs: Sequence[Spec],
    seating: ArrayLike,
    forfeit: bool = False,
    watch: Callable[[Market], Callable[[], object]] | None = None,
) -> Batch:
    """Play a batch to its end. A failing strategy stops the run, or with `forfeit` loses just that game.

    With `forfeit`, hanging counts as failing.
    `watch` is given each market that is opened, and returns a function to call after each of its days.
    """

    def attempt() -> Batch:
        batch = Batch(open_market(), specs, seating, isolated)
        after_day = watch(batch.market) if watch else None
        while not batch.market.over:
            batch.step()
            if not forfeit and (failed := batch.forfeits):
                raise _stopped(batch.market, specs, seating, failed[0])
            if after_day:
                after_day()
        return batch

    isolated: dict[int, BatchFault] = {}
    with watchdog() if forfeit else nullcontext():
        while True:
            try:
                batch = attempt()
                break
            except BatchFault as fault:
                isolated |= dict.fromkeys(fault.members, fault)
    if isolated and not forfeit:
        index, first = next(iter(isolated.items()))
        raise UserError(f"{specs[index].text} fails in a batch but not game by game: {first}") from first
    return batch


def _stopped(market: Market, specs: Sequence[Spec], seating: ArrayLike, first: Forfeit) -> UserError:
    seated = np.broadcast_to(seating, (len(market.games), N_SEATS))
    spec = specs[seated[market.games.index(first.game), first.seat]]
    return UserError(
        f"seat {first.seat + 1} ({spec.text}) failed on day {first.day} of game {first.game} "
        f"with seed {market.seed}: {first.cause}"
    )
