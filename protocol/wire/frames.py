"""The greeting, and length-prefixed frames."""

from collections.abc import Iterator

from protocol.wire.errors import Garbled, Oversized, Truncated

GREETING = b"TACT\0\0\0\0"
MAX_FRAME_BYTES = 2 << 20
MAX_LOG_FRAME_BYTES = 5 << 20


def frame(payload: bytes) -> bytes:
    return len(payload).to_bytes(4) + payload


class FrameReader:
    """Cuts a stream into payloads, however it arrives. After an error the stream is lost for good.

    A client's stream and a log open with the greeting; a server's stream does not.
    """

    def __init__(self, limit: int = MAX_FRAME_BYTES, greeting: bool = False) -> None:
        self.limit = limit
        self._awaits_greeting = greeting
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[bytes]:
        """Take more bytes, and iterate over the payloads that are now whole. An empty one ends a log."""
        self._buffer += data
        return self._payloads()

    def close(self) -> None:
        """Call at the end of the stream. Raises Truncated if that is inside a frame."""
        if self._buffer:
            raise Truncated(f"the stream ends {len(self._buffer)} bytes into a frame")

    def _payloads(self) -> Iterator[bytes]:
        buffer = self._buffer
        if self._awaits_greeting:
            if not GREETING.startswith(buffer[:4]):
                raise Garbled("the stream does not open with the TACT greeting")
            if len(buffer) < len(GREETING):
                return
            del buffer[: len(GREETING)]
            self._awaits_greeting = False
        while len(buffer) >= 4:
            size = int.from_bytes(buffer[:4])
            if size > self.limit:
                raise Oversized(f"a frame of {size:,} bytes is over the limit of {self.limit:,}")
            if len(buffer) < 4 + size:
                return
            payload = bytes(buffer[4 : 4 + size])
            del buffer[: 4 + size]
            yield payload
