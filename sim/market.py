"""A batch of games as the server keeps them: it takes bundles, trades day by day, and hands out reports."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from protocol import BidBundle, DailyReports, GameInfo, Rules
from protocol.queries import N_QUERIES, N_SEATS, Floats, Ints
from sim.engine.books import Ledger, Orders, play_day
from sim.engine.layout import DAY
from sim.hidden import draw_games, pack_rules

#: Per seat: itself, then its rivals.
_SELF_FIRST = np.array([[seat, *(s for s in range(N_SEATS) if s != seat)] for seat in range(N_SEATS)])

# Freeing one large block raises glibc's threshold for returning memory to the system. Without that, each
# day's reports would be paged in afresh, which takes a quarter of a run.
np.empty(24 << 20, np.uint8)


class Market:
    """A place is `8 * row + seat`, where the row is the game's position in `games`.

    `capacities`, `manufacturers` and `components`, by row and seat, replace the drawn ones.
    """

    def __init__(
        self,
        rules: Rules,
        seed: int,
        games: Sequence[int],
        capacities: ArrayLike | None = None,
        manufacturers: ArrayLike | None = None,
        components: ArrayLike | None = None,
    ) -> None:
        self.rules, self.seed, self.games = rules, seed, [int(game) for game in games]
        #: Today. It is -1 until the first tick, and `rules.days` once the games are over.
        self.day = -1
        #: A GAME record per row: the hidden draws, the users and the totals.
        self.hidden = draw_games(rules, seed, self.games)
        dealt = {"capacity": capacities, "manufacturer": manufacturers, "component": components}
        for name, values in dealt.items():
            if values is not None:
                self.hidden[name] = values
        self.hidden.recent_sales[:, : rules.window] = self.hidden.capacity[:, None] // rules.window
        self._records = self.hidden.view(np.ndarray).view(self.hidden.dtype.base)
        self._settings = pack_rules(rules)
        self._scratch = np.zeros(1, DAY)
        places = N_SEATS * len(self.games)
        self._standing, self._in_force = (Orders(**vars(BidBundle(0.0).checked(places))) for _ in range(2))
        blank = DailyReports.empty(0)
        rows = {name: getattr(blank, name).reshape(-1, N_QUERIES)[:1] for name in Ledger._fields}
        self._ledger = Ledger(**{name: row.repeat(places, axis=0) for name, row in rows.items()})
        for date in range(-rules.warm_up_days, 0):
            self._play(date)

    @property
    def over(self) -> bool:
        return self.day >= self.rules.days

    @property
    def totals(self) -> Floats:
        """By row, seat and TOTALS key, up to the end of yesterday."""
        return self._records["totals"]

    @property
    def users(self) -> Ints:
        """By row, product and state: the users as they search today."""
        return self._records["users"]

    def tick(self) -> None:
        """Open the next day, on which the standing bundles hold.

        A day is traded only when the next one opens: nobody may see its results before then.
        """
        if self.day >= 0:
            self._play(self.day)
        for in_force, standing in zip(self._in_force, self._standing, strict=True):
            np.copyto(in_force, standing)
        self.day += 1

    def info(self, places: Ints) -> GameInfo:
        """The facts that these places are told at the start, as a batch."""
        rows, seats = np.divmod(np.asarray(places)[:, None], N_SEATS)
        hidden = self._records
        return GameInfo.under(
            self.rules,
            capacity=hidden["capacity"][rows, seats],
            manufacturer=hidden["manufacturer"][rows, seats],
            component=hidden["component"][rows, seats],
            squashing=hidden["squashing"][rows],
            promoted_slots=hidden["promoted_slots"][rows],
        )

    def reports(self, places: Ints) -> DailyReports:
        """The reports that these places get today, on yesterday, as a batch of copies."""
        rows, seats = np.divmod(places, N_SEATS)
        everyone = N_SEATS * rows[:, None] + _SELF_FIRST[seats]
        ledger: dict[str, Any] = self._ledger._asdict()
        fields = {
            name: table.take(everyone if name in ("positions", "ads") else places, axis=0)
            for name, table in ledger.items()
        }
        return DailyReports(day=self.day, balance=self.totals[rows, seats, :1], **fields)

    def apply(self, places: Ints, bundle: BidBundle) -> None:
        """Replace these places' standing bundles, from tomorrow on."""
        for name, table in zip(Orders._fields, self._standing, strict=True):
            table[places] = getattr(bundle, name)

    def standing(self, places: Ints) -> BidBundle:
        """The bundles that will hold tomorrow, unless they are replaced today."""
        return BidBundle(*(table[places] for table in self._standing))

    def in_force(self, places: Ints) -> BidBundle:
        """The bundles that hold today."""
        return BidBundle(*(table[places] for table in self._in_force))

    def _play(self, date: int) -> None:
        raw = self._scratch.view(np.uint8)
        play_day(self._records, self._settings, date, self._in_force, self._ledger, self._scratch, raw)
