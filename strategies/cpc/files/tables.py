"""Finding the table in a text file or a workbook."""

import codecs
import csv
import io
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from protocol.errors import UserError
from strategies.cpc.extra import library
from strategies.cpc.files.columns import Header

MAX_BYTES = 1 << 30
MAX_TITLE_ROWS = 50
_SEPARATORS = ",\t;|"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Row = Sequence[str | float]
Rows = Iterator[tuple[int, Row]]  # with line numbers
HeaderOf = Callable[[Row], Header]


@dataclass(frozen=True)
class Table:
    header: Header
    rows: Rows


def find_table(path: Path, header_of: HeaderOf, encoding: str | None) -> Table:
    """The rows below the likeliest header. A bare list counts as a table of keywords."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    _check_size(len(data))
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return _from_workbook(data, header_of)
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode(encoding or ("utf-16" if utf16 else "utf-8")).removeprefix("\ufeff")
    except UnicodeError as error:
        raise UserError(
            f"not UTF-8 or UTF-16 text ({error}); save it as CSV UTF-8, or pass --encoding, such as cp1252"
        ) from None
    except LookupError:
        raise UserError(f"unknown encoding {encoding!r}") from None
    return _from_text(text, header_of)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"holds over {MAX_BYTES >> 20} MiB; split it")


def _best_header(top: Sequence[Row], header_of: HeaderOf) -> tuple[Header, int]:
    """The likeliest header, and how many rows end with it."""
    headers = [(header_of(row), count) for count, row in enumerate(top, 1)] or [(header_of(()), 0)]
    header, count = max(headers, key=lambda found: found[0].fit)
    if header.fit[2] == 1 and any(earlier.fit[2] for earlier, _ in headers[: count - 1]):
        return Header(header.names, {}, [], None), 0  # in a list, a later "keyword" is just a keyword
    return header, count


def _bare_list(rows: Rows) -> Table:
    return Table(Header([""], {0: 0}, [], None), rows)


def _from_text(text: str, header_of: HeaderOf) -> Table:
    top = [line for line in text[: 1 << 17].splitlines() if line.strip()][:MAX_TITLE_ROWS]
    if not top:
        raise UserError("is empty")
    tried = {
        separator: _best_header(
            [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in top], header_of
        )
        for separator in _SEPARATORS
    }
    separator = max(tried, key=lambda separator: tried[separator][0].fit)
    header, count = tried[separator]
    lines = enumerate(io.StringIO(text, newline=None), 1)
    if 2 * sum(separator in line for line in top) <= len(top) and header.fit[2] <= 1 + (not header.keywords):
        rows: Rows = ((number, [_unquoted(line)]) for number, line in lines if line.strip())
        return Table(header, islice(rows, count, None)) if header.keywords else _bare_list(rows)
    above = [number for number, _ in islice((pair for pair in lines if pair[1].strip()), count)]
    return Table(header, _records((line for _, line in lines), separator, max(above, default=0)))


def _unquoted(line: str) -> str:
    line = line.strip()
    return line[1:-1].replace('""', '"') if len(line) > 1 and line[0] == line[-1] == '"' else line


def _records(lines: Iterator[str], separator: str, done: int) -> Rows:
    # Without `strict`, one stray quote would silently swallow the rest of the file.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = done + 1
    try:
        for row in reader:
            yield number, row
            number = done + reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"line {number} has a stray quote or an oversized cell ({error})") from None


def _from_workbook(data: bytes, header_of: HeaderOf) -> Table:
    calamine = library("python_calamine")
    try:
        if data.startswith(_ZIP):
            _check_size(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise UserError(f"is not a readable workbook ({error})") from None
    found = {
        name: _best_header(list(islice(sheet.iter_rows(), MAX_TITLE_ROWS)), header_of)
        for name, sheet in sheets.items()
        if sheet.height
    }
    if not found:
        raise UserError("is empty")
    name = max(found, key=lambda name: found[name][0].fit[:2])
    header, count = found[name]
    rivals = [other for other in found if all(found[other][0].fit[:2])]
    if len(rivals) > 1:
        raise UserError(f"has prices on several sheets ({', '.join(rivals)}); save each as its own file")
    rows = (
        (number, [cell if type(cell) in (float, int) else str(cell) for cell in row])
        for number, row in enumerate(sheets[name].iter_rows(), 1)
    )
    if not header.keywords and sheets[name].width == 1:
        return _bare_list(rows)
    return Table(header, islice(rows, count, None))
