"""What a results folder keeps of finished games."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from protocol.queries import N_QUERIES, N_SEATS, Floats, Ints
from sim.batch import Forfeit
from sim.market import Market
from strategies.valuation import Match, specialty_match

#: What is summed by entrant, query and specialty match.
BY_QUERY = ("clicks", "cost", "conversions", "revenue")
QUERY_SHAPE = (N_QUERIES, len(Match), len(BY_QUERY))
#: Absurd bids can overflow the books. Sums and squares of this much cannot.
_LARGEST = 1e50


@dataclass(frozen=True, eq=False)
class Outcome:
    """Some whole games."""

    games: int
    #: Columns of the seats table, with an element per ranked seat. `totals` has a column for each of TOTALS.
    seats: dict[str, Any]
    #: By entrant, then QUERY_SHAPE, in whole hundredths: their sums do not depend on how games are batched.
    queries: Floats
    #: Rows of the forfeits table: game, seat, name, day and cause.
    forfeits: list[tuple[int, int, str, int, str]]


class Tally:
    """Sums a market's results by query. Call it after every tick."""

    def __init__(self, market: Market) -> None:
        self.market = market
        self._places = np.arange(N_SEATS * len(market.games))
        self._sums = np.zeros((len(BY_QUERY), len(self._places), N_QUERIES))

    def __call__(self) -> None:
        reports = self.market.reports(self._places)
        for sums, name in zip(self._sums, BY_QUERY, strict=True):
            sums += getattr(reports, name)

    def outcome(
        self, seating: ArrayLike, names: Sequence[str], ranked: int, forfeits: Sequence[Forfeit]
    ) -> Outcome:
        """`seating[row, seat]` is an index into `names`, of which the first `ranked` are entrants."""
        games = self.market.games
        seated = np.broadcast_to(seating, (len(games), N_SEATS)).ravel()
        places = np.flatnonzero(seated < ranked)
        failed = [N_SEATS * games.index(forfeit.game) + forfeit.seat for forfeit in forfeits]
        return Outcome(
            len(games),
            self._seats(places, seated[places], failed),
            self._queries(places, seated[places], ranked),
            sorted(
                (forfeit.game, forfeit.seat, names[seated[place]], forfeit.day, forfeit.cause)
                for forfeit, place in zip(forfeits, failed, strict=True)
            ),
        )

    def _seats(self, places: Ints, entrants: Ints, forfeited: list[int]) -> dict[str, Any]:
        rows, seats = np.divmod(places, N_SEATS)
        hidden = self.market.hidden
        manufacturers = hidden["manufacturer"][rows]
        own = hidden["manufacturer"][rows, seats]
        return {
            "game": np.array(self.market.games)[rows],
            "seat": seats,
            "entrant": entrants,
            "capacity": hidden["capacity"][rows, seats],
            "manufacturer": own,
            "component": hidden["component"][rows, seats],
            "rivals": (manufacturers == own[:, None]).sum(axis=1) - 1,
            "totals": self.market.totals[rows, seats].clip(-_LARGEST, _LARGEST),
            "forfeited": np.isin(places, forfeited),
            "missed_days": np.zeros(len(places), np.int64),  # only a server has a clock to miss
        }

    def _queries(self, places: Ints, entrants: Ints, count: int) -> Floats:
        match = specialty_match(self.market.info(places))
        cells = ((entrants[:, None] * N_QUERIES + np.arange(N_QUERIES)) * len(Match) + match).ravel()
        hundredths = np.rint(100 * self._sums[:, places].clip(max=_LARGEST))
        sums = [np.bincount(cells, values.ravel(), count * N_QUERIES * len(Match)) for values in hundredths]
        return np.stack(sums, axis=1, dtype=float).reshape(count, *QUERY_SHAPE)
