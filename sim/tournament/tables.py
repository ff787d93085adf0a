"""The CSV tables that grow game by game."""

import os
import zlib
from collections.abc import Sequence
from pathlib import Path

from protocol import COMPONENTS, MANUFACTURERS, TOTALS, UserError
from protocol.storage import as_text
from sim.tournament.manifest import Written
from sim.tournament.outcome import Outcome

SEATS, FORFEITS = "seats.csv", "forfeits.csv"
_DEALT = ("capacity", "manufacturer", "component", "rivals")
SEAT_COLUMNS = ("game", "seat", "entrant", "name", *_DEALT, *TOTALS, "forfeited", "missed_days")
FORFEIT_COLUMNS = ("game", "seat", "name", "day", "cause")
_SEAT_ROW = "%d,%d,%d,%s,%d,%s,%s,%d,%.2f,%d,%d,%.2f,%d,%.2f,%d,%d\n"
_MAX_CAUSE = 300


def plain(text: str) -> str:
    """Users' text as a cell's value: on one line, and no formula."""
    return as_text("".join(c if c.isprintable() else " " for c in text))


def quoted(text: str) -> str:
    return '"' + plain(text).replace('"', '""') + '"'


def seat_lines(outcome: Outcome, quoted_names: Sequence[str]) -> list[str]:
    """Seats and entrants are numbered from 1, as everywhere that users see them."""
    seats = outcome.seats
    columns = (
        seats["game"].tolist(),
        (seats["seat"] + 1).tolist(),
        (seats["entrant"] + 1).tolist(),
        map(quoted_names.__getitem__, seats["entrant"].tolist()),
        seats["capacity"].tolist(),
        map(MANUFACTURERS.__getitem__, seats["manufacturer"].tolist()),
        map(COMPONENTS.__getitem__, seats["component"].tolist()),
        seats["rivals"].tolist(),
        *seats["totals"].T.tolist(),
        seats["forfeited"].tolist(),
        seats["missed_days"].tolist(),
    )
    return list(map(_SEAT_ROW.__mod__, zip(*columns, strict=True)))


def forfeit_lines(outcome: Outcome) -> list[str]:
    return [
        f"{game},{seat + 1},{quoted(name)},{day},{quoted(cause[:_MAX_CAUSE])}\n"
        for game, seat, name, day, cause in outcome.forfeits
    ]


class Table:
    """Appends to the part of a file that `written` vouches for, and keeps `written` up to date."""

    def __init__(self, path: Path, columns: Sequence[str], written: Written) -> None:
        self._written = written
        if _checksum(path, written.size) != written.crc32:
            raise UserError(f"{path} was changed after it was written, so the run cannot be resumed")
        self._file = path.open("ab")
        self._file.truncate(written.size)
        if not written.size:
            self._write(",".join(columns) + "\n")

    def append(self, lines: list[str]) -> None:
        self._write("".join(lines))
        self._written.rows += len(lines)

    def sync(self) -> None:
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()

    def _write(self, text: str) -> None:
        data = text.encode()
        self._file.write(data)
        self._file.flush()
        self._written.size += len(data)
        self._written.crc32 = zlib.crc32(data, self._written.crc32)


def _checksum(path: Path, size: int) -> int:
    checksum = 0
    if size:
        with path.open("rb") as file:
            while block := file.read(min(size - file.tell(), 1 << 20)):
                checksum = zlib.crc32(block, checksum)
    return checksum
