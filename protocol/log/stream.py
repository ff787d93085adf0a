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

#: Per frame, and per day apart from clicks and sales. An official day has about 9,000 nodes in 0.4 MiB.
MAX_NODES, MAX_DAY_BYTES = 250_000, 16 << 20
_CHUNK_BYTES = 1 << 16
_GZIP_MARK = b"\x1f\x8b"


def read_records(path: Path) -> Generator[Node]:
    """All but the single clicks and sales. Raises Truncated after the last one if the log was cut short."""
    with path.open("rb") as file:
        try:
            yield from _records(gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == _GZIP_MARK else file)
        except EOFError:
            raise Truncated("the compressed data ends early") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise Garbled(f"the compressed data is damaged ({error})") from None


def _records(source: BufferedIOBase) -> Generator[Node]:
    frames = FrameReader(MAX_LOG_FRAME_BYTES, greeting=True)
    nodes = NodeReader(MAX_NODES, skip={"transaction"})
    day_bytes = day_nodes = 0
    while chunk := source.read1(_CHUNK_BYTES):
        for payload in frames.feed(chunk):
            if not payload:
                # Reading on makes gzip verify its checksum.
                if source.read(1):
                    raise Garbled("more data follows the end of the game")
                return
            records = nodes.read(payload)
            day_bytes += len(payload)
            day_nodes += max(_count(records), 1)
            for record in records:
                if record.name == "nextTimeUnit":
                    day_bytes = day_nodes = 0
                yield record
            if day_bytes > MAX_DAY_BYTES or day_nodes > MAX_NODES:
                raise Oversized(f"a day has over {MAX_DAY_BYTES >> 20} MiB or {MAX_NODES:,} nodes")
    raise Truncated("the log ends early")


def _count(level: list[Node]) -> int:
    return len(level) + _count([child for node in level for child in node.children]) if level else 0
