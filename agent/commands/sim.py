"""`tacaa sim`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from agent import options
from agent.console import print_json, print_table, progress

app = typer.Typer()


@app.command()
def sim(
    seat: options.Seats = None,
    games: Annotated[int | None, typer.Option(help="How many games. Default: 100.")] = None,
    seed: options.Seed = None,
    year: options.Year = None,
    rules_file: options.RulesFile = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    log_dir: Annotated[Path | None, typer.Option(help="Write each game's log into this folder.")] = None,
    overwrite: options.Overwrite = False,
    config: options.ConfigFile = None,
    json: options.Json = False,
) -> None:
    """Play strategies against each other in the simulator.

    Empty seats get `dummy`. A config's [strategy] takes the first seat, and --seat replaces its line-up.
    """
    from agent.config import load_config
    from protocol import TOTALS, read_rules
    from sim import simulate
    from strategies import Spec

    # What a plugin prints must not end up among the results.
    with redirect_stdout(sys.stderr):
        settings = load_config(config)
        given = settings.sim
        rivals = (Spec.parse(rival, settings.folder) for rival in given.rivals or ())
        seats = [Spec.parse(spec) for spec in seat] if seat else [settings.strategy, *rivals]
        rules = read_rules(rules_file or given.rules_file, given.rules if year is None else year)
        games = next(count for count in (games, given.games, 100) if count is not None)
        seed = options.seeded(given.seed if seed is None else seed)
        workers = given.workers if workers is None else workers
        with progress(games, "games") as advance:
            result = simulate(
                seats,
                games,
                seed,
                rules,
                workers=workers,
                scheduler=scheduler,
                log_dir=log_dir,
                overwrite=overwrite,
                progress=advance,
            )
    if json:
        print_json(result.as_json())
        return
    rows = (
        (number, text, mean[0], sd[0], *mean[1:])
        for number, (text, mean, sd) in enumerate(zip(result.seats, result.mean, result.sd, strict=True), 1)
    )
    title = (
        f"{f'Means of {games:,} games' if games > 1 else 'One game'} under {rules.year} rules, seed {seed}"
    )
    print_table(("seat", "strategy", TOTALS[0], "sd", *TOTALS[1:]), rows, title)
