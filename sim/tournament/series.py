"""The results of games that are played one by one, as on the local server."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

from numpy.typing import ArrayLike

from protocol import Rules, UserError
from sim.batch import Forfeit
from sim.tournament.manifest import Entrant, Manifest
from sim.tournament.outcome import Tally
from sim.tournament.writer import Writer, claimed, holds_results


def refuse_used_folder(folder: Path, overwrite: bool) -> None:
    if not overwrite and holds_results(folder):
        raise UserError(f"{folder} already holds results; choose another folder or pass --overwrite")


class Series:
    """A context manager that writes a results folder. Seats that bear one name are one entrant."""

    def __init__(self, folder: Path | str, rules: Rules, seed: int, overwrite: bool = False) -> None:
        self.folder = Path(folder)
        with ExitStack() as stack:
            stack.enter_context(claimed(self.folder))
            refuse_used_folder(self.folder, overwrite)
            manifest = Manifest.model_validate({"mode": "series", "seed": seed, "rules": rules.as_json()})
            self._writer = stack.enter_context(closing(Writer(self.folder, manifest)))
            self._open = stack.pop_all()

    def add(
        self, tally: Tally, names: Sequence[str], forfeits: Sequence[Forfeit] = (), missed_days: ArrayLike = 0
    ) -> None:
        """Store a finished game at once. `tally` has followed its market, and names are by seat."""
        known = self._writer.manifest.entrants
        numbers = {entrant.name: number for number, entrant in enumerate(known)}
        for name in names:
            if numbers.setdefault(name, len(known)) == len(known):
                known.append(Entrant(name=name, strategy=name))
        seating = [numbers[name] for name in names]
        outcome = tally.outcome(seating, list(numbers), len(known), forfeits)
        outcome.seats["missed_days"][:] = missed_days
        self._writer.add(outcome)
        self._writer.commit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # These load pandas, which a server that keeps no results need not wait for.
        from sim.tournament.export import write_summaries
        from sim.tournament.reading import read_results

        with self._open:
            if self._writer.manifest.games:
                write_summaries(read_results(self.folder), self.folder)
