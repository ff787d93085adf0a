"""A remote agent, across its connections and games."""

from collections.abc import Iterable

from protocol.hosting import seat_reports
from protocol.wire.bids import BidUpdate
from protocol.wire.contents import (
    ADMIN,
    COORDINATOR,
    PUBLISHER,
    Content,
    Ping,
    PublisherInfo,
    SimulationStatus,
)
from protocol.wire.messages import Message
from protocol.wire.setup import setup_contents
from sim.batch import Forfeit
from sim.server.alarm import Alarm
from sim.server.connection import Connection
from sim.server.pace import Pace
from sim.server.seat import Seat


class RemoteEntrant:
    """As on the official server, its bids stand while it is away."""

    remote = True
    forfeit: Forfeit | None = None

    def __init__(self, name: str, alarm: Alarm, timeout: float) -> None:
        self.name, self._alarm = name, alarm
        self.connection: Connection | None = None
        self.seat: Seat | None = None
        self.ready = False  # it has asked for a game since its last one
        self.resigned = False  # it said that it quits, so it is not expected back
        self._pace = Pace(timeout)
        self._awaited = False

    @property
    def missed_days(self) -> int:
        return self._pace.missed_days

    def connect(self, connection: Connection) -> None:
        self.connection, self.resigned = connection, False
        self._pace.connect()
        # Agents bid on a status, and today's went to the old connection.
        self._awaited = False
        self._send_setup()
        self._alarm.wake()

    def disconnect(self) -> None:
        self.connection, self.ready = None, False
        self._alarm.wake()

    def receive(self, message: Message) -> None:
        """Only a bundle under its own address counts: nothing else can reach the market."""
        sender, receiver, content = message
        if isinstance(content, Ping):
            self._pace.pong()
        elif (
            isinstance(content, BidUpdate)
            and self.seat
            and (sender, receiver) == (self.seat.address, PUBLISHER)
        ):
            self.seat.submit(content.applied_to(self.seat.standing()))
            self._pace.bid(self._alarm.now())
        self._alarm.wake()

    def sit(self, seat: Seat) -> None:
        self.seat, self.ready = seat, False
        self._pace.start_game()
        self._send_setup()

    def open_day(self) -> None:
        self._awaited = True
        self._pace.open_day(self._alarm.now())
        self._send_reports(Message(ADMIN, self.name, Ping(Ping.PING)))

    def deadline(self) -> float:
        if self.seat is None or self.resigned or not self._awaited:
            return 0.0
        return self._pace.deadline(self.connection is not None, self.seat.last_day)

    def close_day(self) -> None:
        self._pace.close_day(self.seat is not None and self.seat.last_day)

    def leave(self) -> None:
        self._send_reports()
        self.seat = None

    def _send_setup(self) -> None:
        if seat := self.seat:
            self._send(seat, setup_contents(seat.info, seat.game, seat.start_time, seat.address))

    def _send_reports(self, *after: Message) -> None:
        if (seat := self.seat) and self.connection:
            reports = seat.reports()
            status = SimulationStatus(reports.day, 0, ended=reports.day == seat.info.days)
            self._send(seat, [*seat_reports(reports, seat.index), status], *after)

    def _send(self, seat: Seat, contents: Iterable[Content], *after: Message) -> None:
        if self.connection:
            messages = (
                Message(
                    PUBLISHER if isinstance(content, PublisherInfo) else COORDINATOR, seat.address, content
                )
                for content in contents
            )
            self.connection.renew_allowance()
            self.connection.send(*messages, *after)
