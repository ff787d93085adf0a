"""`tacaa cpc train`, `predict` and `evaluate`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from agent import options
from agent.commands.cpc.inputs import (
    CpcColumn,
    Decimal,
    Encoding,
    File,
    Files,
    KeywordColumn,
    Model,
    Seed,
    Threads,
    read_files,
)
from agent.console import print_json, print_table, progress

app = typer.Typer()


@app.command()
def train(
    context: typer.Context,
    files: Files,
    out: Annotated[Path, Option(help="Where to save the model.")],
    fast: Annotated[bool, Option("--fast", help="Embed single words: quicker, a little less exact.")] = False,
    keyword_column: KeywordColumn = None,
    cpc_column: CpcColumn = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    seed: Seed = None,
    workers: Threads = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Fit a keyword price model."""
    from protocol.storage import refuse_overwrite
    from strategies.cpc.files.corpus import join_files

    refuse_overwrite(out, overwrite)
    keywords, prices, currency = join_files(read_files(files, context))
    from strategies import CpcRegressor, save_cpc_model

    model = CpcRegressor(options.seeded(seed), workers or -1, fast)
    with progress(len(keywords), "keywords") as advance:
        model.fit(keywords, prices, advance)
    about = {"rows": len(keywords), "currency": currency, "files": [path.name for path in files]}
    save_cpc_model(model, out, about, overwrite)
    if json:
        print_json({"model": str(out), "seed": model.random_state, **about})
    else:
        print(f"Fitted {len(keywords):,} rows and saved the model as {out}")


def _estimate(path: Path, keywords: list[str], currency: str | None, workers: int | None) -> Any:
    from strategies import load_cpc_model
    from strategies.cpc.files.money import one_currency

    model, about = load_cpc_model(path)
    one_currency([(about.get("currency"), "the model"), (currency, "the keyword file")])
    with progress(len(keywords), "keywords") as advance:
        return model.set_params(n_jobs=workers or -1).estimate(keywords, advance)


@app.command()
def predict(
    context: typer.Context,
    model: Model,
    file: Annotated[Path | None, Argument(help="An export, or a list with a keyword a line.")] = None,
    keyword: Annotated[list[str] | None, Option(help="A keyword, instead of a file. Repeatable.")] = None,
    out: Annotated[Path | None, Option(help="A CSV file to write. Default: standard output.")] = None,
    keyword_column: KeywordColumn = None,
    encoding: Encoding = None,
    workers: Threads = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Predict prices, each with an 80% interval."""
    from protocol import UserError
    from protocol.storage import refuse_overwrite, replacing
    from strategies.cpc.files.corpus import PREDICTION_COLUMNS, write_predictions

    if (file is None) == (not keyword):
        raise UserError("give either a FILE of keywords or --keyword")
    if out:
        refuse_overwrite(out, overwrite)
    keywords = read_files([file], context, priced=False)[str(file)].keywords if file else keyword or []
    estimates = _estimate(model, keywords, None, workers)
    columns = [keywords, *(getattr(estimates, name).tolist() for name in PREDICTION_COLUMNS[1:])]
    if out:
        with replacing(out) as scratch, scratch.open("w", encoding="utf-8", newline="") as written:
            write_predictions(written, zip(*columns, strict=True))
    if json:
        rows = [dict(zip(PREDICTION_COLUMNS, row, strict=True)) for row in zip(*columns, strict=True)]
        print_json({"rows": len(rows), "predictions": rows})
    elif not out:
        sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
        write_predictions(sys.stdout, zip(*columns, strict=True))


@app.command()
def evaluate(
    context: typer.Context,
    model: Model,
    file: File,
    keyword_column: KeywordColumn = None,
    cpc_column: CpcColumn = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    workers: Threads = None,
    json: options.Json = False,
) -> None:
    """Score a model on keywords whose prices are known."""
    (found,) = read_files([file], context).values()
    from strategies import evaluate_cpc
    from strategies.cpc.metrics import shown

    scores = evaluate_cpc(_estimate(model, found.keywords, found.currency, workers), found.prices)
    if json:
        print_json(scores)
        return
    rows = (
        (name.replace("_", " "), group["rows"], *shown(group), f"{group['coverage']:.1%}", group["width"])
        for name, group in {"all": scores, **scores["groups"]}.items()
    )
    print_table(("keywords", "rows", "MSE", "MAE", "MAPE", "in interval", "high / low"), rows)
