"""`tacaa serve`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from agent import options
from agent.console import note
from agent.hosted import print_hosted_game
from agent.standings import print_standings

if TYPE_CHECKING:
    from sim.server.results import HostedGame

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, Option(help="0 takes a free one.")] = 6502,
    host: Annotated[
        str, Option(help="The address to listen on. Any but loopback needs --accounts.")
    ] = "127.0.0.1",
    accounts: Annotated[Path | None, Option(help="Admit only the names in this file.")] = None,
    remote: Annotated[int, Option(help="Remote agents to wait for.")] = 1,
    seat: options.Seats = None,
    games: Annotated[int, Option(help="Games to play before exiting.")] = 1,
    seed: options.Seed = None,
    year: options.Year = None,
    rules_file: options.RulesFile = None,
    timeout: Annotated[
        float | None, Option(help="Seconds that a day waits for an answer. Default: 10.")
    ] = None,
    seconds_per_day: Annotated[
        float | None, Option(help="A fixed clock, as on the official server. Default: wait only for bids.")
    ] = None,
    log_dir: Annotated[Path | None, Option(help="Write each game's log here.")] = None,
    out: Annotated[Path | None, Option(help="Write results here, as a tournament does, and rank.")] = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Host games for remote agents, Java ones included. Dummies fill the empty seats."""
    from protocol import read_rules
    from sim.seeds import fresh_seed
    from sim.server.hosting import Server
    from sim.server.plan import ServerPlan

    plan = ServerPlan(
        remote=remote,
        seats=seat or (),
        games=games,
        seed=fresh_seed() if seed is None else seed,
        rules=read_rules(rules_file, year),
        timeout=timeout,
        seconds_per_day=seconds_per_day,
        log_dir=log_dir,
        out=out,
        overwrite=overwrite,
    )
    results = sys.stdout

    def show(game: HostedGame) -> None:
        with redirect_stdout(results):
            print_hosted_game(game, json)

    # What a plugin prints must not end up among the results.
    with redirect_stdout(sys.stderr):
        server = Server(plan, port, host, accounts, note)
        note(f"Listening on {server.host}:{server.port} for {remote} remote agent(s). Seed {plan.seed}.")
        played = server.run(show)
    if out and played and not json:
        from sim import read_results

        print()
        print_standings(read_results(out))
    if len(played) < games:
        note(f"Stopped after {len(played)} of {games} games.")
        raise typer.Exit(130)
