"""What can be wrong with bytes from a peer or a log."""

from protocol.errors import UserError


class WireError(UserError):
    """The bytes do not follow the protocol."""


class Truncated(WireError):
    """The stream ends inside a frame, or a frame inside a node."""


class Oversized(WireError):
    """A frame, its node count or the alias table is past its limit."""


class TooDeep(WireError):
    """Nodes are nested past the limit."""


class Garbled(WireError):
    """An unknown opcode, type or alias, bad text, or a message that lacks a required part."""
