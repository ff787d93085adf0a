"""`tacaa tournament`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from agent import options
from agent.console import note, progress
from agent.standings import print_standings

app = typer.Typer()


@app.command()
def tournament(
    entrants: Annotated[list[str], typer.Argument(metavar="SPEC...", help="2 to 100 strategies.")],
    games: Annotated[
        int | None, typer.Option(help="How many games. Default: the first fully balanced number from 200.")
    ] = None,
    compare: Annotated[
        bool, typer.Option("--compare", help="Put each entrant in the same seat of the same games.")
    ] = False,
    field: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SPEC", help="Compare against this rival; repeatable. Default: the sparring field."
        ),
    ] = None,
    seed: options.Seed = None,
    year: options.Year = None,
    rules_file: options.RulesFile = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: Annotated[Path | None, typer.Option(help="Write the tables of results into this folder.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue or extend the run in --out.")] = False,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Rank strategies, or compare them on the same markets, with 95% intervals."""
    import sim
    from protocol import read_rules

    @contextmanager
    def show_progress(drawn: int, total: int) -> Iterator[Callable[[int], object]]:
        if seed is None:
            note(f"seed {drawn}")
        try:
            with progress(total, "games") as advance:
                yield advance
        except KeyboardInterrupt:
            if out is not None:
                note(f"Stopped. The games so far are in {out}; --resume continues the run.")
            raise

    run: Callable[..., sim.Results] = sim.compare if compare else sim.run_tournament
    if field:
        run = partial(sim.compare, field=field)
    # What a plugin prints must not end up among the results.
    with redirect_stdout(sys.stderr):
        results = run(
            entrants,
            games,
            seed,
            None if year is None and rules_file is None else read_rules(rules_file, year),
            out=out,
            resume=resume,
            overwrite=overwrite,
            workers=workers,
            scheduler=scheduler,
            progress=show_progress,
        )
    print_standings(results, json)
