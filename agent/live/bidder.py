"""A strategy in a live or replayed game, where it may not get to see every day."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from protocol import BidBundle, DailyReports, GameInfo
from strategies.players import Player, StrategyFault
from strategies.spec import Spec


class Bidder:
    def __init__(self, spec: Spec, game: GameInfo, seed: Any) -> None:
        self._recipe = (spec, game, seed)
        self._player: Player | None = None
        self._last_day = -1
        with suppress(StrategyFault):  # `bid` tries again, and reports it
            self._player = Player(*self._recipe)

    def bid(self, reports: DailyReports) -> BidBundle:
        """Raises StrategyFault. `missed` is set to the days that this instance was not shown."""
        if self._player is None:
            self._player = Player(*self._recipe)
        missed, self._last_day = reports.day - self._last_day - 1, reports.day
        return self._player.bid(reports if missed == reports.missed else replace(reports, missed=missed))
