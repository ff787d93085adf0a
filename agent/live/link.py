"""Stays logged in to a server: connects, sets the clock, notices silence, and comes back after a fault."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from twisted.internet.endpoints import HostnameEndpoint, connectProtocol

from agent.config import PASSWORD_VARIABLE, ServerConfig
from agent.live.connection import Connection
from protocol import UserError
from protocol.wire.contents import ADMIN, Admin, AdminType, Alert, Content, Ping
from protocol.wire.messages import Message

CLIENT_VERSION = "0.9.6"
# Waiting times, in seconds.
FIRST_CONNECTION = 4  # a server that was started at the same moment needs a little while
LOGIN = 10
IDLE = 15.0  # of silence before the server is probed, and again before it is dropped
FIRST_RETRY, LONGEST_RETRY = 0.1, 3
OUTAGE = 600
FAREWELL = 2


@dataclass(eq=False)
class Link:
    reactor: Any
    server: ServerConfig
    gives_up: bool  # after an outage; if not, it retries for ever
    log: Any
    on_message: Callable[[Message], None]  # all but the link's own traffic, at any time
    on_login: Callable[[], None]
    on_ping: Callable[[Callable[[], None]], None]  # is given the way to answer it
    on_silence: Callable[[], None]
    on_loss: Callable[[], None]
    on_end: Callable[[UserError | None], None]

    def __post_init__(self) -> None:
        self.silence = IDLE
        self._where = f"{self.server.host}:{self.server.port}"
        self._connection: Connection | None = None
        self._timer: Any = None  # a link waits for one thing at a time
        self._logged_in = self._ever_logged_in = self.leaving = self._ended = False
        self._clock_offset = self._time_asked = self._down_since = self._up_since = 0.0
        self._retry = FIRST_RETRY

    @property
    def server_time(self) -> float:
        return self.reactor.seconds() + self._clock_offset

    def start(self) -> None:
        self._down_since = self.reactor.seconds()
        self._connect()

    def send(self, content: Content, sender: str | None = None, receiver: str = ADMIN) -> bool:
        if self._connection is not None:
            self._connection.send(Message(sender or self.server.name, receiver, content))
        return self._connection is not None

    def leave(self) -> None:
        """Quit, and give the server a moment to confirm that it has read all that was sent."""
        if not self.leaving:
            self.leaving = True
            self._wait(FAREWELL if self.send(Admin(AdminType.QUIT)) else 0, self._end)

    def opened(self, connection: Connection) -> None:
        if self.leaving:
            return connection.drop("left")
        self._connection = connection
        account = {"name": self.server.name, "password": self.server.password.get_secret_value()}
        self.send(Admin(AdminType.LOGIN, account | {"client.version": CLIENT_VERSION}))
        self._wait(LOGIN, connection.drop, "it does not answer the login")

    def received(self, message: Message) -> None:
        content = message.content
        if isinstance(content, Admin) and content.type == AdminType.QUIT and self._connection is not None:
            self._connection.drop("the server ended the connection")
        elif self.leaving:
            return
        elif isinstance(content, Admin) and content.type == AdminType.LOGIN:
            self._login_answered(content)
        elif isinstance(content, Admin) and content.type == AdminType.SERVER_TIME:
            if (time := content.get("time", int)) is not None:
                self._clock_offset = time / 1000 - (self._time_asked + self.reactor.seconds()) / 2
        elif isinstance(content, Alert) and content.title == Alert.DISPLACED:
            self._end(UserError(f"another agent logged in to {self._where} as {self.server.name}; stopping"))
        elif isinstance(content, Alert):
            self.log.warning("alert from the server", title=content.title, message=content.message)
        elif isinstance(content, Ping):
            if content.flags & Ping.PING:
                self.on_ping(partial(self._pong, self._connection, message))
        else:
            self.on_message(message)
        if self._logged_in and not self.leaving:
            self._wait(self.silence, self._probe)

    def closed(self, cause: str) -> None:
        now, reached, self._connection = self.reactor.seconds(), self._connection is not None, None
        if self.leaving:
            return self._end()
        if self._logged_in:
            self._logged_in, self._down_since = False, now
            self.log.warning("connection lost; reconnecting", cause=cause)
            if now - self._up_since > LONGEST_RETRY:
                self._retry = FIRST_RETRY
        self.on_loss()
        if not self._ever_logged_in and (reached or now - self._down_since >= FIRST_CONNECTION):
            self._end(UserError(f"cannot {'log in' if reached else 'connect'} to {self._where}: {cause}"))
        elif self.gives_up and now - self._down_since >= OUTAGE:
            self._end(UserError(f"{self._where} has been gone for {now - self._down_since:.0f} s: {cause}"))
        else:
            self._wait(self._retry, self._connect)
            if self._ever_logged_in:
                self._retry = min(2 * self._retry, LONGEST_RETRY)

    def _connect(self) -> None:
        endpoint = HostnameEndpoint(self.reactor, self.server.host, self.server.port, LOGIN)
        connectProtocol(endpoint, Connection(self)).addErrback(lambda failure: self.closed(_cause(failure)))

    def _login_answered(self, reply: Admin) -> None:
        if self._logged_in:
            return
        if reply.error:
            hint = "" if self.server.password.get_secret_value() else f" (set {PASSWORD_VARIABLE})"
            reason = f"{reply.reason or f'error {reply.error}'!r:.200}{hint}"
            return self._end(UserError(f"{self._where} refused the login of {self.server.name}: {reason}"))
        self._logged_in = self._ever_logged_in = True
        self._up_since = self.reactor.seconds()
        self.log.info("logged in", server=self._where, name=self.server.name)
        self._ask_time()
        self.on_login()

    def _pong(self, connection: Connection | None, ping: Message) -> None:
        if connection is self._connection:
            self.send(Ping(Ping.PONG), ping.receiver, ping.sender)

    def _ask_time(self) -> None:
        self._time_asked = self.reactor.seconds()
        self.send(Admin(AdminType.SERVER_TIME))

    def _probe(self) -> None:
        # The protocol has no timeouts, but any server that is alive tells the time.
        assert self._connection is not None
        self._ask_time()
        self.on_silence()
        self._wait(self.silence, self._connection.drop, "the server went silent")

    def _wait(self, seconds: float, then: Callable[..., None], *arguments: Any) -> None:
        if self._timer is not None and self._timer.active():
            self._timer.cancel()
        self._timer = self.reactor.callLater(seconds, then, *arguments)

    def _end(self, error: UserError | None = None) -> None:
        if not self._ended:
            self.leaving = self._ended = True
            if self._timer is not None and self._timer.active():
                self._timer.cancel()
            if self._connection is not None:
                self._connection.drop("left")
            self.on_end(error)


def _cause(failure: Any) -> str:
    if failure.type.__name__ == "ConnectionRefusedError":
        return "connection refused; is the server running?"
    return failure.getErrorMessage().rstrip(".: ")
