"""What commands show: results on standard output, progress and notes on standard error."""

import json
import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

_SECONDS_PER_LINE = 10.0


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Numbers are rounded and set right; all else is shown as plain text, never as markup or controls."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(value: object, decimals: int = 2) -> Text:
        if isinstance(value, float):
            return Text(f"{value:z,.{decimals}f}", justify="right")
        if isinstance(value, int):
            return Text(f"{value:,}", justify="right")
        return Text("".join(c if c.isprintable() else "?" for c in str(value)))

    table = Table(title=title and cell(title), box=box.SIMPLE_HEAD, title_justify="left", show_edge=False)
    for name in header:
        table.add_column(cell(name), overflow="fold")
    rows = list(rows)
    large = {
        column
        for row in rows
        for column, value in enumerate(row)
        if isinstance(value, float) and 1000 <= abs(value) < math.inf
    }
    for row in rows:
        table.add_row(*(cell(value, 0 if column in large else 2) for column, value in enumerate(row)))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


@contextmanager
def progress(total: int, unit: str) -> Iterator[Callable[[int], object]]:
    """Yield a function that takes the number of units just finished. Short runs show nothing."""
    from tqdm import tqdm

    if sys.stderr.isatty():
        with tqdm(total=total, unit=f" {unit}", delay=2, mininterval=0.2, leave=False) as bar:
            yield bar.update
        return
    # A log file gets an occasional plain line, not a bar that is redrawn.
    began = shown = time.monotonic()
    done = 0

    def advance(count: int) -> None:
        nonlocal done, shown
        done, now = done + count, time.monotonic()
        if done and now - shown >= _SECONDS_PER_LINE:
            shown = now
            left = tqdm.format_interval((now - began) * max(total - done, 0) / done)
            note(f"{done:,} of {total:,} {unit}, about {left} left")

    yield advance
