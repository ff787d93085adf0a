"""Summary tables as CSV files and as JSON."""

from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from protocol.storage import replacing
from sim.tournament.tables import plain
from sim.tournament.writer import SUMMARIES

if TYPE_CHECKING:
    from sim.tournament.results import Results


def write_summaries(results: Results, folder: Path) -> None:
    for name in SUMMARIES:
        table = getattr(results, name).round(6)
        for column in {"name", "other", "strategy"}.intersection(table.columns):
            table[column] = table[column].map(plain)
        with replacing(folder / f"{name}.csv") as scratch:
            table.to_csv(scratch, index=False, lineterminator="\n")


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows for JSON: `low` and `high` become an `interval`, and NaN becomes null."""
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    for row, prefix in product(rows, ("", "ratio_")):
        if f"{prefix}low" in row:
            bounds = [row.pop(f"{prefix}low"), row.pop(f"{prefix}high")]
            row[f"{prefix}interval"] = None if None in bounds else bounds
    return rows
