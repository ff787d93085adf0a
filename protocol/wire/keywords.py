"""Queries, products and ads as nodes. `lock` is never written, and is ignored when read."""

from protocol.queries import Ad, Query
from protocol.wire.nodes import Node

_QUERIES = {(query.manufacturer, query.component): query for query in Query}
_PRODUCT_ADS = {(ad.manufacturer, ad.component): ad for ad in Ad if Ad.GENERIC < ad < Ad.UNKNOWN}


def _node(name: str, keywords: Query | Ad) -> Node:
    words = {"manufacturer": keywords.manufacturer, "component": keywords.component}
    return Node(name, {key: word for key, word in words.items() if word})


QUERY_NODES = {query: _node("Query", query) for query in Query}
PRODUCT_NODES = {ad: _node("Product", ad) for ad in Ad if ad > Ad.GENERIC}
#: Per ad: its node in a tuple, which is empty for Ad.NONE.
AD_NODES: dict[Ad, tuple[Node, ...]] = {Ad.NONE: (), Ad.GENERIC: (Node("Ad"),)} | {
    ad: (Node("Ad", {}, (product,)),) for ad, product in PRODUCT_NODES.items()
}


def query_of(node: Node) -> Query | None:
    """The query that a `Query` node names, or None if it is not among the 16."""
    words = node.attributes
    return _QUERIES.get((words.get("manufacturer"), words.get("component")))


def query_in(entry: Node) -> Query | None:
    node = entry.child("Query")
    return None if node is None else query_of(node)


def product_in(parent: Node) -> Ad:
    """The `Product` child, as the ad that targets it; the generic ad if there is none."""
    node = parent.child("Product")
    if node is None:
        return Ad.GENERIC
    words = node.attributes
    return _PRODUCT_ADS.get((words.get("manufacturer"), words.get("component")), Ad.UNKNOWN)


def ad_in(entry: Node) -> Ad:
    node = entry.child("Ad")
    return Ad.NONE if node is None else product_in(node)
