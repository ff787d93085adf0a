"""Node trees to payloads. One writer serves one direction of one connection, or one log."""

import struct
from collections.abc import Sequence
from itertools import islice

from protocol.wire.errors import Oversized
from protocol.wire.nodes import Node, encode_text

_INT, _LONG, _DOUBLE = (struct.Struct(code).pack for code in (">i", ">q", ">d"))


class NodeWriter:
    """An int goes out as `i`, or `l` if it needs that; a float as `d`; a str as `s`; a sequence as `I`."""

    def __init__(self) -> None:
        self._aliases: dict[str, bytes] = {}
        self._announced = 0
        self._headers: dict[tuple[str, ...], bytes] = {}

    def write(self, nodes: Sequence[Node]) -> bytes:
        """One payload. New aliases lead it, since a Java client never looks past the first node."""
        # Trees share subtrees, which are encoded once. The nodes outlive this table, so no id is reused.
        known: dict[int, bytes] = {}
        try:
            parts = [self._node(node, known) for node in nodes]
        except (OverflowError, ValueError, struct.error) as error:
            raise Oversized(f"a value does not fit the wire format: {error}") from None
        fresh = islice(self._aliases.items(), self._announced, None)
        definitions = b"".join(b"A" + alias + _text(text) for text, alias in fresh)
        self._announced = len(self._aliases)
        return definitions + b"".join(parts)

    def _node(self, node: Node, known: dict[int, bytes]) -> bytes:
        kinds, values = "n" if node.children else "N", b""
        for value in node.attributes.values():
            if isinstance(value, float):
                kinds += "d"
                values += _DOUBLE(value)
            elif isinstance(value, str):
                kinds += "s"
                values += _text(value)
            elif isinstance(value, tuple | list):
                kinds += "I"
                values += struct.pack(f">H{len(value)}i", len(value), *value)
            elif -(2**31) <= value < 2**31:
                kinds += "i"
                values += _INT(value)
            else:
                kinds += "l"
                values += _LONG(value)
        key = (kinds, node.name, *node.attributes)
        encoded = (self._headers.get(key) or self._header(key)) + values
        if node.children:
            parts = [known.get(id(child)) or self._node(child, known) for child in node.children]
            encoded = b"".join((encoded, *parts, b"\n"))
        known[id(node)] = encoded
        return encoded

    def _header(self, key: tuple[str, ...]) -> bytes:
        kinds, name, *names = key
        header = kinds[0].encode() + bytes([len(names)]) + self._alias(name)
        for kind, attribute in zip(kinds[1:], names, strict=True):
            header += kind.encode() + self._alias(attribute)
        self._headers[key] = header
        return header

    def _alias(self, text: str) -> bytes:
        if text not in self._aliases:
            _text(text)  # an overlong name must fail before it enters the table
            self._aliases[text] = len(self._aliases).to_bytes(2)
        return self._aliases[text]


def _text(text: str) -> bytes:
    raw = encode_text(text)
    return len(raw).to_bytes(2) + raw
