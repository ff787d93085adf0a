"""Running a tournament or a comparison."""

import math
import shutil
import tempfile
import time
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from pathlib import Path
from typing import Any

from protocol import Rules, UserError
from protocol.queries import N_SEATS
from sim.batch import batch_size, split
from sim.seeds import fresh_seed
from sim.sparring import SPARRING_FIELD
from sim.tournament.entry import check_same_run, enter
from sim.tournament.export import write_summaries
from sim.tournament.manifest import MANIFEST, Manifest
from sim.tournament.play import Contest
from sim.tournament.reading import read_results
from sim.tournament.results import Results
from sim.tournament.schedule import ROUNDS_PER_CYCLE
from sim.tournament.writer import Writer, claimed, holds_results
from sim.workers import Workers
from strategies.spec import Spec, SpecLike

MAX_ENTRANTS = 100
MAX_GAMES = 10**7
_USUAL_GAMES = 200
_SECONDS_PER_COMMIT = 1.0

Entrants = Sequence[SpecLike] | Mapping[str, SpecLike]
#: Is told the seed and the number of games to play. What it yields is told the games just finished.
Progress = Callable[[int, int], AbstractContextManager[Callable[[int], object]]]


def compare(
    entrants: Entrants,
    games: int | None = None,
    seed: int | None = None,
    rules: Rules | None = None,
    *,
    field: Sequence[SpecLike] = SPARRING_FIELD,
    **options: Any,
) -> Results:
    """Put each entrant in the same seat of the same games. `field` is repeated to fill the other seven."""
    rivals = [Spec.parse(spec) for spec in ([field] if isinstance(field, str) else field)]
    if not 1 <= len(rivals) < N_SEATS:
        raise UserError(f"a field has 1 to {N_SEATS - 1} strategies, not {len(rivals)}")
    return _run(entrants, (rivals * N_SEATS)[: N_SEATS - 1], games, seed, rules, **options)


def run_tournament(
    entrants: Entrants,
    games: int | None = None,
    seed: int | None = None,
    rules: Rules | None = None,
    **options: Any,
) -> Results:
    """Rank SPECs, or a mapping from names to SPECs.

    The options are `out`, `resume`, `overwrite`, `workers`, `scheduler` and `progress`.
    """
    return _run(entrants, [], games, seed, rules, **options)


def _run(
    entrants: Entrants,
    field: list[Spec],
    games: int | None,
    seed: int | None,
    rules: Rules | None,
    *,
    out: Path | str | None = None,
    resume: bool = False,
    overwrite: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Results:
    entrants = [entrants] if isinstance(entrants, str) else entrants
    if not 2 <= len(entrants) <= MAX_ENTRANTS:
        raise UserError(f"there must be 2 to {MAX_ENTRANTS} entrants, not {len(entrants)}")
    fewest = len(entrants) if len(entrants) > N_SEATS and not field else 1
    if games is not None and not fewest <= games <= MAX_GAMES:
        raise UserError(f"games is {games}; {len(entrants)} entrants take {fewest} to {MAX_GAMES:,}")
    if resume and (out is None or overwrite):
        raise UserError("--resume needs the run's --out folder, and cannot go with --overwrite")
    specs = [Spec.parse(spec) for spec in (entrants.values() if isinstance(entrants, Mapping) else entrants)]
    names = list(entrants) if isinstance(entrants, Mapping) else [spec.text for spec in specs]

    with ExitStack() as stack, ExitStack() as scratch:
        pool = stack.enter_context(Workers(workers, scheduler))
        folder = Path(tempfile.mkdtemp(prefix="tacaa-") if out is None else out).absolute()
        if out is None:
            scratch.callback(shutil.rmtree, folder, ignore_errors=True)
        stack.enter_context(claimed(folder))
        stored = Manifest.read(folder) if resume and (folder / MANIFEST).exists() else None
        if not (stored or overwrite) and holds_results(folder):
            raise UserError(
                f"{out} already holds results; pass --resume or --overwrite, or choose another folder"
            )
        if stored:
            seed = stored.seed if seed is None else seed
            games, rules = games or stored.planned, rules or stored.game_rules
        seed, rules = fresh_seed() if seed is None else int(seed), rules or Rules()
        entered = enter([*specs, *field], [*names, *(f"{spec.text} (field)" for spec in field)], rules.year)
        contest = Contest(specs, field, [entrant.name for entrant in entered], rules, seed)
        cycle = ROUNDS_PER_CYCLE * contest.round
        games = games or cycle * math.ceil(_USUAL_GAMES / cycle)
        manifest = Manifest.model_validate(
            {"mode": "comparison" if field else "tournament", "seed": seed, "rules": rules.as_json()}
            | {"entrants": entered[: len(specs)], "field": entered[len(specs) :]}
            | {"round": contest.round, "planned": games}
        )
        if stored:
            check_same_run(stored, manifest, Path(out or folder))
            manifest = stored.model_copy(update={"planned": games})
        left = range(manifest.games, games)
        with (
            closing(Writer(folder, manifest)) as writer,
            progress(seed, len(left)) if progress else nullcontext(lambda _: None) as advance,
        ):
            _play(contest, left, pool, writer, advance)
        results = read_results(folder)
        if out is None:
            weakref.finalize(results, scratch.pop_all().close)
        else:
            write_summaries(results, folder)
        return results


def _play(
    contest: Contest, games: range, pool: Workers, writer: Writer, advance: Callable[[int], object]
) -> None:
    size = batch_size([*contest.entrants, *contest.field])
    committed = -math.inf
    for outcome in pool.map(contest, split(games, size)):
        writer.add(outcome)
        if time.monotonic() - committed >= _SECONDS_PER_COMMIT:
            writer.commit()
            committed = time.monotonic()
        advance(outcome.games)
    writer.commit()
