"""A game day by day, from a log or a recording."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from protocol import DailyReports, GameInfo, UserError
from protocol.log.reader import GameLog
from protocol.queries import N_QUERIES, N_SEATS, Floats, Ints
from protocol.recording import is_recording, read_recording
from protocol.reports import totals_of


@dataclass(frozen=True, eq=False)
class Trader:
    """One advertiser's game. What is not known of a day is NaN."""

    name: str
    info: GameInfo
    totals: dict[str, float]
    days: Ints
    balance: Floats  # at the end of each day
    daily: dict[str, Floats]  # by day and query: bid, price, position, profit and conversions


@dataclass(frozen=True, eq=False)
class History:
    title: str
    facts: list[str]
    warnings: list[str]
    traders: list[Trader]
    rival_positions: Floats  # by rival, day and query: all that a recording shows of the others


def read_history(path: Path) -> History:
    return _from_recording(path) if is_recording(path) else _from_log(path)


def _from_log(path: Path) -> History:
    log = GameLog(path)
    days = list(log)
    if not days:
        raise UserError(f"{path} ends before the game's first day is over")
    uses = Counter(advertiser.name for advertiser in log.advertisers)
    traders = [
        _trader(
            advertiser.name if uses[advertiser.name] == 1 else f"{advertiser.name} (seat {seat + 1})",
            advertiser.game,
            [day.reports[seat] for day in days],
            np.array([day.bundles[seat].bids for day in days]),
        )
        for seat, advertiser in enumerate(log.advertisers)
    ]
    facts = [
        f"{log.year} rules",
        *_facts(traders[0].info),
        *([] if log.seed is None else [f"seed {log.seed}"]),
    ]
    warnings = [f"The log was cut short after {len(days)} of {log.days} days."] if log.cut_short else []
    return History(f"Game {log.game}", facts, warnings, traders, np.empty((0, len(days), N_QUERIES)))


def _from_recording(path: Path) -> History:
    recording = read_recording(path)
    reports = [day.reports for day in recording.days if day.reports.day > 0]
    if not reports:
        raise UserError(f"{path} ends before the game's first day is over")
    days = reports[-1].day
    bids, rivals = np.full((days, N_QUERIES), np.nan), np.full((N_SEATS - 1, days, N_QUERIES), np.nan)
    for day in recording.days:
        if day.bundle is not None:
            bids[day.reports.day + 1 :] = day.bundle.bids  # a bundle stands until it is replaced
    for report in reports:
        rivals[:, report.day - 1] = report.positions[1:]
    warnings = (
        [] if recording.complete else [f"The recording ends after {days} of {recording.info.days} days."]
    )
    if len(reports) < days:
        warnings.append(
            f"{days - len(reports)} days' reports never came. Of the totals, only profit counts them."
        )
    if faults := [day for day in recording.days if day.fault]:
        first = faults[0]
        warnings.append(f"No answer on {len(faults)} days, first on day {first.reports.day}: {first.fault}")
    facts = [f"played by {recording.strategy}", *_facts(recording.info)]
    trader = _trader(recording.name, recording.info, reports, bids)
    return History(f"Game {recording.game}, as {recording.name} saw it", facts, warnings, [trader], rivals)


def _facts(info: GameInfo) -> list[str]:
    return [f"{info.days} days", f"squashing {info.squashing:.2f}", f"promoted slots {info.promoted_slots}"]


def _trader(name: str, info: GameInfo, reports: Sequence[DailyReports], bids: Floats) -> Trader:
    def by_day(key: str) -> Floats:
        values = np.array([getattr(report, key) for report in reports])
        table = np.full((len(bids), *values.shape[1:]), np.nan)
        table[[report.day - 1 for report in reports]] = values
        return table

    daily = {"bid": bids, "price": by_day("cost_per_click"), "position": by_day("position")}
    daily |= {"profit": by_day("revenue") - by_day("cost"), "conversions": by_day("conversions")}
    return Trader(name, info, totals_of(reports), np.arange(len(bids)), by_day("balance"), daily)
