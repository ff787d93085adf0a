"""A log as tables: each advertiser's totals, and a tidy CSV of every day and query."""

import csv
import math
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from protocol.log.reader import GameLog, LoggedDay
from protocol.queries import COMPONENTS, MANUFACTURERS, Ad, Query
from protocol.reports import TOTALS
from protocol.storage import as_text

_RESULTS = ("impressions", "promoted_impressions", "clicks", "cost", "conversions", "revenue", "position")
COLUMNS = ("day", "seat", "advertiser", "query", "bid", "query_limit", "campaign_limit", "ad", *_RESULTS)
_QUERIES = [query.label for query in Query]
_ADS = {ad.value: ad.label for ad in Ad}


def summarize_log(log: GameLog, table: TextIO | None = None) -> dict[str, Any]:
    """The game's facts and each seat's TOTALS. Given a `table`, the same pass writes the CSV to it."""
    seats: list[dict[str, Any]] = [
        {
            "name": advertiser.name,
            "capacity": advertiser.game.capacity,
            "manufacturer": MANUFACTURERS[advertiser.game.manufacturer],
            "component": COMPONENTS[advertiser.game.component],
            **dict.fromkeys(TOTALS, 0),
        }
        for advertiser in log.advertisers
    ]
    days = 0
    for day in log if table is None else _exported(log, table):
        days += 1
        for seat, reports in zip(seats, day.reports, strict=True):
            seat["profit"] = reports.balance
            for key in TOTALS[1:]:
                seat[key] += getattr(reports, key).sum().item()
    facts = {"game": log.game, "year": log.year, "seed": log.seed, "days": days, "cut_short": log.cut_short}
    return {**facts, "advertisers": seats}


def _exported(log: GameLog, table: TextIO) -> Iterator[LoggedDay]:
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(COLUMNS)
    names = [as_text(_encodable(advertiser.name)) for advertiser in log.advertisers]
    for day in log:
        for seat, (name, bundle, reports) in enumerate(zip(names, day.bundles, day.reports, strict=True), 1):
            columns = (
                _QUERIES,
                bundle.bids.tolist(),
                _cells(bundle.query_limits.tolist()),
                _cells([bundle.campaign_limit] * len(_QUERIES)),
                [_ADS[ad] for ad in bundle.ads.tolist()],
                *(_cells(getattr(reports, key).tolist()) for key in _RESULTS),
            )
            writer.writerows((day.day, seat, name, *row) for row in zip(*columns, strict=True))
        yield day


def _cells(values: Iterable[float]) -> list[float | str]:
    """No limit, and no position, are empty cells."""
    return [value if math.isfinite(value) else "" for value in values]


def _encodable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name)
