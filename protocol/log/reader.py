"""Reads a game log day by day, holding one day at a time."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from protocol.bundle import BidBundle
from protocol.errors import UserError
from protocol.log.header import read_header
from protocol.log.hidden import users_from_node
from protocol.log.stream import read_records
from protocol.queries import Ints
from protocol.reports import DailyReports
from protocol.wire.bids import BidUpdate, opening_bids
from protocol.wire.contents import BankStatus, SimulationStatus
from protocol.wire.daily import daily_reports
from protocol.wire.entries import QueryReport, SalesReport
from protocol.wire.errors import Garbled, Truncated, WireError
from protocol.wire.nodes import Node

_REPORTS: dict[str, Any] = {kind.NODE: kind for kind in (BankStatus, SalesReport, QueryReport)}


@dataclass(frozen=True, eq=False)
class LoggedDay:
    """One day's trading, by seat. Its reports were delivered the day after, so their `day` is one more."""

    day: int
    bundles: tuple[BidBundle, ...]  # in force, however long ago each part was sent
    reports: tuple[DailyReports, ...]  # rivals' rows are in seat order
    users: Ints | None  # by product and state, as they searched


class GameLog:
    """An official `.slg` or `.slg.gz` file, or one of tacaa's. Each iteration reads it afresh.

    A log that was cut short yields its whole days, and then `cut_short` is true.
    """

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        with self._records() as records:
            header = read_header(records)
        self.game, self.year, self.seed = header.game, header.year, header.seed
        self.advertisers, self.hidden = header.advertisers, header.hidden
        self.days = self.advertisers[0].game.days  # as scheduled
        self.cut_short = False

    def __iter__(self) -> Iterator[LoggedDay]:
        with self._records() as records:
            whole = 0
            try:
                for day in self._days(records):
                    whole += 1
                    yield day
            except Truncated:
                self.cut_short = True
            self.cut_short |= whole < self.days

    @contextmanager
    def _records(self) -> Iterator[Iterator[Node]]:
        try:
            with closing(read_records(self.path)) as records:
                yield records
        except Truncated:
            raise UserError(f"{self.path} is empty, or was cut short before the game's first day") from None
        except WireError as error:
            raise UserError(f"{self.path} is damaged, or is no game log: {error}") from None
        except OSError as error:
            raise UserError(f"cannot read the log {self.path}: {error.strerror}") from None

    def _days(self, records: Iterator[Node]) -> Iterator[LoggedDay]:
        # Reports and bundles are logged twice. The messages are read, since every release has them.
        standing = {advertiser.index: opening_bids() for advertiser in self.advertisers}
        delivered: dict[int, dict[str, Any]] = {index: {} for index in standing}
        # A slow server starts a day before the last one's status is out, so several days can be open.
        bundles: dict[int, tuple[BidBundle, ...]] = {}
        users: dict[int, Ints] = {}
        today = reported = -1
        for record in records:
            content = record.children[0] if record.children else record
            if record.name == "nextTimeUnit":
                today += 1
                if record.get("unit", int) != today or today > self.days + 1:
                    raise Garbled(f"day {today} is out of sequence")
                bundles[today] = tuple(standing.values())
            elif record.name == "objectUpdated" and content.name == "UserPopulationState":
                users[today] = users_from_node(content)
            elif record.name == "message" and content.name == BidUpdate.NODE:
                if (sender := record.get("sender", int)) in standing:
                    standing[sender] = BidUpdate.from_node(content).applied_to(standing[sender])
            elif record.name == "message" and content.name in _REPORTS:
                if (receiver := record.get("receiver", int)) in delivered:
                    delivered[receiver][content.name] = _REPORTS[content.name].from_node(content)
            elif record.name == "messageToRole" and content.name == SimulationStatus.NODE:
                reported += 1
                if SimulationStatus.from_node(content).day != reported or reported > today + 1:
                    raise Garbled(f"the status of day {reported} is out of sequence")
                reports = tuple(
                    self._reports(reported, seat, got) for seat, got in enumerate(delivered.values())
                )
                if (day := reported - 1) >= 0:
                    yield LoggedDay(day, bundles.pop(day), reports, users.pop(day, None))

    def _reports(self, day: int, seat: int, delivered: dict[str, Any]) -> DailyReports:
        rows = [advertiser.address for advertiser in self.advertisers]
        rows.insert(0, rows.pop(seat))
        if len(delivered) < len(_REPORTS):
            raise Garbled(f"a report to {rows[0]!r:.40} is missing on day {day}")
        bank, sales, queries = map(delivered.pop, _REPORTS)
        return daily_reports(day, bank, sales, queries, rows)
