"""Who is connected, who is logged in, and who has asked to play."""

from collections.abc import Callable

from twisted.internet.protocol import Factory

from protocol.wire.contents import ADMIN, Alert
from protocol.wire.messages import Message
from sim.server.accounts import Accounts, OpenAccounts
from sim.server.alarm import Alarm
from sim.server.remote import RemoteEntrant
from sim.server.session import Session

MAX_CONNECTIONS = 400
MAX_COMPLAINTS = 200


class Lobby(Factory):
    noisy = False

    def __init__(
        self, alarm: Alarm, accounts: Accounts | OpenAccounts, timeout: float, note: Callable[[str], object]
    ) -> None:
        self.alarm, self._accounts, self._timeout, self._note = alarm, accounts, timeout, note
        self.sessions: dict[Session, None] = {}  # oldest first, until their sockets are closed
        self.entrants: dict[str, RemoteEntrant] = {}  # in order of asking
        self.roster: list[RemoteEntrant] = []  # those who have a place in the series
        self.next_game = 0
        self._logged_in: dict[str, Session] = {}
        self._complaints = 0

    def buildProtocol(self, addr: object) -> Session:
        return Session(self)

    def opened(self, session: Session) -> None:
        """When the server is full, the oldest stranger makes room, so idlers cannot lock an agent out."""
        self.sessions[session] = None
        if len(self.sessions) > MAX_CONNECTIONS:
            playing = {entrant.connection for entrant in self.roster}
            others = [each for each in self.sessions if each.open and each not in playing]
            oldest = min(others, key=lambda each: each is session or each.name is not None)
            oldest.drop(f"there are over {MAX_CONNECTIONS} connections")

    def check(self, session: Session, name: str, password: str, done: Callable[[str | None], None]) -> None:
        """Call `done` with the reason for refusing this login, or with None."""

        def verify() -> None:
            if session.open:
                self.alarm.reactor.callFromThread(done, self._accounts.refusal(name, password))

        # A password hash is slow on purpose, so it must not run on the reactor.
        self.alarm.reactor.callInThread(verify)

    def log_in(self, session: Session, name: str) -> bool:
        """The newer connection takes over. Says whether the agent already has a place."""
        if older := self._logged_in.get(name):
            older.send(
                Message(ADMIN, name, Alert(Alert.DISPLACED, "Another connection has logged in as you."))
            )
            older.close()
        self._logged_in[name] = session
        if entrant := self.entrants.get(name):
            entrant.connect(session)
            self.complain(f"{name} is back.")
        return entrant is not None

    def join(self, session: Session, name: str) -> RemoteEntrant:
        if name not in self.entrants:
            self.entrants[name] = RemoteEntrant(name, self.alarm, self._timeout)
            self.entrants[name].connect(session)
            self.complain(f"{name} has joined." + (" It waits for a free place." if self.roster else ""))
        entrant = self.entrants[name]
        entrant.ready = entrant.seat is None
        self.alarm.wake()
        return entrant

    def resign(self, session: Session) -> None:
        if entrant := self.entrants.get(session.name or ""):
            entrant.resigned = True
        session.close()

    def closed(self, session: Session, offence: str | None) -> None:
        if offence:
            self.complain(f"Dropped {session.name or session.transport.getPeer().host}: {offence}")
        if session.name is None:
            return
        del self._logged_in[session.name]
        if entrant := self.entrants.get(session.name):
            if entrant.seat and not offence:
                self.complain(f"{entrant.name} left during game {entrant.seat.game}; its bids stand.")
            entrant.disconnect()
            if entrant not in self.roster:
                del self.entrants[session.name]

    def lost(self, session: Session) -> None:
        del self.sessions[session]
        self.alarm.wake()

    def complain(self, message: str) -> None:
        """Note what a client did. Clients must not be able to flood the console."""
        self._complaints += 1
        if self._complaints <= MAX_COMPLAINTS:
            self._note(message)
        if self._complaints == MAX_COMPLAINTS:
            self._note("Further notes on connections are left out until the next game.")

    def start_game(self, number: int) -> None:
        self.next_game, self._complaints = number + 1, 0
