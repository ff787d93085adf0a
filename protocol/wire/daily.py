"""A day's three report messages, to and from `DailyReports`."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile

import numpy as np

from protocol.queries import N_SEATS, Ad, Query
from protocol.reports import DailyReports
from protocol.wire.contents import BankStatus
from protocol.wire.entries import Display, QueryEntry, QueryReport, SalesEntry, SalesReport

_ADS = {ad.value: ad for ad in Ad}


def report_contents(
    reports: DailyReports, rows: Sequence[str], seats: Sequence[str]
) -> tuple[BankStatus, SalesReport, QueryReport]:
    """What a server sends for one game's `reports`, with the official server's gaps.

    `rows` is the address of each row of `reports.positions`, and `seats` the same addresses in seat order.
    """
    order = [rows.index(address) for address in seats]
    positions, ads = reports.positions[order].astype(float), reports.ads[order].astype(np.int8)
    pages = _pages(tuple(seats), positions.tobytes(), ads.tobytes())
    regular = reports.impressions - reports.promoted_impressions
    columns = (regular, reports.promoted_impressions, reports.clicks, reports.position_sum, reports.cost)
    entries = [
        QueryEntry(query, _ADS[own_ad], displays, *figures)
        for query, own_ad, displays, *figures in zip(
            Query, reports.ads[0].tolist(), pages, *(column.tolist() for column in columns), strict=True
        )
        if displays
    ]
    entries.sort(key=lambda entry: entry.ad is Ad.NONE)
    sales = map(SalesEntry, Query, reports.conversions.tolist(), reports.revenue.tolist(), strict=True)
    return (
        BankStatus(float(reports.balance)),
        SalesReport(tuple(entry for entry in sales if entry.conversions)),
        QueryReport(tuple(entries)),
    )


@lru_cache(1)
def _pages(seats: tuple[str, ...], positions: bytes, ads: bytes) -> list[tuple[Display, ...]]:
    """By query: the displays from the first seat that was shown. Each seat's reports ask for the same."""
    tables = (np.frombuffer(positions), np.frombuffer(ads, np.int8))
    pages = []
    for slots, shown in zip(*(table.reshape(len(seats), -1).T.tolist() for table in tables), strict=True):
        displays = map(Display, seats, slots, [_ADS[ad] for ad in shown], strict=True)
        pages.append(tuple(dropwhile(lambda display: display.ad is Ad.NONE, displays)))
    return pages


def daily_reports(
    day: int, bank: BankStatus, sales: SalesReport, queries: QueryReport, rows: list[str], missed: int = 0
) -> DailyReports:
    """The record for the status of `day`.

    `rows` lists the addresses seen so far in this game, the receiver's first. New rivals are appended to
    it, so each keeps its row. Rivals past the seventh are left out.
    """
    reports = DailyReports.empty(day, missed, bank.balance)
    for query, conversions, revenue in sales.entries:
        reports.conversions[query] = conversions
        reports.revenue[query] = revenue
    row_of = {address: row for row, address in enumerate(rows)}
    for entry in queries.entries:
        column = int(entry.query)
        reports.impressions[column] = entry.regular_impressions + entry.promoted_impressions
        reports.promoted_impressions[column] = entry.promoted_impressions
        reports.clicks[column] = entry.clicks
        reports.position_sum[column] = entry.position_sum
        reports.cost[column] = entry.cost
        for address, position, ad in entry.displays:
            if address not in row_of:
                if len(rows) == N_SEATS:
                    continue
                row_of[address] = len(rows)
                rows.append(address)
            reports.positions[row_of[address], column] = position
            reports.ads[row_of[address], column] = ad
    return reports
