"""`tacaa play`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from agent import options
from agent.console import print_json, print_table

app = typer.Typer()


@app.command()
def play(
    config: Annotated[
        Path | None, typer.Option(help="A TOML config or an AgentWare aw.conf; options override it.")
    ] = None,
    host: Annotated[str | None, typer.Option(help="The server. Default: 127.0.0.1.")] = None,
    port: Annotated[int | None, typer.Option(help="Its port. Default: 6502.")] = None,
    name: Annotated[str | None, typer.Option(help="The account. Default: tacaa.")] = None,
    strategy: Annotated[
        str | None, typer.Option(metavar="SPEC", help="As name or name:key=value,...")
    ] = None,
    games: Annotated[int | None, typer.Option(help="How many games; 0 plays for ever. Default: 1.")] = None,
    seed: options.Seed = None,
    record_dir: Annotated[
        Path | None, typer.Option(help="Where games are recorded. Default: recordings.")
    ] = None,
    no_record: Annotated[bool, typer.Option("--no-record", help="Record nothing.")] = False,
    log_json: Annotated[bool, typer.Option("--log-json", help="Log as JSON lines.")] = False,
    json: options.Json = False,
) -> None:
    """Play live on a TAC/AA server.

    The password comes from TACAA_PASSWORD or the config. Ctrl-C leaves a safe bundle in force and quits.
    """
    from agent.config import load_config, with_options
    from agent.live.logs import make_log
    from agent.live.run import play_until_done
    from protocol import TOTALS
    from strategies import Spec

    settings = load_config(config)
    server = with_options(settings.server, host=host, port=port, name=name)
    record = False if no_record else (True if record_dir else None)
    plan = with_options(settings.play, games=games, seed=seed, record=record, record_dir=record_dir)
    # What a plugin prints must not end up among the results.
    with redirect_stdout(sys.stderr):
        spec = settings.strategy if strategy is None else Spec.parse(strategy)
    results: list[dict[str, Any]] = []

    def finished(recording: Any) -> None:
        results.append({"game": recording.game, **recording.totals, "missed_days": recording.missed_days})
        if json:
            print_json(results[-1])

    try:
        play_until_done(server, spec, plan, make_log(log_json), finished)
    finally:
        if results and not json:
            rows = [[str(result["game"]), *list(result.values())[1:]] for result in results]
            if len(rows) > 1:
                rows.append(
                    ["mean", *(sum(column) / len(results) for column in list(zip(*rows, strict=True))[1:])]
                )
            print_table(("game", *TOTALS, "missed days"), rows, f"{spec.text} as {server.name}")
