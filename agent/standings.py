"""A ranking on the terminal."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from agent.console import note, print_json, print_table
from protocol.errors import UserError

if TYPE_CHECKING:
    from sim import Results

Groups = Annotated[
    list[str] | None,
    Option("--group", metavar="PATTERN=NAME", help="Count these entrants as one, as in 'aston*=Aston'."),
]


def parse_groups(typed: list[str] | None) -> dict[str, str]:
    groups = {}
    for text in typed or ():
        pattern, _, name = text.rpartition("=")
        if not (pattern and name):
            raise UserError(f"--group takes PATTERN=NAME, as in 'aston*=Aston', not {text!r}")
        groups[pattern] = name
    return groups


def print_standings(results: Results, json: bool = False, versus: str | None = None) -> None:
    """With `versus`, every other entrant is compared with that one."""
    from sim.tournament.tables import plain
    from sim.tournament.wording import PAIR_HEADER, pair_rows, span, warnings_on

    pairs = results.differences if versus is None else results.versus(versus)
    for warning in warnings_on(results):
        note(f"warning: {plain(warning)}")
    if json:
        print_json(results.as_json(versus))
        return
    rows = (
        (r.rank, r.name, round(r.profit), span(r.low, r.high), round(r.raw_profit), r.seats, r.forfeits)
        for r in results.ranking.itertuples()
    )
    adjusted = "profit" if results.luck == "none" else "luck-adjusted profit"
    header = ("rank", "entrant", adjusted, "95% interval", "plain mean", "seats", "forfeits")
    print_table(header, rows, results.title)
    print()
    print_table(PAIR_HEADER, pair_rows(pairs))
