"""The files of a training run: writing them, and reading them back."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from protocol import UserError
from protocol.queries import Floats
from protocol.storage import read_document, replacing, write_document
from sim.evolve.search import Generation
from sim.tournament.wording import MATCHES
from strategies import genome
from strategies.fsm.encoding import POSITIONS
from strategies.spec import Spec
from strategies.valuation import Match

FORMAT_VERSION = 1
RUN, HISTORY, CHECKPOINT = "run.json", "history.csv", "checkpoint.json"
BEST, LATEST, TABLE_II = "best.json", "latest.json", "positions.csv"
FILES = (BEST, LATEST, HISTORY, TABLE_II, CHECKPOINT, RUN)


@dataclass(frozen=True, eq=False)
class TrainingRun:
    folder: Path
    settings: dict[str, Any]
    #: `generations`, `games` and `best_fitness`. None until the run has finished.
    result: dict[str, Any] | None
    history: list[Generation]
    #: The genome file of the winner or, in an unfinished run, of the leader; and the values in it.
    genome: Path
    parameters: dict[str, Any]


def read_training_run(folder: Path | str) -> TrainingRun:
    """Read a run's folder, finished or not. It loads no strategy."""
    folder = Path(folder)
    record = read_record(folder)
    try:
        with (folder / HISTORY).open(encoding="utf-8-sig", newline="") as file:
            rows = [{key: cell or None for key, cell in row.items()} for row in csv.DictReader(file)]
        history = TypeAdapter(list[Generation]).validate_python(rows)
    except OSError as error:
        raise UserError(f"cannot read {folder / HISTORY}: {error.strerror}") from error
    except ValueError, csv.Error:
        raise UserError(f"{folder / HISTORY} was changed; `tacaa evolve --resume` writes it again") from None
    path = folder / (BEST if record.get("result") else LATEST)
    parameters = read_document(path, "genome", genome.FORMAT_VERSION).get("parameters", {})
    return TrainingRun(folder, record["settings"], record.get("result"), history, path, parameters)


def read_record(folder: Path) -> dict[str, Any]:
    record = read_document(folder / RUN, "training", FORMAT_VERSION)
    if not isinstance(record.get("settings"), dict):
        raise UserError(f"{folder / RUN} has no table of settings")
    return record


def write_record(folder: Path, record: Mapping[str, Any]) -> None:
    write_document(folder / RUN, "training", FORMAT_VERSION, record)


def write_history(folder: Path, history: Iterable[Generation]) -> None:
    _write_table(folder / HISTORY, Generation._fields, history)


def write_positions(folder: Path, positions: Floats) -> None:
    order = (Match.PERFECT, Match.GOOD, Match.NEUTRAL, Match.WEAK, Match.BAD, Match.VERY_BAD)
    rows = ((MATCHES[match], *np.round(positions[match], 2)) for match in order)
    _write_table(folder / TABLE_II, ("match", *POSITIONS), rows)


def write_spec(path: Path, spec: Spec, year: int, **provenance: Any) -> None:
    """Store every value, tuned or not: the genome then plays the same when defaults change."""
    genome.write_genome(path, spec.name, spec.resolved(year), **provenance)


def _write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
