"""Reading results folders, alone or pooled. Only the few columns that the fit needs stay in memory."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, get_args

import numpy as np

from protocol import TOTALS, UserError
from protocol.errors import unknown
from protocol.queries import Floats, Ints
from sim.tournament.luck import Luck, Scores, fit
from sim.tournament.manifest import Entrant, Manifest
from sim.tournament.outcome import QUERY_SHAPE
from sim.tournament.part import Part
from sim.tournament.results import Results

#: With fewer rounds their spread is too uncertain, and games serve as units. That errs on the wide side.
_ENOUGH_ROUNDS = 16
_ENOUGH_FOR_OWN, _ENOUGH_FOR_SHARED = 12, 32


def read_results(
    *folders: Path | str, groups: Mapping[str, str] | None = None, luck: Luck | None = None
) -> Results:
    """The results in one folder, or in several as if they were one run. A run may be unfinished.

    Entrants of one name are one entrant. `groups` joins more of them: `{"aston*": "AstonTAC"}`.
    """
    if luck not in (None, *get_args(Luck)):
        raise unknown("luck adjustment", str(luck), get_args(Luck))
    paths = [Path(folder) for folder in folders]
    manifests = [Manifest.read(path) for path in paths]
    _check_pool(paths, manifests)
    entrants, numbers = _entrants(manifests, groups or {})
    parts = [Part(*part) for part in zip(paths, manifests, numbers, strict=True)]
    scores, sums = _read_seats(parts, len(entrants))
    if not sums[:, 0].all():
        raise UserError(f"{entrants[int(sums[:, 0].argmin())].name} has not finished a game yet")
    if luck is None and any(manifest.mode == "series" for manifest in manifests):
        luck = "shared" if len(scores.profit) >= _ENOUGH_FOR_SHARED else "none"
    luck = luck or ("own" if sums[:, 0].min() >= _ENOUGH_FOR_OWN else "none")
    queries = np.zeros((len(entrants), *QUERY_SHAPE))
    for part in parts:
        np.add.at(queries, part.numbers, part.manifest.query_sums / 100)
    mean_capacity = float(np.mean(manifests[0].game_rules.capacities))
    return Results(parts, entrants, luck, fit(scores, mean_capacity, luck), scores, sums, queries)


def _check_pool(paths: Sequence[Path], manifests: Sequence[Manifest]) -> None:
    if not paths:
        raise UserError("name at least one results folder")
    if len({path.resolve() for path in paths}) < len(paths):
        raise UserError("a results folder is named twice")
    for path, manifest in zip(paths, manifests, strict=True):
        if not manifest.games:
            raise UserError(f"{path} holds no finished game yet")
        for what in ("rules", "field"):
            if getattr(manifest, what) != getattr(manifests[0], what):
                raise UserError(f"{paths[0]} and {path} differ in their {what}, so they cannot be pooled")


def _entrants(manifests: Sequence[Manifest], groups: Mapping[str, str]) -> tuple[list[Entrant], list[Ints]]:
    """The pool's entrants, and where each folder's are among them."""
    names = {entrant.name for manifest in manifests for entrant in manifest.entrants}
    renamed: dict[str, Entrant] = {}
    for pattern, group in groups.items():
        members = [name for name in names if name == pattern or fnmatchcase(name.lower(), pattern.lower())]
        if not members:
            raise unknown("entrant", pattern, sorted(names))
        renamed = dict.fromkeys(members, Entrant(name=group, strategy=group)) | renamed
    listed = [[renamed.get(entrant.name, entrant) for entrant in each.entrants] for each in manifests]
    pool: dict[str, Entrant] = {}
    for entrant in (entrant for entrants in listed for entrant in entrants):
        if len({pool.setdefault(entrant.name, entrant).fingerprint, entrant.fingerprint} - {""}) > 1:
            raise UserError(f"{entrant.name} changed between these runs; to pool it anyway, make it a group")
    number = {name: index for index, name in enumerate(pool)}
    return list(pool.values()), [np.array([number[e.name] for e in entrants]) for entrants in listed]


def _read_seats(parts: Sequence[Part], count: int) -> tuple[Scores, Floats]:
    """The scores, and by entrant its seats, forfeits and missed days, and the sums of TOTALS."""
    manifests = [part.manifest for part in parts]
    length = manifests[0].round
    if any(m.round != length for m in manifests) or max(m.games for m in manifests) < _ENOUGH_ROUNDS * length:
        length = 1
    seeds = list(dict.fromkeys(manifest.seed for manifest in manifests))
    rows = sum(manifest.seats.rows for manifest in manifests)
    columns: list[Any] = [
        np.empty(rows, kind) for kind in (np.int64, np.int16, np.int32, np.int8, np.float64)
    ]
    sums, done = np.zeros((count, 3 + len(TOTALS))), 0
    for part in parts:
        for chunk in part.chunks():
            entrant = part.numbers[chunk.entrant.to_numpy() - 1]
            # A forfeit earns nothing, but does not wipe out a loss.
            chunk["profit"] = np.where(chunk.forfeited, np.minimum(chunk.profit, 0), chunk.profit)
            # Runs with one seed share their markets, so their games of one number form one unit.
            unit = chunk.game // length * len(seeds) + seeds.index(part.manifest.seed)
            read = (unit, entrant, chunk.capacity, chunk.rivals, chunk.profit)
            for column, values in zip(columns, read, strict=True):
                column[done : done + len(chunk)] = values
            for index, name in enumerate((None, "forfeited", "missed_days", *TOTALS)):
                sums[:, index] += np.bincount(entrant, chunk[name] if name else None, count)
            done += len(chunk)
    if (columns[0][1:] < columns[0][:-1]).any():
        order = columns[0].argsort(kind="stable")
        for column in columns:
            column[:] = column[order]
    return Scores(*columns), sums
