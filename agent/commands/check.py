"""`tacaa check`."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import Annotated

import typer

from agent import options
from agent.console import note, print_json

app = typer.Typer()


@app.command()
def check(
    spec: Annotated[str, typer.Argument(metavar="SPEC", help="A strategy, such as my_bidder.py or value.")],
    seed: Annotated[int, typer.Option(help="Chooses the test games.")] = 0,
    json: options.Json = False,
) -> None:
    """Test a strategy against the contract that the built-in ones keep."""
    from sim.check import run_checks

    outcomes, results = [], sys.stdout
    # What a plugin prints must not end up among the results.
    with redirect_stdout(sys.stderr):
        for outcome in run_checks(spec, seed):
            outcomes.append(outcome)
            if not json:
                status = "FAILED" if outcome.status == "failed" else outcome.status
                print(f"{status:8} {outcome.check:17} {outcome.detail}", file=results, flush=True)
                if outcome.advice:
                    print(f"{'':26} {outcome.advice}", file=results, flush=True)
    failed = [outcome.check for outcome in outcomes if outcome.status == "failed"]
    if json:
        checks = [asdict(outcome) for outcome in outcomes]
        print_json({"strategy": spec, "seed": seed, "passed": not failed, "checks": checks})
    if failed:
        note(f"error: {spec} failed: {', '.join(failed)}")
        raise typer.Exit(1)
