"""`tacaa cpc setup` and `inspect`."""

import typer

from agent import options
from agent.commands.cpc.inputs import CpcColumn, Decimal, Encoding, File, KeywordColumn, read_files
from agent.console import print_json, print_table

app = typer.Typer()


@app.command()
def setup(json: options.Json = False) -> None:
    """Obtain the language resources, or find the installed ones. It needs no root."""
    from strategies.cpc.resources import obtain_encoder, obtain_wordnet

    found = {"wordnet": str(obtain_wordnet()), "encoder": str(obtain_encoder()[0].parent)}
    if json:
        print_json(found)
    else:
        print_table(("resource", "place"), found.items())


@app.command()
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
    (found,) = read_files([file], context).values()
    if json:
        facts = {key: value for key, value in vars(found).items() if key not in ("keywords", "prices")}
        print_json({"rows": len(found.prices), "mean_cpc": found.prices.mean(), **facts})
    else:
        rows = [
            *zip(found.keywords[:5], found.prices.tolist(), strict=False),
            ("mean of all", found.prices.mean()),
        ]
        print_table((found.keyword_column, str(found.cpc_column)), rows)
