"""`tacaa strategies`."""

import sys
from contextlib import redirect_stdout
from typing import Annotated, Any

import typer

from agent import options
from agent.console import print_json, print_table

app = typer.Typer()


@app.command()
def strategies(
    spec: Annotated[
        list[str] | None, typer.Argument(metavar="[SPEC]...", help="Default: all installed strategies.")
    ] = None,
    year: options.Year = None,
    json: options.Json = False,
) -> None:
    """List the bidders and their parameters, or show the values that a SPEC plays with."""
    from protocol import read_rules
    from strategies.listing import entry, installed_entries
    from strategies.spec import Spec

    year = read_rules(None, year).year
    with redirect_stdout(sys.stderr):
        entries = [entry(Spec.parse(text), year) for text in spec] if spec else list(installed_entries(year))
    if json:
        print_json({"year": year, "strategies": entries})
        return
    for shown in entries:
        if "error" in shown:
            print(f"{shown['strategy']} (fails to load): {shown['error']}\n")
            continue
        print(f"{shown['strategy']}: {shown['description']}".rstrip(": "))
        if rows := [_row(parameter) for parameter in shown["parameters"]]:
            print_table(("parameter", "type", "value", "range", "meaning"), rows)
        print()


def _row(parameter: dict[str, Any]) -> tuple[str, ...]:
    value, low, high = (parameter[key] for key in ("value", "low", "high"))
    limits = [f"{word} {_brief(end)}" for word, end in (("from", low), ("to", high)) if end is not None]
    shown = "(required)" if parameter["required"] and value is None else _brief(value)
    return parameter["name"], parameter["type"], shown, " ".join(limits), parameter["description"]


def _brief(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_brief, value)) if len(value) <= 6 else f"({len(value)} values)"
    return f"{value:g}" if isinstance(value, float) else str(value)
