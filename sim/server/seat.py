"""A seat in a running game, and what the game asks of whoever sits there."""

from dataclasses import replace
from typing import Protocol

import numpy as np

from protocol import BidBundle, DailyReports
from protocol.bundle import MAX_BID
from protocol.hosting import ADDRESSES
from sim.batch import Forfeit
from sim.market import Market
from sim.seeds import strategy_seed


class Seat:
    """An entrant's only way into the market."""

    def __init__(self, market: Market, index: int, seconds_per_day: int, start_time: int) -> None:
        self._market, self._place = market, np.array([index])
        self.index, self.address = index, ADDRESSES[index]
        self.game, self.start_time = market.games[0], start_time
        self.info = replace(market.info(self._place).row(0), seconds_per_day=seconds_per_day)
        self.strategy_seed = strategy_seed(market.seed, self.game, index)

    @property
    def last_day(self) -> bool:
        return self._market.day == self.info.days - 1

    def reports(self) -> DailyReports:
        return self._market.reports(self._place).row(0)

    def standing(self) -> BidBundle:
        return self._market.standing(self._place).row(0)

    def submit(self, bundle: BidBundle) -> None:
        bounded = replace(bundle, bids=np.minimum(bundle.bids, MAX_BID))
        self._market.apply(self._place, bounded)


class Entrant(Protocol):
    name: str
    remote: bool
    forfeit: Forfeit | None

    @property
    def missed_days(self) -> int: ...

    def sit(self, seat: Seat) -> None: ...

    def open_day(self) -> None:
        """Hand over today's reports."""

    def deadline(self) -> float:
        """The reactor time from which the day need not wait for this entrant."""

    def close_day(self) -> None: ...

    def leave(self) -> None:
        """The game is over, and the last reports are ready."""
