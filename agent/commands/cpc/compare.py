"""`tacaa cpc compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from agent import options
from agent.commands.cpc.inputs import (
    CpcColumn,
    Decimal,
    Encoding,
    Files,
    KeywordColumn,
    Seed,
    read_files,
)
from agent.console import note, print_json, print_table, progress

app = typer.Typer()


@app.command()
def compare(
    context: typer.Context,
    files: Files,
    rows: Annotated[int, Option(min=1, help="Sample this many keywords; half train and half test.")] = 10_000,
    learner: Annotated[
        list[str] | None, Option(help="LR, PR2, PR3, RT, GP, NF, BPN or SVR. Repeatable. Default: all.")
    ] = None,
    log_prices: Annotated[bool, Option("--log-prices", help="Fit log prices, unlike the paper.")] = False,
    quick: Annotated[bool, Option("--quick", help="Run GP with 100 programs for 5 generations.")] = False,
    out: Annotated[Path | None, Option(help="Also write the figures and tables as an HTML page.")] = None,
    keyword_column: KeywordColumn = None,
    cpc_column: CpcColumn = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    seed: Seed = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Repeat Wang and Chen's experiment on your keywords: eight learners by six feature sets."""
    from protocol.storage import refuse_overwrite
    from strategies import FEATURE_SETS, LEARNERS, compare_cpc
    from strategies.cpc.files.corpus import join_files
    from strategies.cpc.paper import exhibits

    if out:
        refuse_overwrite(out, overwrite)
    keywords, prices, _ = join_files(read_files(files, context))
    if len(keywords) > rows:
        note(f"using a sample of {rows:,} keywords; --rows takes more")
    learners = list(dict.fromkeys(map(str.upper, learner or LEARNERS)))
    settings: dict[str, Any] = {"seed": options.seeded(seed), "log_prices": log_prices, "quick": quick}
    with progress(len(learners) * len(FEATURE_SETS), "models") as advance:
        result = compare_cpc(keywords, prices, rows=rows, learners=learners, progress=advance, **settings)
    if json:
        print_json(result)
    else:
        print(exhibits.summary(result))
        for exhibit in exhibits.figures(result) + exhibits.tables(result):
            print()
            print_table(*exhibit)
    if out:
        exhibits.write_page(result, out)
