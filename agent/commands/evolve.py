"""`tacaa evolve`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from agent import options
from agent.console import note, print_json, progress

app = Typer()


@app.command()
def evolve(
    out: Annotated[Path, Option(help="The run's folder. The winner is its best.json.")],
    preset: Annotated[
        str | None, Option(metavar="default|paper", help="CMA-ES, or the paper's genetic algorithm.")
    ] = None,
    strategy: Annotated[
        str | None, Option(metavar="SPEC", help="What to train, and the values to start from. Default: fsm.")
    ] = None,
    generations: Annotated[int | None, Option(help="Default: 100; paper: 200.")] = None,
    population: Annotated[int | None, Option(help="Candidates in a generation. Default: 16.")] = None,
    games: Annotated[int | None, Option(help="For each candidate. Default: 32; paper: 2.")] = None,
    final_games: Annotated[
        int | None, Option(help="For each finalist, on new markets. Default: 256.")
    ] = None,
    tune: Annotated[
        list[str] | None,
        Option(metavar="NAME,...", help="The parameters to change. Default: all numeric ones."),
    ] = None,
    rival: Annotated[
        list[str] | None,
        Option(
            metavar="SPEC", help="Repeatable; they fill seven seats in turn. Default: the sparring field."
        ),
    ] = None,
    step: Annotated[
        float | None, Option(help="The first step size, as a share of each range. Default: 0.1.")
    ] = None,
    champions: Annotated[
        float | None, Option(help="The share of games that seat an earlier champion. Default: 0.25.")
    ] = None,
    dummies: Annotated[
        float | None, Option(help="The share of games against dummies, whose prices are high. Default: 0.")
    ] = None,
    from_defaults: Annotated[
        bool, Option("--from-defaults", help="Start from the declared defaults, not the shipped genome.")
    ] = False,
    runs: Annotated[
        int | None, Option(help="Paper: runs whose winners meet in a play-off. Default: 1.")
    ] = None,
    min_diversity: Annotated[
        float | None, Option(help="Paper: stop a run once its genes' mean deviation is below this.")
    ] = None,
    seed: options.Seed = None,
    year: options.Year = None,
    rules_file: options.RulesFile = None,
    resume: Annotated[bool, Option("--resume", help="Continue the folder's run, with its settings.")] = False,
    overwrite: options.Overwrite = False,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Train a strategy's parameters.

    STRATEGY:genome=OUT/best.json plays the winner. The same command again continues a run that was stopped.
    """
    from protocol import read_rules
    from sim.evolve.plan import plan_run
    from sim.evolve.training import run_plan

    # What a plugin prints must not end up among the results.
    with redirect_stdout(sys.stderr):
        plan = plan_run(
            out,
            resume,
            overwrite,
            preset=preset,
            strategy=strategy,
            generations=generations,
            population=population,
            games=games,
            final_games=final_games,
            tune=tune or None,
            rivals=rival or None,
            step=step,
            champions=champions,
            dummies=dummies,
            from_defaults=from_defaults or None,
            runs=runs,
            min_diversity=min_diversity,
            seed=seed,
            rules=None if year is None and rules_file is None else read_rules(rules_file, year),
        )
        if plan.resumed:
            note(f"resuming {out}")
        if seed is None:
            note(f"seed {plan.settings.seed}")
        with progress(plan.settings.generations, "generations") as advance:
            run = run_plan(plan, workers, scheduler, advance)
    assert run.result is not None
    if json:
        print_json({**run.result, "seed": plan.settings.seed, "genome": str(run.genome)})
        return
    print(
        "Generation {generations:,}, {games:,} games, best fitness {best_fitness:,.0f}".format(**run.result)
    )
    print(f"Play the winner as {plan.start.name}:genome={run.genome}")
