"""`tacaa replay`."""

import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from agent import options
from agent.console import note, print_json, print_table

app = typer.Typer()


@app.command()
def replay(
    file: Annotated[Path, typer.Argument(help="A recording made by `tacaa play`.")],
    strategy: Annotated[
        str | None, typer.Option(metavar="SPEC", help="Default: the config's, or else the one that played.")
    ] = None,
    config: options.ConfigFile = None,
    json: options.Json = False,
) -> None:
    """Feed a recorded live game to a strategy, and compare its bundles with those sent."""
    from agent.config import load_config
    from agent.live import replay as replaying
    from protocol.recording import read_recording
    from strategies import Spec

    recording, settings = read_recording(file), load_config(config)
    # What a plugin prints must not end up among the results.
    with redirect_stdout(sys.stderr):
        if strategy is not None:
            spec = Spec.parse(strategy)
        else:
            spec = settings.strategy if settings.has_strategy else replaying.recorded_spec(recording)
        days = list(replaying.replay(recording, spec))
    if not recording.complete:
        note("the recording stops before the end of the game")
    if failed := next((day for day in days if day.fault is not None), None):
        note(f"first fault, on day {failed.recorded.reports.day}:")
        traceback.print_exception(failed.fault and failed.fault.__cause__)
    rows = [
        {
            "day": day.recorded.reports.day,
            "profit": day.recorded.reports.balance,
            "bids": day.bundle and day.bundle.bids.tolist(),
            "differs": day.differences,
            "fault": day.fault and str(day.fault),
            "live_fault": day.recorded.fault,
        }
        for day in days
    ]
    if json:
        print_json({"game": recording.game, "strategy": spec.text, "days": rows})
        return
    table = [
        (
            day.recorded.reports.day,
            day.recorded.reports.balance,
            float(day.bundle.bids.mean()) if day.bundle else "",
            day.fault or ("" if day.differences is None else ", ".join(day.differences) or "same"),
            day.recorded.fault or "",
        )
        for day in days
    ]
    same = sum(day.differences == [] for day in days)
    title = f"{spec.text} on game {recording.game}: {same} of {len(days)} bundles as sent"
    print_table(("day", "profit", "mean bid", "against the bundle sent", "live fault"), table, title)
