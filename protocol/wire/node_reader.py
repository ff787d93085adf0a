"""Payloads to node trees. One reader serves one direction of one connection, or one log."""

import struct
from collections.abc import Callable, Collection
from typing import Any

from protocol.wire.errors import Garbled, Oversized, TooDeep, Truncated
from protocol.wire.nodes import ALIAS, BRANCH, CLOSE, LEAF, NUMBER_FORMATS, ROW, Node, decode_text

MAX_DEPTH = 32  # the deepest official message has 7 levels
#: A frame's nodes, attributes and aliases together. The largest official message has about 1,200.
MAX_NODES = 20_000
MAX_ALIAS_BYTES = 1 << 20
_MAX_CACHED_HEADERS = 1024
_WITH_HEADER = frozenset((LEAF, BRANCH))
_NUMBERS = {kind: struct.Struct(f">{code}") for kind, code in NUMBER_FORMATS.items()}
_U16 = struct.Struct(">H").unpack_from

_Fields = tuple[tuple[str, str], ...]  # each attribute's name and value type
#: A node's name and attribute names; its fields; if all are numbers, their unpacker and size; skip or not.
_Header = tuple[str, tuple[str, ...], _Fields, Callable[..., tuple[Any, ...]] | None, int, bool]


class NodeReader:
    """Childless, all-number nodes named in `skip` are passed over unbuilt, which is much faster."""

    def __init__(self, max_nodes: int = MAX_NODES, skip: Collection[str] = ()) -> None:
        self._max_nodes = max_nodes
        self._skip = skip
        self._aliases: dict[int, str] = {}
        self._alias_bytes = 0
        self._headers: dict[bytes, _Header] = {}

    def read(self, payload: bytes) -> list[Node]:
        """The top-level nodes. After a WireError, later payloads can still be read."""
        try:
            return self._nodes(payload)
        except IndexError, struct.error:
            raise Truncated("the frame ends inside a node") from None
        except KeyError as error:
            raise Garbled(f"alias {error} is not defined") from None

    def _nodes(self, payload: bytes) -> list[Node]:
        # One flat loop, since a log sends over a million nodes through it.
        siblings: list[Node] = []
        parents: list[list[Node]] = []
        headers, header = self._headers, None
        at, end, room = 0, len(payload), self._max_nodes
        while at < end:
            opcode = payload[at]
            if opcode in _WITH_HEADER:
                start = at + 1
                at = start + 3 + 3 * payload[start]
                header = headers.get(payload[start:at]) or self._header(payload[start:at])
            elif opcode == CLOSE and parents:
                siblings, header = parents.pop(), None
                at += 1
                continue
            elif opcode == ROW and header is not None:
                at += 1
            elif opcode != ALIAS:
                raise Garbled(f"unexpected opcode {opcode:#04x} at byte {at} of a frame")
            room -= 1 if header is None else 1 + len(header[1])
            if room < 0:
                raise Oversized(f"a frame holds over {self._max_nodes:,} nodes and attributes")
            if opcode == ALIAS or header is None:
                at = self._define(payload, at + 1)
                continue
            name, names, fields, unpack, size, skipped = header
            if unpack is None:
                attributes, at = self._mixed_values(payload, at, fields)
            elif skipped and opcode != BRANCH:
                at += size
                continue
            elif len(names) > 1:
                attributes = dict(zip(names, unpack(payload, at), strict=True))
                at += size
            else:
                attributes = {names[0]: unpack(payload, at)[0]} if names else {}
                at += size
            if opcode == BRANCH:
                if len(parents) >= MAX_DEPTH:
                    raise TooDeep(f"nodes are nested over {MAX_DEPTH} deep")
                children: list[Node] = []
                siblings.append(Node(name, attributes, children))
                parents.append(siblings)
                siblings, header = children, None
            else:
                siblings.append(Node(name, attributes, ()))
        if parents or at > end:
            raise IndexError
        return siblings

    def _header(self, raw: bytes) -> _Header:
        if len(raw) < 3 + 3 * raw[0]:
            raise IndexError
        kinds = raw[3::3].decode("latin-1")
        if unknown := kinds.strip("ilfdsSI"):
            raise Garbled(f"unknown value type {unknown[0]!r}")
        name, *names = (self._aliases[_U16(raw, at)[0]] for at in range(1, len(raw), 3))
        unpack, size = None, 0
        if not kinds.strip("ilfd"):
            layout = struct.Struct(">" + "".join(NUMBER_FORMATS[kind] for kind in kinds))
            unpack, size = layout.unpack_from, layout.size
        if len(self._headers) >= _MAX_CACHED_HEADERS:
            self._headers.clear()
        fields = tuple(zip(names, kinds, strict=True))
        header = self._headers[raw] = (name, tuple(names), fields, unpack, size, name in self._skip)
        return header

    def _mixed_values(self, payload: bytes, at: int, fields: _Fields) -> tuple[Any, int]:
        values: dict[str, Any] = {}
        for name, kind in fields:
            if kind in _NUMBERS:
                values[name] = _NUMBERS[kind].unpack_from(payload, at)[0]
                at += _NUMBERS[kind].size
                continue
            count = payload[at] << 8 | payload[at + 1]
            at += 2
            if kind == "s":
                at += count
                if at > len(payload):
                    raise IndexError
                raw = payload[at - count : at]
                values[name] = raw.decode() if raw.isascii() else decode_text(raw)
            elif kind == "S":
                values[name] = self._aliases[count]
            else:
                values[name] = struct.unpack_from(f">{count}i", payload, at)
                at += 4 * count
        return values, at

    def _define(self, payload: bytes, at: int) -> int:
        (alias,) = _U16(payload, at)
        values, end = self._mixed_values(payload, at + 2, (("text", "s"),))
        known = self._aliases.get(alias)
        if known != values["text"]:
            self._alias_bytes += end - at
            if self._alias_bytes > MAX_ALIAS_BYTES:
                raise Oversized(f"the aliases hold over {MAX_ALIAS_BYTES >> 20} MiB of text")
            self._aliases[alias] = values["text"]
            if known is not None:
                self._headers.clear()
        return end
