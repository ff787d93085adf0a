"""What only a log reveals: the click model, the reserves and the users' states."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from protocol.queries import FOCUS_LEVEL, N_PRODUCTS, N_QUERIES, Ad, Floats, Ints, Query
from protocol.settings import LEVELS, USER_STATES
from protocol.wire.errors import Garbled
from protocol.wire.keywords import PRODUCT_NODES, QUERY_NODES, product_in, query_of
from protocol.wire.nodes import Node


@dataclass(frozen=True, eq=False)
class HiddenDraws:
    """A game's draws that no advertiser is told. All are by query."""

    effect: Floats  # a row per seat
    continuation: Floats
    regular_reserve: Floats
    promoted_reserve: Floats

    @classmethod
    def from_nodes(cls, model: Node, reserves: Node, addresses: Sequence[str]) -> Self:
        effect = np.full((len(addresses), N_QUERIES), np.nan)
        continuation = np.full(N_QUERIES, np.nan)
        try:
            queries = dict(enumerate(Query(query_of(n)) for n in model.children if n.name == "Query"))  # type: ignore[arg-type]
            listed = (node.get("name", str) for node in model.children if node.name == "advertiser")
            seats = dict(enumerate(map(addresses.index, listed)))
            for node in model.children:
                if node.name == "continuationProbability":
                    continuation[queries[node.get("index", int)]] = node.get("probability", float)
                elif node.name == "advertiserEffect":
                    seat, query = (
                        seats[node.get("advertiserIndex", int)],
                        queries[node.get("queryIndex", int)],
                    )
                    effect[seat, query] = node.get("effect", float)
        except KeyError, ValueError:
            raise Garbled("the click model names an unknown query or advertiser") from None
        regular, promoted = (
            np.array([reserves.get(key, float, 0.0) for key in _keys(kind, reserve_year(reserves))])
            for kind in ("regular", "promoted")
        )
        return cls(effect, continuation, regular[FOCUS_LEVEL], promoted[FOCUS_LEVEL])

    def to_nodes(self, year: int, addresses: Sequence[str]) -> tuple[Node, Node]:
        model = [
            *QUERY_NODES.values(),
            *(Node("advertiser", {"name": address}) for address in addresses),
            *(
                Node("continuationProbability", {"index": query, "probability": probability})
                for query, probability in enumerate(self.continuation.tolist())
            ),
            *(
                Node("advertiserEffect", {"queryIndex": query, "advertiserIndex": seat, "effect": effect})
                for (query, seat), effect in np.ndenumerate(self.effect.T)
            ),
        ]
        reserves = {
            key: float(values[np.argmax(level == FOCUS_LEVEL)])
            for kind, values in (("promoted", self.promoted_reserve), ("regular", self.regular_reserve))
            for level, key in enumerate(_keys(kind, year))
        }
        return Node("UserClickModel", {"lock": 1}, model), Node("ReserveInfo", reserves)


def reserve_year(reserves: Node) -> int:
    """The reserves are the one record whose layout tells the two releases apart."""
    return 2009 if "regularReserve" in reserves.attributes else 2010


def _keys(kind: str, year: int) -> list[str]:
    return [f"{kind}Reserve" if year == 2009 else f"{kind}Reserve[{level}]" for level in LEVELS]


def users_from_node(node: Node) -> Ints:
    users = np.zeros((N_PRODUCTS, len(USER_STATES)), np.int64)
    for entry in node.children:
        product, counts = product_in(entry), entry.attributes.get("distribution")
        if not (0 <= product < N_PRODUCTS and isinstance(counts, tuple) and len(counts) == len(USER_STATES)):
            raise Garbled("a UserPopulationEntry lacks its product or its six counts")
        users[product] = counts
    return users


def users_to_node(users: Ints) -> Node:
    entries = [
        Node("UserPopulationEntry", {"distribution": counts}, (PRODUCT_NODES[Ad(product)],))
        for product, counts in enumerate(users.tolist())
    ]
    return Node("UserPopulationState", {"lock": 1}, entries)
