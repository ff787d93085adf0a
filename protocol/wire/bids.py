"""The `BidBundle` message, which may be partial, and its effect on an advertiser's standing bids."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

from protocol.bundle import BidBundle
from protocol.queries import Ad, Query
from protocol.wire.contents import Content
from protocol.wire.keywords import AD_NODES, QUERY_NODES, ad_in, query_in
from protocol.wire.nodes import Node

_QUERIES = tuple(Query)
_ADS = {ad.value: ad for ad in Ad}


def opening_bids() -> BidBundle:
    """What stands before an advertiser's first bundle: no bids, generic ads and no limits."""
    return BidBundle(0.0).checked()


class BidEntry(NamedTuple):
    """NaN and Ad.NONE leave a setting as it is."""

    query: Query
    bid: float = math.nan
    limit: float = math.nan
    ad: Ad = Ad.NONE


@dataclass(frozen=True)
class BidUpdate(Content):
    """Every entry goes out as an optional ad and then an unlocked query.

    Any other shape stops the official server from applying bundles, from anyone, for the rest of the game.
    """

    NODE = "BidBundle"
    entries: tuple[BidEntry, ...] = ()
    campaign_limit: float = math.nan

    @classmethod
    def of(cls, bundle: BidBundle) -> Self:
        """The message that sets everything as in one game's checked bundle."""
        ads = [_ADS[ad] for ad in bundle.ads.tolist()]
        entries = map(
            BidEntry, _QUERIES, bundle.bids.tolist(), bundle.query_limits.tolist(), ads, strict=True
        )
        return cls(tuple(entries), float(bundle.campaign_limit))

    def applied_to(self, standing: BidBundle) -> BidBundle:
        """New standing bids, as the official server merges them.

        An infinite bid and a negative total limit both mean "not shown", so they become 0. An ad may be
        Ad.UNKNOWN, which `BidBundle.checked` would refuse from a strategy.
        """
        bids, ads, limits = standing.bids.copy(), standing.ads.copy(), standing.query_limits.copy()
        first = {entry.query: entry for entry in reversed(self.entries)}
        for query, bid, limit, ad in first.values():
            if bid >= 0:
                bids[query] = bid if bid < math.inf else 0.0
            if limit >= 0:
                limits[query] = limit
            if ad != Ad.NONE:
                ads[query] = ad
        unchanged = math.isnan(self.campaign_limit)
        return BidBundle(
            bids, ads, limits, standing.campaign_limit if unchanged else max(self.campaign_limit, 0.0)
        )

    @classmethod
    def from_node(cls, node: Node) -> Self:
        """Entries for unknown queries, and those of a shape that jams the official server, are dropped."""
        entries = []
        for entry in node.children:
            query = query_in(entry) if entry.name == "BidEntry" else None
            names = [child.name for child in entry.children]
            if query is not None and not ("Ad" in names and names.index("Ad") > names.index("Query")):
                bid, limit = entry.get("bid", float, math.nan), entry.get("dailyLimit", float, math.nan)
                entries.append(BidEntry(query, bid, limit, ad_in(entry)))
        return cls(tuple(entries), node.get("campaignDailySpendLimit", float, math.nan))

    def to_node(self) -> Node:
        entries = [
            Node(
                "BidEntry",
                {"bid": float(bid), "dailyLimit": float(limit)},
                (*AD_NODES[ad], QUERY_NODES[query]),
            )
            for query, bid, limit, ad in self.entries
        ]
        return Node(self.NODE, {"campaignDailySpendLimit": float(self.campaign_limit)}, entries)
