"""`tacaa demo`."""

import secrets
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from agent import options
from agent.console import note
from agent.hosted import print_hosted_game

app = typer.Typer()

_RIVALS = ("value", "fsm", "constant:bid=0.3")


@app.command()
def demo(
    strategy: Annotated[str | None, Option(metavar="SPEC", help="What the live agent plays.")] = None,
    seat: options.Seats = None,
    seed: options.Seed = None,
    year: options.Year = None,
    log_dir: Annotated[Path | None, Option(help="Write the game's log here.")] = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Play a whole live game, over TCP, against a local server and its bidders."""
    from pydantic import SecretStr

    from agent.config import ServerConfig
    from agent.live.run import play_in_reactor
    from protocol import UserError, read_rules
    from protocol.queries import N_SEATS
    from sim import Server, ServerPlan
    from sim.seeds import fresh_seed
    from strategies.spec import DEFAULT_STRATEGY, Spec

    if seat and len(seat) >= N_SEATS:
        raise UserError(f"the live agent has {N_SEATS - 1} rivals, but {len(seat)} seats were given")
    plan = ServerPlan(
        seats=seat or _RIVALS,
        seed=fresh_seed() if seed is None else seed,
        rules=read_rules(year=year),
        log_dir=log_dir,
        overwrite=overwrite,
    )
    with redirect_stdout(sys.stderr):
        spec = Spec.parse(strategy or DEFAULT_STRATEGY)
        server = Server(plan, port=0, note=note)
        account = ServerConfig(port=server.port, name="tacaa", password=SecretStr(secrets.token_hex()))

        def agent(reactor: Any) -> Any:
            return play_in_reactor(reactor, account, spec, seed=plan.seed)

        note(f"The agent tacaa plays {spec.text} on {server.host}:{server.port}. Seed {plan.seed}.")
        played = server.run(clients=[agent])
    if not played:
        raise typer.Exit(130)
    print_hosted_game(played[0], json)
