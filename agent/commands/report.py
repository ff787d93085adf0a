"""`tacaa report`."""

from pathlib import Path
from typing import Annotated

import typer

from agent import options
from agent.console import note
from agent.standings import Groups, parse_groups

app = typer.Typer()


@app.command()
def report(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            help="A game log, a recording, or the folder of a tournament, series or training run. "
            "Several tournaments or series are pooled.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The page to write.")] = Path("report.html"),
    group: Groups = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Draw a game, a tournament or a training run as one HTML page that works offline."""
    from sim import write_report

    note(f"Wrote {write_report(*paths, out=out, overwrite=overwrite, groups=parse_groups(group))}")
