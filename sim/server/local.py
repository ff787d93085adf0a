"""A strategy in one game. It thinks in a thread of its own, so the reactor never waits for it."""

from collections import deque
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread

from protocol import BidBundle, DailyReports, UserError
from sim.batch import Forfeit
from sim.server.alarm import Alarm
from sim.server.seat import Seat
from sim.watchdog import break_into
from strategies.players import Player
from strategies.spec import Spec

LEAST_OVERRUN = 10.0  # however short the days are, an answer may be this late before the game is forfeit


class LocalEntrant:
    """A day waits `timeout` for it. If it raises, returns nonsense or hangs, it bids nothing from then on."""

    remote = False

    def __init__(self, spec: Spec, alarm: Alarm, timeout: float, note: Callable[[str], object]) -> None:
        self.name, self._spec = spec.text, spec
        self._alarm, self._timeout, self._note = alarm, timeout, note
        self.forfeit: Forfeit | None = None
        self.missed_days = 0
        self._inbox: SimpleQueue[DailyReports | None] = SimpleQueue()
        self._unanswered: deque[tuple[int, float]] = deque()  # each day, and when it opened
        self._thread = Thread(target=self._think, name=f"seat {self.name}", daemon=True)
        self._playing, self._raised = True, False

    def sit(self, seat: Seat) -> None:
        self._seat = seat
        self._thread.start()

    def open_day(self) -> None:
        if self._playing:
            reports = self._seat.reports()
            self._unanswered.append((reports.day, self._alarm.now()))
            self._inbox.put(reports)

    def deadline(self) -> float:
        return self._unanswered[-1][1] + self._timeout if self._unanswered else 0.0

    def close_day(self) -> None:
        limit = max(self._timeout, LEAST_OVERRUN)
        if self._unanswered and self._unanswered[0][1] + limit <= self._alarm.now():
            self._fail(f"no answer within {limit:g} s")
        self.missed_days += bool(self._unanswered or self.forfeit) and not self._seat.last_day

    def leave(self) -> None:
        if self._playing and self._unanswered and not self._raised:
            # Left alone, a strategy in an endless loop would slow every later game.
            break_into(self._thread.ident or 0)
        self._playing = False
        self._unanswered.clear()
        self._inbox.put(None)

    def _think(self) -> None:
        reply = self._alarm.reactor.callFromThread
        try:
            player = Player(self._spec, self._seat.info, self._seat.strategy_seed)
            while self._playing and (reports := self._inbox.get()) is not None:
                reply(self._answer, player.bid(reports))
        except UserError as fault:
            self._raised = True
            reply(self._fail, str(fault))

    def _answer(self, bundle: BidBundle) -> None:
        if self._playing:
            self._unanswered.popleft()
            self._seat.submit(bundle)
            self._alarm.wake()

    def _fail(self, cause: str) -> None:
        if self._playing:
            day = self._unanswered[0][0] if self._unanswered else 0
            self.forfeit = Forfeit(self._seat.game, day, self._seat.index, cause)
            self._note(f"{self.name} forfeits game {self._seat.game} on day {day}: {cause}")
            self._seat.submit(BidBundle(0.0).checked())
            self.leave()
            self._alarm.wake()
