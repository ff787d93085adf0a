"""Messages: a typed content in an envelope, to and from bytes."""

from typing import NamedTuple

from protocol.wire import contents, entries
from protocol.wire.bids import BidUpdate
from protocol.wire.contents import Content
from protocol.wire.errors import Garbled
from protocol.wire.frames import frame
from protocol.wire.node_reader import NodeReader
from protocol.wire.node_writer import NodeWriter
from protocol.wire.nodes import Node

_KINDS: tuple[type[Content], ...] = (
    contents.Admin,
    contents.Alert,
    contents.Ping,
    contents.StartInfo,
    entries.RetailCatalog,
    contents.SlotInfo,
    contents.PublisherInfo,
    contents.AdvertiserInfo,
    contents.BankStatus,
    entries.SalesReport,
    entries.QueryReport,
    contents.SimulationStatus,
    BidUpdate,
)
CONTENTS = {kind.NODE: kind for kind in _KINDS}


class Message(NamedTuple):
    sender: str
    receiver: str
    content: Content


def read_content(node: Node) -> Content | None:
    """A node's typed content, or None if advertisers neither send nor receive its kind."""
    kind = CONTENTS.get(node.name)
    return None if kind is None else kind.from_node(node)


class MessageReader:
    """Reads one direction of one connection. A WireError spoils that payload only."""

    def __init__(self) -> None:
        self._nodes = NodeReader()

    def read(self, payload: bytes) -> list[Message]:
        """A payload's messages. Those of an unknown kind are left out, as the official programs do."""
        messages = []
        for node in self._nodes.read(payload):
            if node.name == "message":
                if not node.children:
                    raise Garbled("a message has no content")
                content = read_content(node.children[0])
                if content is not None:
                    messages.append(Message(node.get("sender", str), node.get("receiver", str), content))
        return messages


class MessageWriter:
    """Writes one direction of one connection. All that it returns must be sent, in order."""

    def __init__(self) -> None:
        self._nodes = NodeWriter()

    def write(self, message: Message) -> bytes:
        """A whole frame, length included."""
        envelope = {"sender": message.sender, "receiver": message.receiver}
        return frame(self._nodes.write([Node("message", envelope, (message.content.to_node(),))]))
