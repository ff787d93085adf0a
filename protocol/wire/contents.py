"""Message contents that are a single node: administration, setup and status. Times are in epoch ms."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from enum import IntEnum
from functools import cache
from typing import Any, ClassVar, Self

from protocol.wire.errors import Garbled
from protocol.wire.nodes import Node

ADMIN, COORDINATOR, PUBLISHER = "admin", "coordinator", "publisher"


class Content:
    """What a message carries. By default its fields are the attributes of one node."""

    NODE: ClassVar[str]

    @classmethod
    def from_node(cls, node: Node) -> Self:
        values = {name: node.get(key, kind, default) for name, key, kind, default in cls._attributes()}
        for name, value in values.items():
            if not isinstance(value, str) and not abs(value) < 2**63:
                raise Garbled(f"{cls.NODE} has {value} for its {name}")
        return cls(**values)

    def to_node(self) -> Node:
        values = {key: kind(getattr(self, name)) for name, key, kind, _ in self._attributes()}
        return Node(self.NODE, {key: value for key, value in values.items() if value is not False})

    @classmethod
    @cache
    def _attributes(cls: Any) -> list[tuple[str, str, Any, Any]]:
        """Each field's name, attribute name, type and default."""
        return [
            (f.name, f.metadata.get("key", f.name), f.type, ... if f.default is MISSING else f.default)
            for f in fields(cls)
        ]


def _key(key: str, default: Any = MISSING) -> Any:
    return field(default=default, metadata={"key": key})


class AdminType(IntEnum):
    ERROR = 1
    LOGIN = 4
    SERVER_TIME = 5
    NEXT_GAME = 6
    JOIN = 7
    QUIT = 8


class AdminError(IntEnum):
    NONE = 0
    NOT_SUPPORTED = 1
    NOT_AUTHENTICATED = 2
    NO_GAME_CREATED = 3


@dataclass(frozen=True)
class Admin(Content):
    """A request to `admin`, or its reply. `params` may hold a password, so it is never shown."""

    NODE = "adminContent"
    type: int
    params: Mapping[str, Any] = field(default_factory=dict, repr=False)
    error: int = AdminError.NONE
    reason: str = ""

    def get(self, name: str, kind: Any, default: Any = None) -> Any:
        """A parameter as int or str. Raises Garbled if it is no such thing."""
        return Node("params", self.params).get(name, kind, default)

    @classmethod
    def from_node(cls, node: Node) -> Self:
        params = node.child("params") or Node("params")
        error, reason = node.get("error", int, 0), node.get("reason", str, "")
        return cls(node.get("type", int), params.attributes, error, reason)

    def to_node(self) -> Node:
        optional = {key: value for key, value in (("error", self.error), ("reason", self.reason)) if value}
        params = [Node("params", self.params)] if self.params else []
        return Node(self.NODE, {"type": self.type, **optional}, params)


@dataclass(frozen=True)
class Alert(Content):
    NODE = "alert"
    DISPLACED: ClassVar[str] = "Multiple Connections"  # the title when a second login takes over
    title: str
    message: str
    priority: int = 0


@dataclass(frozen=True)
class Ping(Content):
    NODE = "ping"
    PONG: ClassVar[int] = 1
    PING: ClassVar[int] = 2
    flags: int


@dataclass(frozen=True)
class StartInfo(Content):
    NODE = "startInfo"
    game: int = _key("id")
    start_time: int = _key("startTime")
    seconds: int = _key("length")
    seconds_per_day: int = _key("secondsPerDay")


@dataclass(frozen=True)
class SlotInfo(Content):
    NODE = "SlotInfo"
    promoted_slots: int = _key("promotedSlots", 0)
    slots: int = _key("regularSlots", 0)  # promoted ones included
    promotion_bonus: float = _key("promotedSlotBonus", 0.0)


@dataclass(frozen=True)
class PublisherInfo(Content):
    NODE = "PublisherInfo"
    squashing: float = _key("squashingParameter", 0.0)


@dataclass(frozen=True, kw_only=True)
class AdvertiserInfo(Content):
    NODE = "AdvertiserInfo"
    manufacturer: str = _key("manufacturerSpecialty", "")
    manufacturer_bonus: float = _key("manufacturerBonus", 0.0)
    component: str = _key("componentSpecialty", "")
    component_bonus: float = _key("componentBonus", 0.0)
    discount: float = _key("distributionCapacityDiscounter", 1.0)
    publisher: str = _key("publisherId", PUBLISHER)
    capacity: int = _key("distributionCapacity")
    address: str = _key("advertiserId", "")
    window: int = _key("distributionWindow")
    target_effect: float = _key("targetEffect", 0.0)
    conversion_f0: float = _key("focusEffect[FOCUS_LEVEL_ZERO]", 1.0)
    conversion_f1: float = _key("focusEffect[FOCUS_LEVEL_ONE]", 1.0)
    conversion_f2: float = _key("focusEffect[FOCUS_LEVEL_TWO]", 1.0)


@dataclass(frozen=True)
class BankStatus(Content):
    NODE = "BankStatus"
    balance: float = 0.0


@dataclass(frozen=True)
class SimulationStatus(Content):
    """Closes a day's reports. `late_ms` is how long after the day's nominal start it was made."""

    NODE = "simulationStatus"
    day: int = _key("date")
    late_ms: int = _key("consumedMillis")
    ended: bool = _key("isSimulationEnded", False)
