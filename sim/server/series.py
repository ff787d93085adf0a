"""Games back to back, each started as soon as its agents are there."""

import math
from collections.abc import Callable, Sequence

from sim.server.game import play_game
from sim.server.lobby import Lobby
from sim.server.local import LocalEntrant
from sim.server.plan import ServerPlan
from sim.server.results import HostedGame
from sim.server.seat import Entrant
from sim.tournament.series import Series
from strategies.spec import Spec

BETWEEN_GAMES = 3.0  # for an agent to ask for its next game; after that it is seated unasked


async def play_series(
    plan: ServerPlan,
    specs: Sequence[Spec],
    lobby: Lobby,
    on_game: Callable[[HostedGame], object],
    note: Callable[[str], object],
    results: Series | None,
) -> None:
    alarm, dummy = lobby.alarm, Spec.parse("dummy")

    def entrant(number: int) -> Entrant:
        if number < plan.remote:
            return lobby.roster[number]
        spec = specs[number - plan.remote] if number < plan.entrants else dummy
        return LocalEntrant(spec, alarm, plan.patience, note)

    await alarm.until(lambda: 0 if len(lobby.entrants) >= plan.remote else math.inf)
    # Seating by name, not by arrival, lets a seed deal the same games again.
    lobby.roster = sorted(list(lobby.entrants.values())[: plan.remote], key=lambda each: each.name)
    for game in range(plan.games):
        if game and plan.remote:
            await _gather(lobby, note)
        lobby.start_game(game)
        deal = plan.deal(game)
        on_game(await play_game(plan, game, deal, [*map(entrant, deal.entrants)], alarm, results))
        # After the last game too: hanging up on an agent that is still writing could cost it its score.
        await _let_finish(lobby)
    for session in list(lobby.sessions):
        session.close()
    await alarm.until(lambda: math.inf if lobby.sessions else 0)


async def _let_finish(lobby: Lobby) -> None:
    """Wait briefly for the connected agents to ask for another game, or to quit."""
    expected = [entrant for entrant in lobby.roster if entrant.connection]
    limit = lobby.alarm.now() + BETWEEN_GAMES
    await lobby.alarm.until(lambda: 0 if all(each.ready or each.resigned for each in expected) else limit)


async def _gather(lobby: Lobby, note: Callable[[str], object]) -> None:
    """Wait for as long as it takes if nobody is left, and give absentees' places to newcomers."""

    def anyone() -> bool:
        return any(entrant.connection for entrant in lobby.entrants.values())

    if not anyone():
        note(f"No agent is connected; game {lobby.next_game} waits for one.")
        await lobby.alarm.until(lambda: 0 if anyone() else math.inf)
    newcomers = [entrant for entrant in lobby.entrants.values() if entrant not in lobby.roster]
    for place, absent in enumerate(lobby.roster):
        if newcomers and not absent.connection:
            lobby.roster[place] = newcomers.pop(0)
            del lobby.entrants[absent.name]
            note(f"{lobby.roster[place].name} takes the place of {absent.name}.")
