"""`tacaa log`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from agent import options
from agent.console import note, print_json, print_table

app = typer.Typer()


@app.command()
def log(
    file: Annotated[Path, Argument(help="A .slg or .slg.gz log, the official server's or tacaa's.")],
    csv: Annotated[Path | None, Option(help="Also write a row per day, advertiser and query here.")] = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Summarise or export a game log."""
    from protocol import TOTALS, UserError
    from protocol.log.reader import GameLog
    from protocol.log.tables import summarize_log
    from protocol.storage import refuse_overwrite, replacing

    game = GameLog(file)
    if csv is None:
        summary = summarize_log(game)
    else:
        if csv.exists() and csv.samefile(file):
            raise UserError(f"{csv} is the log itself; choose another name for the table")
        refuse_overwrite(csv, overwrite)
        with replacing(csv) as scratch, scratch.open("w", encoding="utf-8", newline="") as table:
            summary = summarize_log(game, table)
    if game.cut_short:
        note(f"{file} was cut short: it holds {summary['days']} whole days of {game.days}.")
    if json:
        print_json(summary)
        return
    rows = [
        (
            seat["name"],
            seat["capacity"],
            f"{seat['manufacturer']} {seat['component']}",
            *map(seat.get, TOTALS),
        )
        for seat in sorted(summary["advertisers"], key=lambda seat: -seat["profit"])
    ]
    title = f"Game {game.game}, {game.year} rules, {summary['days']} days"
    print_table(("name", "capacity", "specialty", *TOTALS), rows, title)
