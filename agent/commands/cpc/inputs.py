"""The options and input files that the `tacaa cpc` commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from agent.console import note

if TYPE_CHECKING:
    from strategies.cpc.files.reader import KeywordFile

File = Annotated[Path, Argument(help="Keywords, as CSV, TSV or a workbook.")]
Files = Annotated[
    list[Path], Argument(metavar="FILE...", help="Keywords with prices, as CSV, TSV or workbooks.")
]
Model = Annotated[Path, Argument(help="A model from `tacaa cpc train`.")]
KeywordColumn = Annotated[str | None, Option(metavar="NAME", help="Default: found by its name.")]
CpcColumn = Annotated[str | None, Option(metavar="NAME", help="Default: found by its name.")]
Decimal = Annotated[str | None, Option(metavar=".|,", help="The decimal mark, where prices leave it open.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="For text that is neither UTF-8 nor UTF-16.")]
Threads = Annotated[int | None, Option("--workers", min=1, max=1024, help="Threads. Default: one per core.")]
Seed = Annotated[
    int | None, Option(min=0, max=2**32 - 1, help="Fixes every draw. Default: drawn and printed.")
]


def read_files(paths: list[Path], context: typer.Context, priced: bool = True) -> dict[str, KeywordFile]:
    """Read files with the command's own column options, and say how each was read."""
    from strategies.cpc.files.reader import read_keywords

    how = {key: context.params.get(key) for key in ("keyword_column", "cpc_column", "decimal", "encoding")}
    files = {str(path): read_keywords(path, priced=priced, **how) for path in paths}
    for name, file in files.items():
        note(f"{name}: {file.summary}")
    return files
