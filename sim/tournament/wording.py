"""How results are put to readers, alike on the terminal, in tables and in reports."""

import math
from typing import TYPE_CHECKING, Any

from strategies.valuation import Match

if TYPE_CHECKING:
    from sim.tournament.results import Results

MATCHES = [match.name.lower().replace("_", " ") for match in Match]
#: With more entrants, a table of pairs shows only neighbours in the ranking.
ALL_PAIRS_UP_TO = 6
PAIR_HEADER = ("entrant", "against", "difference", "95% interval", "clear", "earns", "95% interval")


def span(low: float, high: float, form: str = ",.0f") -> str:
    return "-" if math.isnan(low) else f"{low:{form}} to {high:{form}}"


def pair_rows(pairs: Any) -> list[tuple[object, ...]]:
    """The cells under PAIR_HEADER, from `Results.differences` or `Results.versus`."""
    if len(pairs) > math.comb(ALL_PAIRS_UP_TO, 2):
        pairs = pairs.drop_duplicates("name")
    return [
        (
            row.name,
            row.other,
            round(row.difference),
            span(row.low, row.high),
            "yes" if row.low > 0 or row.high < 0 else "no",
            "-" if math.isnan(row.ratio) else f"{row.ratio:.1%}",
            span(row.ratio_low, row.ratio_high, ".1%"),
        )
        for row in pairs.itertuples()
    ]


def warnings_on(results: Results) -> list[str]:
    """What makes a ranking say less about the strategies than it seems to."""
    warnings = []
    if results.forfeit_count:
        first = results.forfeits(1).iloc[0]
        warnings.append(
            f"Forfeited seats: {results.forfeit_count:,}. The first is that of {first['name']}, "
            f"on day {first.day} of game {first.game}: {first.cause}"
        )
    late = results.ranking[results.ranking.missed_days > 0]
    if len(late):
        counts = ", ".join(f"{row.name} {row.missed_days:,}" for row in late.itertuples())
        warnings.append(f"Days that ended without the entrant's bundle: {counts}")
    return warnings
