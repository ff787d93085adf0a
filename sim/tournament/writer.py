"""Writing a results folder.

Rows are appended first, and the manifest that counts them is then replaced atomically. Wherever a run is
killed, the manifest describes whole games that are on disk.
"""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from protocol import UserError
from sim.tournament import tables
from sim.tournament.manifest import MANIFEST, Manifest
from sim.tournament.outcome import Outcome

#: The tables that sum a run up. They are written when it ends.
SUMMARIES = ("ranking", "differences", "capacities", "queries")
_SUMMARY_FILES = tuple(f"{name}.csv" for name in SUMMARIES)
_FILES = (MANIFEST, tables.SEATS, tables.FORFEITS, *_SUMMARY_FILES)


def holds_results(folder: Path) -> bool:
    """A run that ended before its first game left nothing worth keeping."""
    if (folder / MANIFEST).exists():
        return Manifest.read(folder).games > 0
    return any((folder / name).exists() for name in _FILES)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder. The claim ends with the process, however that ends."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file; results need a folder")
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder / ".lock", timeout=0, thread_local=False))
        except Timeout:
            raise UserError(f"another run is writing to {folder}") from None
        yield


class Writer:
    """Continues a claimed folder from where `manifest` stands. A new manifest replaces what was there."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self._queries = manifest.query_sums
        self._names: list[str] = []
        if not manifest.games:
            manifest.write(folder)
        with ExitStack() as stack:
            self._seats, self._forfeits = (
                stack.enter_context(closing(tables.Table(folder / name, columns, written)))
                for name, columns, written in (
                    (tables.SEATS, tables.SEAT_COLUMNS, manifest.seats),
                    (tables.FORFEITS, tables.FORFEIT_COLUMNS, manifest.forfeits),
                )
            )
            for name in _SUMMARY_FILES:
                (folder / name).unlink(missing_ok=True)
            self.close = stack.pop_all().close

    def add(self, outcome: Outcome) -> None:
        newcomers = self.manifest.entrants[len(self._names) :]
        self._names += [tables.quoted(entrant.name) for entrant in newcomers]
        self._seats.append(tables.seat_lines(outcome, self._names))
        self._forfeits.append(tables.forfeit_lines(outcome))
        earlier, self._queries = self._queries, np.array(outcome.queries)
        self._queries[: len(earlier)] += earlier
        self.manifest.games += outcome.games

    def commit(self) -> None:
        """Make the games added so far survive a kill or a power cut."""
        self._seats.sync()
        self._forfeits.sync()
        self.manifest.queries = list(map(int, self._queries.ravel().tolist()))
        self.manifest.write(self.folder)
