"""One client's socket: bytes to messages and back, within limits that keep it from stalling the rest."""

import socket
from typing import Any

from twisted.internet.protocol import Protocol

from protocol.wire.errors import WireError
from protocol.wire.frames import FrameReader
from protocol.wire.messages import Message, MessageReader, MessageWriter

MAX_FRAME_BYTES = 64 << 10  # a full bundle has about 1.3 KiB
#: What a client may send within one second. The count starts afresh with each game day.
MAX_FRAMES, MAX_BYTES = 500, 256 << 10
MAX_STRANGER_BYTES = 8 << 10  # in place of MAX_BYTES, until it has logged in
MAX_UNSENT_BYTES = 2 << 20
CLOSING_SECONDS = 2.0


class Connection(Protocol):
    transport: Any

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._frames = FrameReader(MAX_FRAME_BYTES, greeting=True)
        self._reader, self._writer = MessageReader(), MessageWriter()
        self._unsent: int | None = None  # written since the socket last stopped taking bytes
        self.open = True
        self.name: str | None = None  # once logged in
        self.renew_allowance()

    def received(self, message: Message) -> None:
        raise NotImplementedError

    def closing(self, offence: str | None) -> None:
        """Called once, as soon as the connection is of no more use."""
        raise NotImplementedError

    def send(self, *messages: Message) -> None:
        if self.open:
            data = b"".join(map(self._writer.write, messages))
            self.transport.write(data)
            if self._unsent is not None:
                self._unsent += len(data)
                if self._unsent > MAX_UNSENT_BYTES:
                    self.drop(f"it left over {MAX_UNSENT_BYTES >> 20} MiB unread")

    def close(self) -> None:
        """Hang up once all is sent, or after a moment if the client does not read."""
        if self._end(None):
            self.transport.unregisterProducer()
            self.transport.loseConnection()
            self._reactor.callLater(CLOSING_SECONDS, self.transport.abortConnection)

    def drop(self, offence: str) -> None:
        if self._end(offence):
            self.transport.abortConnection()

    def renew_allowance(self) -> None:
        self._counted_since = self._reactor.seconds()
        self._frames_in = self._bytes_in = 0

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.transport.setTcpKeepAlive(True)
        self.transport.registerProducer(self, streaming=True)

    def dataReceived(self, data: bytes) -> None:
        if hasattr(socket, "TCP_QUICKACK"):
            # The Java client holds its pong back until its bundle is acknowledged, which takes 40 ms.
            self.transport.getHandle().setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        if self._reactor.seconds() > self._counted_since + 1:
            self.renew_allowance()
        self._bytes_in += len(data)
        limit = MAX_STRANGER_BYTES if self.name is None else MAX_BYTES
        if self._bytes_in > limit:
            self.drop(f"it sent over {limit >> 10} KiB in a second")
            return
        try:
            for payload in self._frames.feed(data):
                if not self.open:
                    return
                messages = self._reader.read(payload)
                self._frames_in += max(len(messages), 1)
                if self._frames_in > MAX_FRAMES:
                    self.drop(f"it sent over {MAX_FRAMES} messages in a second")
                for message in messages:
                    if self.open:
                        self.received(message)
        except WireError as error:
            self.drop(str(error))

    def connectionLost(self, reason: object = None) -> None:
        self._end(None)

    # Twisted tells a producer when the socket's buffer fills and drains.
    def pauseProducing(self) -> None:
        self._unsent = self._unsent or 0

    def resumeProducing(self) -> None:
        self._unsent = None

    def stopProducing(self) -> None:
        pass

    def _end(self, offence: str | None) -> bool:
        was_open, self.open = self.open, False
        if was_open:
            self.closing(offence)
        return was_open
