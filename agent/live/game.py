"""One live game: each day gets the strategy's bundle if that comes in time, and the fallback if not."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from agent.live.fallback import fallback
from agent.live.journal import Journal
from agent.live.strategy_process import Answer, StrategyProcess
from protocol import BidBundle
from protocol.recording import RecordedDay, Recording
from protocol.wire.contents import BankStatus, Content, SimulationStatus
from protocol.wire.daily import daily_reports
from protocol.wire.entries import QueryReport, SalesReport

#: The strategy gets this share of what is left of the day, and at least the second share of a whole one.
THINKING_SHARE, LEAST_SHARE = 0.8, 0.1


class LiveGame:
    """It outlives connections. `send` takes a bundle and says whether it went out.

    The last of `recording.days` is open while `_deadline` is set, and is then settled exactly once.
    """

    def __init__(
        self,
        reactor: Any,
        recording: Recording,
        address: str,
        strategy: StrategyProcess,
        journal: Journal,
        send: Callable[[BidBundle], bool],
    ) -> None:
        self.recording = recording
        self._reactor, self._strategy, self._journal, self._send = reactor, strategy, journal, send
        self._days = recording.days
        self._rows = [address]
        self._reports: dict[type, Any] = {}
        self._last_good: BidBundle | None = None
        self._thinking_about: int | None = None
        self._deadline: Any = None
        self._pongs: list[Callable[[], None]] = []
        #: Whether the strategy is still at work on a day whose time ran out.
        self.overdue = False
        strategy.begin(recording.info, recording.strategy_seed)

    @property
    def ends(self) -> float:
        """The nominal end, in the server's seconds."""
        info = self.recording.info
        return self.recording.start_time / 1000 + info.days * info.seconds_per_day

    def take(self, report: Content) -> None:
        self._reports[type(report)] = report

    def forget_reports(self) -> None:
        """Reports carry no day number, so those without their status must not pass for a later day's."""
        self._reports = {}

    def open_day(self, status: SimulationStatus, server_time: float) -> None:
        bank, sales, queries = (self._reports.get(kind) for kind in (BankStatus, SalesReport, QueryReport))
        self.forget_reports()
        previous = self._days[-1].reports.day if self._days else -1
        if status.day <= previous or status.day > self.recording.info.days:
            # A server may repeat the day after a reconnection, and then waits for its bundle.
            if self._days and status.day == previous and self._days[-1].bundle is not None:
                self._send(self._days[-1].bundle)
            return
        if self._deadline is not None:
            self._overtaken()
        if bank is None or sales is None or queries is None:
            if not status.ended:
                self.send_fallback()
            return
        reports = daily_reports(status.day, bank, sales, queries, self._rows, status.day - previous - 1)
        self._days.append(RecordedDay(reports))
        if status.ended:
            self._journal.add(self._days[-1])
            return
        seconds = self._thinking_time(status, server_time)
        self._deadline = self._reactor.callLater(seconds, self._time_up, seconds)
        self._ask()

    def after_bundle(self, pong: Callable[[], None]) -> None:
        """As with the Java client, a pong follows the day's bundle, and so lets a server end the day."""
        if self._deadline is None:
            pong()
        else:
            self._pongs.append(pong)

    def send_fallback(self) -> bool:
        return self._send(fallback(self._last_good, self._days))

    def close(self) -> None:
        if self._deadline is not None:
            self._settle(None, "play ended first")
        self._journal.close()

    def _thinking_time(self, status: SimulationStatus, server_time: float) -> float:
        day = self.recording.info.seconds_per_day
        by_clock = server_time - self.recording.start_time / 1000 - status.day * day
        # A figure outside the day comes from a server that does not keep the nominal clock.
        gone = max((late for late in (by_clock, status.late_ms / 1000) if 0 <= late < day), default=0.0)
        return max(THINKING_SHARE * (day - gone), LEAST_SHARE * day)

    def _ask(self) -> None:
        if self._thinking_about is None and self._deadline is not None:
            today = self._days[-1] = replace(self._days[-1], asked=True)
            self._thinking_about = today.reports.day
            self._strategy.bid(today.reports).addCallback(self._answered)

    def _answered(self, answer: Answer) -> None:
        day, self._thinking_about, self.overdue = self._thinking_about, None, False
        if self._deadline is None or day != self._days[-1].reports.day:
            self._journal.late(day, answer)
            self._ask()
        elif isinstance(answer, BidBundle):
            self._last_good = answer
            self._settle(answer, None)
        else:
            self._settle(fallback(self._last_good, self._days), answer)

    def _time_up(self, seconds: float) -> None:
        self.overdue = True
        cause = f"it overran the day: no answer in {seconds:.1f} s"
        if not self._days[-1].asked:
            cause = f"it overran the day: still busy with day {self._thinking_about}"
        self._settle(fallback(self._last_good, self._days), cause)

    def _overtaken(self) -> None:
        # A server that ends the day on our bundle would stay a day ahead if each such day got the fallback.
        twice = len(self._days) > 1 and self._days[-2].bundle is None
        self._settle(fallback(self._last_good, self._days) if twice else None, "the next day came first")

    def _settle(self, bundle: BidBundle | None, fault: str | None) -> None:
        sent = bundle is not None and self._send(bundle)
        while self._pongs:
            self._pongs.pop()()
        if self._deadline.active():
            self._deadline.cancel()
        self._deadline = None
        self._days[-1] = replace(self._days[-1], bundle=bundle if sent else None, fault=fault)
        self._journal.add(self._days[-1])
