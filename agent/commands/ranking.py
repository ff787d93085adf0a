"""`tacaa ranking`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from agent import options
from agent.standings import Groups, parse_groups, print_standings

app = typer.Typer()

Versus = Annotated[str | None, typer.Option(metavar="NAME", help="Set every entrant against this one.")]


@app.command()
def ranking(
    folders: Annotated[list[Path], typer.Argument(metavar="FOLDER...", help="Results to read and pool.")],
    group: Groups = None,
    versus: Versus = None,
    luck: Annotated[
        str | None,
        typer.Option(
            metavar="own|shared|none",
            help="Fit the worth of luck for each entrant, for all at once, or not. "
            "Default: shared for a series on a server, else own.",
        ),
    ] = None,
    json: options.Json = False,
) -> None:
    """Rank the entrants of stored tournaments or server series."""
    from sim import read_results

    adjustment: Any = luck
    print_standings(read_results(*folders, groups=parse_groups(group), luck=adjustment), json, versus)
