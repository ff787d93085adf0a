"""What commands show: results on standard output, progress and notes on standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager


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

    def cell(value: object) -> Text:
        if isinstance(value, float):
            return Text(f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.2f}", justify="right")
        if isinstance(value, int):
            return Text(f"{value:,}", justify="right")
        return Text("".join(c if c.isprintable() else "?" for c in str(value)))

    table = Table(title=title and cell(title), box=box.SIMPLE_HEAD, title_justify="left", show_edge=False)
    for name in header:
        table.add_column(cell(name), overflow="fold")
    for row in rows:
        table.add_row(*map(cell, row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


@contextmanager
def progress(total: int, unit: str) -> Iterator[Callable[[int], object]]:
    """Yield a function that takes the number of units just finished. Short runs show nothing."""
    from tqdm import tqdm

    # A log file gets an occasional line instead of a bar redrawn several times a second.
    interval = 0.2 if sys.stderr.isatty() else 10.0
    with tqdm(
        total=total, unit=f" {unit}", delay=2, mininterval=interval, maxinterval=30, leave=False
    ) as bar:
        yield bar.update
