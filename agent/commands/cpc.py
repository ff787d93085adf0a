"""`tacaa cpc`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from agent import options
from agent.console import note, print_json, print_table, progress

if TYPE_CHECKING:
    from strategies.cpc.files.reader import KeywordFile

app = typer.Typer()
cpc = typer.Typer(no_args_is_help=True)
app.add_typer(cpc, name="cpc", help="Predict the cost per click of keywords, or of the game's queries.")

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


def _read(paths: list[Path], context: typer.Context, priced: bool = True) -> "dict[str, KeywordFile]":
    """Read files with the command's own column options, and say how each was read."""
    from strategies.cpc.files.reader import read_keywords

    how = {key: context.params.get(key) for key in ("keyword_column", "cpc_column", "decimal", "encoding")}
    files = {str(path): read_keywords(path, priced=priced, **how) for path in paths}
    for name, file in files.items():
        note(f"{name}: {file.summary}")
    return files


def _seeded(seed: int | None) -> int:
    from sim.seeds import fresh_seed

    if seed is None:
        seed = fresh_seed()
        note(f"seed {seed}")
    return seed


@cpc.command()
def setup(json: options.Json = False) -> None:
    """Obtain the language resources, or find the installed ones. It needs no root."""
    from strategies.cpc.resources import obtain_encoder, obtain_wordnet

    found = {"wordnet": str(obtain_wordnet()), "encoder": str(obtain_encoder()[0].parent)}
    if json:
        print_json(found)
    else:
        print_table(("resource", "place"), found.items())


@cpc.command()
def inspect(
    context: typer.Context,
    file: File,
    keyword_column: KeywordColumn = None,
    cpc_column: CpcColumn = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    json: options.Json = False,
) -> None:
    """Show how a keyword file is read."""
    (found,) = _read([file], context).values()
    if json:
        facts = {key: value for key, value in vars(found).items() if key not in ("keywords", "prices")}
        print_json({"rows": len(found.prices), "mean_cpc": found.prices.mean(), **facts})
    else:
        rows = [
            *zip(found.keywords[:5], found.prices.tolist(), strict=False),
            ("mean of all", found.prices.mean()),
        ]
        print_table((found.keyword_column, str(found.cpc_column)), rows)


@cpc.command()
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
    keywords, prices, currency = join_files(_read(files, context))
    from strategies import CpcRegressor, save_cpc_model

    model = CpcRegressor(_seeded(seed), workers or -1, fast)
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


@cpc.command()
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
    keywords = _read([file], context, priced=False)[str(file)].keywords if file else keyword or []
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


@cpc.command()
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
    (found,) = _read([file], context).values()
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


@cpc.command()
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
    keywords, prices, _ = join_files(_read(files, context))
    if len(keywords) > rows:
        note(f"using a sample of {rows:,} keywords; --rows takes more")
    learners = list(dict.fromkeys(map(str.upper, learner or LEARNERS)))
    settings: dict[str, Any] = {"seed": _seeded(seed), "log_prices": log_prices, "quick": quick}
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


@cpc.command()
def fit(
    out: Annotated[Path, Option(help="Where to save the model, which `cpc:model=PATH` then plays.")],
    logs: Annotated[
        list[Path] | None, Argument(metavar="[LOG...]", help="Game logs, recordings, or folders of them.")
    ] = None,
    seat: options.Seats = None,
    games: Annotated[int | None, Option(help="How many games to simulate. Default: 1,000.")] = None,
    seed: options.Seed = None,
    year: options.Year = None,
    rules_file: options.RulesFile = None,
    workers: options.Workers = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Fit the `cpc` strategy's price model, to logs and recordings or else to simulated games.

    Without --seat, the simulated field is that of the shipped models.
    """
    from protocol import UserError, read_rules
    from protocol.storage import refuse_overwrite
    from sim.cpc_fit import default_field, simulated_prices
    from strategies.cpc.game.fit import fit_prices, held_out_errors
    from strategies.cpc.game.played import game_files, read_prices
    from strategies.cpc.metrics import shown

    refuse_overwrite(out, overwrite)
    source: dict[str, Any]
    if logs:
        if any(option is not None for option in (seat or None, games, seed, year, rules_file)):
            raise UserError("--seat, --games, --seed and the rules are for simulated games, not for logs")
        paths = game_files(logs)
        games, played, source = len(paths), map(read_prices, paths), {"files": [path.name for path in paths]}
    else:
        rules, seed, games = read_rules(rules_file, year), _seeded(seed), 1000 if games is None else games
        seats = seat or default_field(rules.year)
        source = {"seed": seed, "seats": seats, "rules": rules.as_json()}
        played = simulated_prices(seats, games, seed, rules, workers)  # type: ignore[assignment]
    paid = []
    with progress(games, "games") as advance:
        for game in played:
            paid.append(game)
            advance(1)
    model, held_out = fit_prices(paid), held_out_errors(paid)
    model.save(out, {"games": games, "held_out": held_out, **source})
    if json:
        print_json({"model": str(out), "year": model.year, "games": games, "held_out": held_out})
        return
    print(f"Fitted {model.year} prices from {games:,} game{'s' * (games > 1)} and saved the model as {out}")
    if held_out:
        rows = [(name.replace("_", " "), *shown(held_out[name])) for name in ("model", "level_mean")]
        print_table(("predictor", "MSE", "MAE", "MAPE"), rows, f"Held-out games: {held_out['games']:,}")
