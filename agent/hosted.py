"""A hosted game's result on the terminal."""

from typing import TYPE_CHECKING

from agent.console import note, print_json, print_table

if TYPE_CHECKING:
    from sim import HostedGame


def print_hosted_game(game: HostedGame, json: bool) -> None:
    from protocol import TOTALS

    ranked = sorted(game.advertisers, key=lambda seat: -seat.totals["profit"])
    if json:
        print_json(game.as_json())
    else:
        rows = [
            (rank, seat.name, seat.capacity, f"{seat.manufacturer} {seat.component}", *seat.totals.values())
            for rank, seat in enumerate(ranked, 1)
        ]
        print_table(("rank", "name", "capacity", "specialty", *TOTALS), rows, f"Game {game.game}")
    for seat in ranked:
        if seat.missed_days and not seat.forfeit:
            note(f"{seat.name} sent no bundle in time on {seat.missed_days} day(s) of game {game.game}.")
