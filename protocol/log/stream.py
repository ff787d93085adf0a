"""A log file's records, read a frame at a time."""

import gzip
import zlib
from collections.abc import Generator
from io import BufferedIOBase
from pathlib import Path

from protocol.wire.errors import Garbled, Oversized, Truncated
from protocol.wire.frames import MAX_LOG_FRAME_BYTES, FrameReader
from protocol.wire.node_reader import NodeReader
from protocol.wire.nodes import Node

MAX_FRAME_NODES = 250_000  # a largest frame that is all clicks and sales has 180,000
#: Between two days' starts. An official day has about 0.4 MiB and 200 records, clicks and sales apart.
MAX_DAY_BYTES, MAX_DAY_RECORDS = 16 << 20, 50_000
_CHUNK_BYTES = 1 << 16
_GZIP_MARK = b"\x1f\x8b"


def read_records(path: Path) -> Generator[Node, None, None]:
    """All but the single clicks and sales. Raises Truncated after the last one if the log was cut short."""
    with path.open("rb") as file:
        try:
            yield from _records(gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == _GZIP_MARK else file)
        except EOFError:
            raise Truncated("the compressed data ends early") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise Garbled(f"the compressed data is damaged ({error})") from None


def _records(source: BufferedIOBase) -> Generator[Node, None, None]:
    frames = FrameReader(MAX_LOG_FRAME_BYTES, greeting=True)
    nodes = NodeReader(MAX_FRAME_NODES, skip={"transaction"})
    day_bytes = day_records = 0
    while chunk := source.read1(_CHUNK_BYTES):
        for payload in frames.feed(chunk):
            if not payload:
                # Reading on makes gzip verify its checksum.
                if source.read(1):
                    raise Garbled("more data follows the end of the game")
                return
            day_bytes += len(payload)
            day_records += 1
            for record in nodes.read(payload):
                day_records += 1
                if record.name == "nextTimeUnit":
                    day_bytes = day_records = 0
                yield record
            if day_bytes > MAX_DAY_BYTES or day_records > MAX_DAY_RECORDS:
                raise Oversized(f"a day has over {MAX_DAY_BYTES >> 20} MiB or {MAX_DAY_RECORDS:,} records")
    raise Truncated("the log ends early")
