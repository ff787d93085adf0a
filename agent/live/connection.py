"""One TCP connection to a server: messages in and out."""

from typing import TYPE_CHECKING, Any

from twisted.internet.protocol import Protocol

from protocol.wire.errors import WireError
from protocol.wire.frames import GREETING, FrameReader
from protocol.wire.messages import Message, MessageReader, MessageWriter

if TYPE_CHECKING:
    from agent.live.link import Link

#: A garbled frame may have held aliases that later ones need, and only a new connection mends that.
MAX_GARBLED_FRAMES = 10


class Connection(Protocol):
    transport: Any

    def __init__(self, link: Link) -> None:
        self._link = link
        self._frames, self._reader, self._writer = FrameReader(), MessageReader(), MessageWriter()
        self._garbled = 0
        self._cause: str | None = None

    def send(self, message: Message) -> None:
        self.transport.write(self._writer.write(message))
        # Twisted would hold the bytes until its next turn, behind the day's logging and recording.
        self.transport.doWrite()

    def drop(self, cause: str) -> None:
        self._cause = self._cause or cause
        self.transport.abortConnection()

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.transport.write(GREETING)
        self._link.opened(self)

    def dataReceived(self, data: bytes) -> None:
        try:
            for payload in self._frames.feed(data):
                if self._cause is None:
                    self._deliver(payload)
        except WireError as error:
            self.drop(f"it does not speak the TAC/AA protocol: {error}")

    def connectionLost(self, reason: Any = None) -> None:
        self._link.closed(self._cause or "the connection was closed")

    def _deliver(self, payload: bytes) -> None:
        try:
            for message in self._reader.read(payload):
                self._link.received(message)
        except WireError as error:
            self._garbled += 1
            if self._garbled >= MAX_GARBLED_FRAMES:
                raise
            self._link.log.warning("frame ignored", cause=str(error))
