"""The tree of named nodes that a payload holds, and the byte codes that reader and writer share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from protocol.wire.errors import Garbled

ALIAS, LEAF, BRANCH, ROW, CLOSE = b"ANnT\n"
#: The `struct` code of each value type that has a fixed size.
NUMBER_FORMATS = {"i": "i", "l": "q", "f": "f", "d": "d"}
_FOUR_BYTE_FORM = re.compile(rb"[\xf0-\xff]")


@dataclass(slots=True)
class Node:
    """An attribute's value is an int, a float, a str or a tuple of ints."""

    name: str
    attributes: Mapping[str, Any] = field(default_factory=dict)
    children: Sequence[Node] = ()

    def child(self, name: str) -> Node | None:
        """The first child of this name."""
        for child in self.children:
            if child.name == name:
                return child
        return None

    def get(self, name: str, kind: type, default: Any = ...) -> Any:
        """An attribute as int, float, str or bool. Raises Garbled if it is no such thing, or is required."""
        value = self.attributes.get(name, default)
        if value is ...:
            raise Garbled(f"{self.name} lacks the attribute {name}")
        if type(value) is kind or value is None:
            return value
        # Java reads every scalar by way of its text, so peers may send a number as any type.
        try:
            return int(str(value)[:20]) > 0 if kind is bool else kind(str(value)[:400])
        except ValueError:
            raise Garbled(f"{self.name}.{name} is {value!r:.40}, not of type {kind.__name__}") from None


def decode_text(raw: bytes) -> str:
    """Read Java's modified UTF-8."""
    if raw.isascii():
        return raw.decode()
    if _FOUR_BYTE_FORM.search(raw):
        raise Garbled("a string holds a four-byte character, which Java's UTF-8 does not have")
    try:
        units = raw.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        raise Garbled("a string is not valid UTF-8") from None
    return units.encode("utf-16-be", "surrogatepass").decode("utf-16-be", "surrogatepass")


def encode_text(text: str) -> bytes:
    """Write Java's modified UTF-8, in which each UTF-16 unit stands alone and no byte is zero."""
    if not text.isascii():
        text = "".join(map(chr, memoryview(text.encode("utf-16", "surrogatepass")[2:]).cast("H")))
    return text.encode("utf-8", "surrogatepass").replace(b"\0", b"\xc0\x80")
