"""Message contents that list entries: the catalog and two reports. Unknown queries are dropped."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self

from protocol.queries import N_PRODUCTS, N_QUERIES, N_SEATS, Ad, Query
from protocol.wire.contents import Content
from protocol.wire.errors import Garbled
from protocol.wire.keywords import AD_NODES, PRODUCT_NODES, QUERY_NODES, ad_in, product_in, query_in
from protocol.wire.nodes import Node

_KEY_NODE, _KEY = "AbstractStringEntryKeyNode", "AbstractStringEntryKey"
_SALES_FIGURES = {"conversions": int, "revenue": float}
_QUERY_FIGURES = {
    "regularImpressions": int,
    "promotedImpressions": int,
    "clicks": int,
    "positionSum": float,
    "cost": float,
}


def _figures(entry: Node, kinds: dict[str, Any]) -> list[Any]:
    figures = [entry.get(name, kind, kind()) for name, kind in kinds.items()]
    for name, figure in zip(kinds, figures, strict=True):
        if not abs(figure) < 2**53:
            raise Garbled(f"{entry.name} has {figure} for its {name}")
    return figures


def _known_entries(report: Node, name: str) -> list[tuple[Query, Node]]:
    found = [(query_in(entry), entry) for entry in report.children if entry.name == name]
    return [(query, entry) for query, entry in found if query is not None]


@dataclass(frozen=True)
class RetailCatalog(Content):
    NODE = "RetailCatalog"
    sales_profit: tuple[float, ...]  # per product; 0 for one that is not listed

    @classmethod
    def from_node(cls, node: Node) -> Self:
        listed = {product_in(entry): _figures(entry, {"salesProfit": float})[0] for entry in node.children}
        return cls(tuple(listed.get(Ad(product), 0.0) for product in range(N_PRODUCTS)))

    def to_node(self) -> Node:
        entries = [
            Node("RetailCatalogEntry", {"salesProfit": float(profit)}, (PRODUCT_NODES[Ad(product)],))
            for product, profit in enumerate(self.sales_profit)
        ]
        return Node(self.NODE, {}, entries)


class SalesEntry(NamedTuple):
    query: Query
    conversions: int
    revenue: float


@dataclass(frozen=True)
class SalesReport(Content):
    NODE = "SalesReport"
    entries: tuple[SalesEntry, ...] = ()

    @classmethod
    def from_node(cls, node: Node) -> Self:
        entries = _known_entries(node, "SalesReportEntry")
        return cls(tuple(SalesEntry(query, *_figures(entry, _SALES_FIGURES)) for query, entry in entries))

    def to_node(self) -> Node:
        entries = [
            Node("SalesReportEntry", dict(zip(_SALES_FIGURES, figures, strict=True)), (QUERY_NODES[query],))
            for query, *figures in self.entries
        ]
        return Node(self.NODE, {}, entries)


class Display(NamedTuple):
    """One advertiser on one query, as everyone sees it."""

    address: str
    position: float = math.nan
    ad: Ad = Ad.NONE


class QueryEntry(NamedTuple):
    query: Query
    ad: Ad
    displays: tuple[Display, ...]
    regular_impressions: int
    promoted_impressions: int
    clicks: int
    position_sum: float
    cost: float


@dataclass(frozen=True)
class QueryReport(Content):
    NODE = "QueryReport"
    entries: tuple[QueryEntry, ...] = ()

    @classmethod
    def from_node(cls, node: Node) -> Self:
        return cls(
            tuple(
                QueryEntry(query, ad_in(entry), _displays(entry), *_figures(entry, _QUERY_FIGURES))
                for query, entry in _known_entries(node, "QueryReportEntry")
            )
        )

    def to_node(self) -> Node:
        entries = []
        for entry in self.entries:
            children = (*AD_NODES[entry.ad], _display_report(entry.displays), QUERY_NODES[entry.query])
            entries.append(
                Node("QueryReportEntry", dict(zip(_QUERY_FIGURES, entry[3:], strict=True)), children)
            )
        return Node(self.NODE, {}, entries)


@lru_cache(2 * N_QUERIES)
def _display_report(displays: tuple[Display, ...]) -> Node:
    """All advertisers are told the same, so their reports share this node."""
    entries = [
        Node("DisplayReportEntry", {"position": float(at)}, (*AD_NODES[ad], _address_node(address)))
        for address, at, ad in displays
    ]
    return Node("DisplayReport", {}, entries)


@lru_cache(2 * N_SEATS)
def _address_node(address: str) -> Node:
    return Node(_KEY_NODE, {_KEY: address})


def _displays(entry: Node) -> tuple[Display, ...]:
    report = entry.child("DisplayReport")
    if report is None:
        raise Garbled("QueryReportEntry lacks its DisplayReport")
    displays = []
    for display in report.children:
        if display.name == "DisplayReportEntry":
            key = display.child(_KEY_NODE)
            if key is None:
                raise Garbled("DisplayReportEntry names no advertiser")
            displays.append(
                Display(key.get(_KEY, str, ""), display.get("position", float, math.nan), ad_in(display))
            )
    return tuple(displays)
