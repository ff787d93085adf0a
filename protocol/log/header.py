"""What a log says before its first day."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import parse_qs

from protocol.game_info import GameInfo
from protocol.log.codes import Role
from protocol.log.hidden import HiddenDraws, reserve_year
from protocol.queries import N_SEATS
from protocol.wire.contents import Content
from protocol.wire.errors import Garbled
from protocol.wire.messages import read_content
from protocol.wire.nodes import Node
from protocol.wire.setup import SETUP, game_info

_SETUP_NODES = {kind.NODE for kind in SETUP}
_TOP_NODES = ("simulation", "UserClickModel", "ReserveInfo")


@dataclass(frozen=True, eq=False)
class Advertiser:
    name: str  # the login name or SPEC; for the official server's dummies, the address
    address: str
    index: int  # by which the log's records name it
    game: GameInfo


@dataclass(frozen=True, eq=False)
class Header:
    game: int
    year: int
    seed: int | None  # the official server has none
    advertisers: tuple[Advertiser, ...]  # by seat
    hidden: HiddenDraws | None  # releases before 0.9.6 leave it out


def read_header(records: Iterable[Node]) -> Header:
    """Takes the records up to and including the start of day 0."""
    top: dict[str, Node] = {}
    told: dict[tuple[int | None, str], Content | None] = {}  # by receiver, which is None for everyone
    for record in records:
        if record.name == "nextTimeUnit":
            break
        if record.name in _TOP_NODES:
            top[record.name] = record
        elif record.children and (content := record.children[0]).name in _SETUP_NODES:
            receiver = record.get("receiver", int, None)
            if receiver is not None or content.name != "AdvertiserInfo":
                told[receiver, content.name] = read_content(content)
    simulation, model, reserves = map(top.get, _TOP_NODES)
    if simulation is None:
        raise Garbled("there is no simulation record")
    seated = [node for node in simulation.children if node.get("role", int, None) == Role.ADVERTISER]
    if not 1 <= len(seated) <= N_SEATS:
        raise Garbled(f"the game has {len(seated)} advertisers; 1 to {N_SEATS} can be read")
    advertisers = tuple(_advertiser(node, told) for node in seated)
    addresses = [advertiser.address for advertiser in advertisers]
    if len(set(addresses)) < len(seated) or len({each.index for each in advertisers}) < len(seated):
        raise Garbled("two advertisers share an address or an index")
    return Header(
        game=simulation.get("simID", int, -1),
        year=reserve_year(reserves) if reserves else advertisers[0].game.year,
        seed=_seed(simulation),
        advertisers=advertisers,
        hidden=HiddenDraws.from_nodes(model, reserves, addresses) if model and reserves else None,
    )


def _advertiser(participant: Node, told: dict[tuple[int | None, str], Content | None]) -> Advertiser:
    index, address = participant.get("index", int), participant.get("address", str)
    game = game_info(content for (to, _), content in told.items() if content and to in (None, index))
    if game is None:
        raise Garbled(f"the setup messages to {address!r:.40} are incomplete")
    return Advertiser(participant.get("name", str, address), address, index, game)


def _seed(simulation: Node) -> int | None:
    try:
        return int(parse_qs(simulation.get("params", str, ""))["seed"][0])
    except KeyError, ValueError:
        return None
