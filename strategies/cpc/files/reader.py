"""Reading keywords and their prices from a user's file."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from protocol.errors import UserError
from protocol.queries import Floats
from strategies.cpc.files.columns import Header
from strategies.cpc.files.money import currency_in, decimal_mark, one_currency, read_amount
from strategies.cpc.files.tables import Table, find_table

MAX_KEYWORD_LENGTH = 500
MAX_PRICE = 1e9
# "total wine" is a keyword; "Total", "Total: Account" and "Total - Search" are sums.
_TOTAL = re.compile(
    r"(Grand [Tt]otal|Sub-?total|Total[es]?|TOTALS?|Totaal|Gesamt|Summe|Итого|Всего|合計)"  # noqa: RUF001
    r"\s*($|:|[-\u2013\u2014]\s)|total:"
)
_BLANKS = {"", "-", "--", "\u2013", "\u2014", "n/a", "na", "nan", "null", "none"}


@dataclass(frozen=True, eq=False)
class KeywordFile:
    """A file's usable rows, and how it was read."""

    keywords: list[str]
    prices: Floats  # empty if prices were not asked for
    currency: str | None
    keyword_column: str
    cpc_column: str | None
    skipped: dict[str, int]  # rows, by reason

    @property
    def summary(self) -> str:
        parts = [f"{len(self.keywords):,} usable rows"]
        if self.keyword_column:
            parts.append(f"keywords from {self.keyword_column!r}")
        if self.cpc_column is not None:
            parts.append(f"prices from {self.cpc_column!r} in {self.currency or 'an unstated currency'}")
        if self.skipped:
            reasons = ", ".join(f"{reason}: {count:,}" for reason, count in self.skipped.items())
            parts.append(f"skipped {sum(self.skipped.values()):,} ({reasons})")
        return "; ".join(parts)


def read_keywords(
    path: str | Path,
    *,
    priced: bool = True,
    keyword_column: str | None = None,
    cpc_column: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> KeywordFile:
    """Read an export. With `priced=False` prices are ignored, and a plain list of keywords will do."""
    if decimal not in (None, ".", ","):
        raise UserError(f"the decimal mark is {decimal!r}; it must be '.' or ','")
    try:
        table = find_table(Path(path), lambda row: Header.of(row, keyword_column, cpc_column), encoding)
        _check_header(table.header, priced, keyword_column, cpc_column)
        found = _read(table, priced, decimal)
        if not found.keywords:
            raise UserError(found.summary if found.skipped else "nothing below the header")
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
    return found


def _check_header(header: Header, priced: bool, keyword_column: str | None, cpc_column: str | None) -> None:
    def missing(role: str, chosen: str | None, option: str) -> UserError:
        if not header.listed():
            return UserError("no header row; it needs columns such as Keyword and CPC")
        wanted = f"{role} column" if chosen is None else f"column {chosen!r}"
        return UserError(f"no {wanted} among {header.listed()}; name one with {option}")

    if not header.keywords or (keyword_column and not header.listed()):
        raise missing("keyword", keyword_column, "--keyword-column")
    if priced and not header.prices:
        raise missing("price", cpc_column, "--cpc-column")
    if priced and len(header.prices) > 1:
        raise UserError(f"several price columns ({header.listed(header.prices)}); name one with --cpc-column")


def _read(table: Table, priced: bool, decimal: str | None) -> KeywordFile:
    header = table.header
    width = len(header.names)
    wanted = [0, *header.keywords, *header.prices, header.currency]
    cells: dict[int, list[str | float]] = {column: [] for column in wanted if column is not None}
    lines = []
    for line, row in table.rows:
        if not any(str(cell).strip() for cell in row):
            continue
        if len(row) > width and any(str(cell).strip() for cell in row[width:]):
            raise UserError(
                f"line {line} has more cells than the header; quote any value that has a separator"
            )
        lines.append(line)
        for column, values in cells.items():
            values.append(row[column] if column < len(row) else "")

    column = _keyword_column(header, cells)
    keywords = [_as_keyword(cell) for cell in cells[column]]
    reasons = [_fault(keyword, first) for keyword, first in zip(keywords, cells[0], strict=True)]
    prices, currency = np.empty(0), None
    if priced:
        prices, currency = _prices(header, cells, lines, reasons, decimal)
    return KeywordFile(
        [keyword for keyword, reason in zip(keywords, reasons, strict=True) if not reason],
        prices,
        currency,
        header.names[column],
        header.names[header.prices[0]] if priced else None,
        dict(Counter(filter(None, reasons))),
    )


def _keyword_column(header: Header, cells: dict[int, list[str | float]]) -> int:
    # Of two keyword columns, the one that repeats is the seed or the group from which the other came.
    merits = {column: (len(set(cells[column])), -rank) for column, rank in header.keywords.items()}
    best = [column for column, merit in merits.items() if merit == max(merits.values())]
    if any(cells[column] != cells[best[0]] for column in best[1:]):
        raise UserError(f"several keyword columns ({header.listed(best)}); name one with --keyword-column")
    return best[0]


def _as_keyword(cell: str | float) -> str:
    return " ".join(cell.split()) if isinstance(cell, str) else f"{cell:.15g}"


def _fault(keyword: str, first_cell: str | float) -> str | None:
    if not keyword.strip("-\u2013\u2014` "):
        return "total" if _TOTAL.match(str(first_cell)) else "no keyword"
    if _TOTAL.match(keyword):
        return "total"
    return "keyword too long" if len(keyword) > MAX_KEYWORD_LENGTH else None


def _prices(
    header: Header,
    cells: dict[int, list[str | float]],
    lines: list[int],
    reasons: list[str | None],
    decimal: str | None,
) -> tuple[Floats, str | None]:
    """The usable rows' prices and currency. Rows without a price gain a reason."""
    column = cells[header.prices[0]]
    first_lines = dict(zip(reversed(column), reversed(lines), strict=True))
    amounts = {cell: read_amount(cell) for cell in dict.fromkeys(column)}
    decimal = decimal or decimal_mark(amounts.values())
    seen = [(currency_in(header.names[header.prices[0]]), "the header")]
    values: dict[str | float, float] = {}
    for cell, (readings, currency) in amounts.items():
        if len(set(readings.values())) > 1 and decimal is None:
            raise UserError(
                f"line {first_lines[cell]}: {cell!r} could be {min(readings.values()):g} or "
                f"{max(readings.values()):g}; name the decimal mark with --decimal"
            )
        if readings:
            values[cell] = readings.get(decimal or ".", max(readings.values()))
        elif Header.of([cell], None, None).prices:  # the header of a second export, pasted below the first
            currency = currency_in(str(cell))
        seen.append((currency, f"line {first_lines[cell]}"))
    if header.currency is not None:
        stated = dict(zip(reversed(cells[header.currency]), reversed(lines), strict=True))
        seen += [(currency_in(str(cell)), f"line {line}") for cell, line in reversed(stated.items())]

    prices = []
    for row, cell in enumerate(column):
        if reasons[row]:
            continue
        price = values.get(cell)
        if price is not None and 0 < price <= MAX_PRICE:
            prices.append(price)
        else:
            # Keyword tools write 0 when they have no estimate.
            reasons[row] = "no price" if price == 0 or str(cell).strip().lower() in _BLANKS else "bad price"
    return np.array(prices, float), one_currency(seen)
