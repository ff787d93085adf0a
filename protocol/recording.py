"""A live game from one advertiser's side: JSON lines, a header and then a line a day, written as it goes."""

import itertools
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from protocol.bundle import BidBundle
from protocol.errors import UserError
from protocol.game_info import GameInfo
from protocol.queries import N_PRODUCTS
from protocol.reports import DailyReports, totals_of
from protocol.rules import MAX_DAYS
from protocol.version import VERSION

FORMAT, FORMAT_VERSION = "tacaa-recording", 1
MAX_LINE_BYTES = 1 << 20


@dataclass(frozen=True)
class RecordedDay:
    reports: DailyReports
    bundle: BidBundle | None = None  # as sent; None if nothing was, as on the closing day
    fault: str | None = None  # why the strategy's answer was not sent
    asked: bool = False  # whether the strategy was given these reports


@dataclass(frozen=True)
class Recording:
    game: int  # the server's number for it
    start_time: int  # in epoch milliseconds
    name: str
    strategy: str  # the SPEC
    seed: int  # the strategy's generator is seeded with `strategy_seed`
    info: GameInfo
    days: list[RecordedDay]  # those whose reports came, in order

    @property
    def strategy_seed(self) -> list[int]:
        return [self.seed, self.game % 2**32]

    @property
    def complete(self) -> bool:
        """Whether it holds the closing day, and so the score."""
        return bool(self.days) and self.days[-1].reports.day >= self.info.days

    @property
    def missed_days(self) -> int:
        return sum(day.reports.missed for day in self.days)

    @property
    def totals(self) -> dict[str, float]:
        """Profit is the last balance. The other figures add up the reports, so they lack missed days."""
        return totals_of([day.reports for day in self.days])


class RecordingFile:
    """A new file in `folder`. Each day is handed to the system at once, so a kill loses none of them."""

    def __init__(self, folder: Path, recording: Recording) -> None:
        stem = f"game-{recording.game}-" + re.sub(r"[^\w-]", "_", recording.name, flags=re.ASCII)
        folder.mkdir(parents=True, exist_ok=True)
        for copy in itertools.count(1):
            self.path = folder / (f"{stem}.jsonl" if copy == 1 else f"{stem}.{copy}.jsonl")
            try:
                self._file = self.path.open("xb", buffering=0)
                break
            except FileExistsError:
                continue
        facts = {key: value for key, value in vars(recording).items() if key != "days"}
        self._line({"format": FORMAT, "format_version": FORMAT_VERSION, "tacaa_version": VERSION, **facts})

    def add(self, day: RecordedDay) -> None:
        self._line(vars(day))

    def close(self) -> None:
        self._file.close()

    def _line(self, values: dict[str, Any]) -> None:
        self._file.write(json.dumps(values, default=_plain, separators=(",", ":")).encode() + b"\n")


def _plain(value: Any) -> Any:
    """JSON has neither NaN nor infinity: a position not shown and a limit not set are both null."""
    if isinstance(value, BidBundle) and value.campaign_limit == math.inf:
        return vars(value) | {"campaign_limit": None}
    if not isinstance(value, np.ndarray):
        return vars(value)
    finite = np.isfinite(value)
    return (value if finite.all() else np.where(finite, value, np.array(None))).tolist()


def is_recording(path: Path) -> bool:
    opening = f'{{"format":"{FORMAT}"'.encode()
    with path.open("rb") as file:
        return file.read(len(opening)) == opening


def read_recording(path: Path) -> Recording:
    """Load a recording. One that was cut short gives its whole days, and is not `complete`."""
    if not is_recording(path):
        raise UserError(f"{path} is not a tacaa recording")
    days: list[RecordedDay] = []
    recording = None
    try:
        with path.open("rb") as file:
            lines = _whole_lines(file)
            header = next(lines)
            if header["format_version"] > FORMAT_VERSION:
                raise UserError(f"{path} has format version {header['format_version']}, so upgrade tacaa")
            facts = [kind(header[key]) for key, kind in _HEADER.items()]
            recording = Recording(*facts, _game_info(header["info"]), days)  # type: ignore[call-arg]
            for line in lines:
                days.append(_day(line))
                if not (days[-2].reports.day if len(days) > 1 else -1) < days[-1].reports.day <= MAX_DAYS:
                    raise ValueError(f"day {days.pop().reports.day} is out of order")
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError, StopIteration) as error:
        number = 1 if recording is None else len(days) + 2
        raise UserError(f"{path}, line {number}: damaged recording ({error!r:.80})") from None
    return recording


_HEADER = {"game": int, "start_time": int, "name": str, "strategy": str, "seed": int}


def _whole_lines(file: BinaryIO) -> Iterator[Any]:
    while line := file.readline(MAX_LINE_BYTES):
        if len(line) == MAX_LINE_BYTES:
            raise ValueError("the line is too long")
        if line.endswith(b"\n") and line.strip():
            yield json.loads(line)


def _game_info(values: dict[str, Any]) -> GameInfo:
    shapes = {"conversion": 3, "sales_profit": N_PRODUCTS}
    arrays: dict[str, Any] = {key: np.array(values[key], float).reshape(size) for key, size in shapes.items()}
    return GameInfo(
        **{f.name: values[f.name] + 0 for f in fields(GameInfo) if f.name not in shapes}, **arrays
    )


def _day(line: dict[str, Any]) -> RecordedDay:
    values, sent = line["reports"], line["bundle"]
    reports = DailyReports.empty(int(values["day"]), int(values["missed"]), float(values["balance"]))
    for key, array in vars(reports).items():
        if isinstance(array, np.ndarray):
            array[:] = np.array(values[key], array.dtype).reshape(array.shape)
    bundle = None
    if sent is not None:
        limits = [
            math.inf if limit is None else limit for limit in (*sent["query_limits"], sent["campaign_limit"])
        ]
        bundle = BidBundle(sent["bids"], sent["ads"], limits[:-1], limits[-1]).checked()
    return RecordedDay(reports, bundle, line["fault"], bool(line["asked"]))
