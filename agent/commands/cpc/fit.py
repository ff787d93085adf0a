"""`tacaa cpc fit`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from agent import options
from agent.console import print_json, print_table, progress

app = typer.Typer()


@app.command()
def fit(
    out: Annotated[Path, Option(help="Where to save the model, which `cpc:model=PATH` then plays.")],
    logs: Annotated[
        list[Path] | None, Argument(metavar="[LOG...]", help="Game logs, recordings, or folders of them.")
    ] = None,
    seat: options.Seats = None,
    games: Annotated[int | None, Option(help="How many games to simulate. Default: 1,000.")] = None,
    seed: options.Seed = None,
    year: options.Year = None,
    rules_file: options.RulesFile = None,
    workers: options.Workers = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Fit the `cpc` strategy's price model, to logs and recordings or else to simulated games.

    Without --seat, the simulated field is that of the shipped models.
    """
    from protocol import UserError, read_rules
    from protocol.storage import refuse_overwrite
    from sim.cpc_fit import FIELD, simulated_prices
    from strategies.cpc.game.fit import fit_prices, held_out_errors
    from strategies.cpc.game.played import game_files, read_prices
    from strategies.cpc.metrics import shown

    refuse_overwrite(out, overwrite)
    source: dict[str, Any]
    if logs:
        if any(option is not None for option in (seat or None, games, seed, year, rules_file)):
            raise UserError("--seat, --games, --seed and the rules are for simulated games, not for logs")
        paths = game_files(logs)
        games, played, source = len(paths), map(read_prices, paths), {"files": [path.name for path in paths]}
    else:
        rules, seed = read_rules(rules_file, year), options.seeded(seed)
        games = 1000 if games is None else games
        seats = seat or list(FIELD)
        source = {"seed": seed, "seats": seats, "rules": rules.as_json()}
        played = simulated_prices(seats, games, seed, rules, workers)  # type: ignore[assignment]
    paid = []
    with progress(games, "games") as advance:
        for game in played:
            paid.append(game)
            advance(1)
    model, held_out = fit_prices(paid), held_out_errors(paid)
    model.save(out, {"games": games, "held_out": held_out, **source})
    if json:
        print_json({"model": str(out), "year": model.year, "games": games, "held_out": held_out})
        return
    print(f"Fitted {model.year} prices from {games:,} game{'s' * (games > 1)} and saved the model as {out}")
    if held_out:
        rows = [(name.replace("_", " "), *shown(held_out[name])) for name in ("model", "level_mean")]
        print_table(("predictor", "MSE", "MAE", "MAPE"), rows, f"Held-out games: {held_out['games']:,}")
