"""How results are put to readers, alike on the terminal, in tables and in reports."""

import math
from typing import Any

from strategies.valuation import Match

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
