"""One client's conversation with `admin`: logging in, asking the time, joining and quitting."""

from typing import TYPE_CHECKING, Any

from protocol.hosting import GAME_TYPE, SERVER_VERSION
from protocol.wire.contents import ADMIN, Admin, AdminError, AdminType, Content, Ping
from protocol.wire.errors import WireError
from protocol.wire.messages import Message
from sim.server.connection import Connection

if TYPE_CHECKING:
    from sim.server.lobby import Lobby

LOGIN_SECONDS = 10.0
JOIN_SECONDS = 60.0
MAX_EARLY_MESSAGES = 16  # sent while the password is being checked


class Session(Connection):
    def __init__(self, lobby: Lobby) -> None:
        super().__init__(lobby.alarm.reactor)
        self._lobby = lobby
        self._tried_login = False
        self._held: list[Message] | None = None
        self._idle: Any = None

    def connectionMade(self) -> None:
        super().connectionMade()
        self._allow(LOGIN_SECONDS, "log in")
        self._lobby.opened(self)

    def connectionLost(self, reason: object = None) -> None:
        super().connectionLost(reason)
        self._lobby.lost(self)

    def closing(self, offence: str | None) -> None:
        self._stop_idle_timer()
        self._lobby.closed(self, offence)

    def received(self, message: Message) -> None:
        content = message.content
        if self._held is not None:
            self._held.append(message)
            if len(self._held) > MAX_EARLY_MESSAGES:
                self.drop("it did not wait for the answer to its login")
        elif isinstance(content, Admin):
            if message.receiver == ADMIN and not content.error:
                self._request(message, content)
        elif self.name is None:
            if message.receiver == ADMIN:
                self._reply(message, Admin(AdminType.ERROR, error=AdminError.NOT_AUTHENTICATED))
        elif isinstance(content, Ping) and content.flags & Ping.PING:
            self._reply(message, Ping(Ping.PONG))
        elif entrant := self._lobby.entrants.get(self.name):
            entrant.receive(message)

    def _request(self, message: Message, request: Admin) -> None:
        kind, now = request.type, round(1000 * self._reactor.seconds())
        if kind == AdminType.QUIT:
            self._reply(message, Admin(kind))
            self._lobby.resign(self)
        elif self.name is None:
            if kind == AdminType.LOGIN:
                self._check_login(message, request)
            else:
                self._reply(message, Admin(kind, error=AdminError.NOT_AUTHENTICATED))
        elif kind == AdminType.SERVER_TIME:
            self._reply(message, Admin(kind, {"time": now}))
        elif kind in (AdminType.JOIN, AdminType.NEXT_GAME):
            self._stop_idle_timer()
            # The true start is unknown, and a Java client that is given a distant one hangs up until then.
            seat = self._lobby.join(self, self.name).seat
            game, start = (seat.game, seat.start_time) if seat else (self._lobby.next_game, now)
            params = {"type": GAME_TYPE, "simulation": game, "startTime": start, "role": "Advertiser"}
            self._reply(message, Admin(kind, params))
        else:
            self._reply(message, Admin(kind, error=AdminError.NOT_SUPPORTED))

    def _check_login(self, message: Message, request: Admin) -> None:
        if self._tried_login:
            self._refuse(message, "already initialized")
            return
        name, password = request.get("name", str, ""), request.get("password", str, "")
        self._tried_login, self._held = True, []
        self._lobby.check(self, name, password, lambda refusal: self._log_in(message, name, refusal))

    def _log_in(self, message: Message, name: str, refusal: str | None) -> None:
        held, self._held = self._held or [], None
        if not self.open:
            return
        if refusal:
            self._refuse(message, refusal)
            self._lobby.complain(f"Refused the login of {name!r:.60}: {refusal}")
        else:
            self.name = name
            self._allow(JOIN_SECONDS, "ask for a game")
            self._reply(message, Admin(AdminType.LOGIN, {"server.version": SERVER_VERSION}))
            if self._lobby.log_in(self, name):
                self._stop_idle_timer()
        try:
            for early in held:
                if self.open:
                    self.received(early)
        except WireError as error:
            self.drop(str(error))

    def _refuse(self, message: Message, reason: str) -> None:
        self._reply(message, Admin(AdminType.LOGIN, error=AdminError.NOT_AUTHENTICATED, reason=reason))

    def _reply(self, message: Message, content: Content) -> None:
        self.send(Message(ADMIN, message.sender, content))

    def _allow(self, seconds: float, action: str) -> None:
        self._stop_idle_timer()
        self._idle = self._reactor.callLater(seconds, self.drop, f"it did not {action} within {seconds:g} s")

    def _stop_idle_timer(self) -> None:
        if self._idle is not None and self._idle.active():
            self._idle.cancel()
