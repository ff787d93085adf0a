"""A ranking on the terminal."""

import math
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
#: With more entrants, only neighbours in the ranking are compared on the terminal.
_ALL_PAIRS_UP_TO = 6


def parse_groups(typed: list[str] | None) -> dict[str, str]:
    groups = {}
    for text in typed or ():
        pattern, _, name = text.rpartition("=")
        if not (pattern and name):
            raise UserError(f"--group takes PATTERN=NAME, as in 'aston*=Aston', not {text!r}")
        groups[pattern] = name
    return groups


def print_standings(results: "Results", json: bool = False, versus: str | None = None) -> None:
    """With `versus`, every other entrant is compared with that one."""
    ranking = results.ranking
    pairs = results.differences if versus is None else results.versus(versus)
    if results.forfeit_count:
        first = results.forfeits(1).iloc[0]
        note(
            f"warning: {results.forfeit_count:,} seats were forfeited; the first by {first['name']} "
            f"on day {first.day} of game {first.game}: {first.cause}"
        )
    if json:
        print_json(results.as_json(versus))
        return
    rows = (
        (row.rank, row.name, row.profit, _span(row.low, row.high), row.raw_profit, row.seats, row.forfeits)
        for row in ranking.itertuples()
    )
    adjusted = "profit" if results.luck == "none" else "luck-adjusted profit"
    header = ("rank", "entrant", adjusted, "95% interval", "plain mean", "seats", "forfeits")
    print_table(header, rows, results.title)
    if versus is None and len(ranking) > _ALL_PAIRS_UP_TO:
        pairs = pairs.drop_duplicates("name")
    print()
    print_table(
        ("entrant", "against", "difference", "95% interval", "earns", "95% interval", "clear"),
        (
            (
                row.name,
                row.other,
                row.difference,
                _span(row.low, row.high),
                "-" if math.isnan(row.ratio) else f"{row.ratio:.1%}",
                _span(row.ratio_low, row.ratio_high, ".1%"),
                "yes" if row.low > 0 or row.high < 0 else "no",
            )
            for row in pairs.itertuples()
        ),
    )


def _span(low: float, high: float, form: str = ",.0f") -> str:
    return "-" if math.isnan(low) else f"{low:{form}} to {high:{form}}"
