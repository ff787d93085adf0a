"""Reading the rows of one results folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from protocol import TOTALS, UserError
from protocol.queries import Ints
from sim.tournament.manifest import Manifest
from sim.tournament.tables import SEATS

_COLUMNS = dict.fromkeys(("game", "entrant", "capacity", "rivals", "forfeited", "missed_days"), "int64")
_COLUMNS |= dict.fromkeys(TOTALS, "float64")


class Part(NamedTuple):
    """One folder of a pool. `numbers` says where its entrants are among the pool's."""

    folder: Path
    manifest: Manifest
    numbers: Ints

    def table(self, name: str, rows: int) -> pd.DataFrame:
        table = pd.read_csv(self.folder / name, nrows=rows, dtype={"name": str}, keep_default_na=False)
        table.insert(0, "seed", self.manifest.seed)
        return table

    def chunks(self) -> Iterator[pd.DataFrame]:
        """The numbers of the complete rows of seats.csv, checked."""
        path, left = self.folder / SEATS, self.manifest.seats.rows
        try:
            with pd.read_csv(
                path, usecols=list(_COLUMNS), dtype=_COLUMNS, nrows=left, chunksize=1 << 17
            ) as reader:
                for chunk in reader:
                    if not (
                        chunk.entrant.between(1, len(self.numbers)).all()
                        and np.isfinite(chunk).all(axis=None)
                    ):
                        raise ValueError("a row has an unknown entrant or lacks a number")
                    left -= len(chunk)
                    yield chunk
            if left:
                raise ValueError(f"{left:,} rows are missing")
        except (ValueError, OverflowError) as error:
            raise UserError(f"{path} is not as tacaa wrote it: {' '.join(str(error).split())}") from None
