"""Command-line options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from agent.console import note

ConfigFile = Annotated[Path | None, Option("--config", help="A TOML config file; options override it.")]
Json = Annotated[bool, Option("--json", help="Print only JSON on standard output.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace earlier output of the same name.")]
Seats = Annotated[
    list[str] | None,
    Option("--seat", metavar="SPEC", help="A strategy, as name or name:key=value,... Repeatable."),
]
Seed = Annotated[int | None, Option("--seed", help="Fixes every random draw. Default: drawn and printed.")]
Year = Annotated[int | None, Option("--rules", metavar="2009|2010", help="The rules' year. Default: 2009.")]
RulesFile = Annotated[
    Path | None, Option("--rules-file", help="Overrides, in the official server's key=value format.")
]
Workers = Annotated[int | None, Option("--workers", help="Worker processes. Default: one per core.")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]


def seeded(seed: int | None) -> int:
    """The seed that was given, or else a fresh one, which is printed."""
    from sim.seeds import fresh_seed

    if seed is None:
        seed = fresh_seed()
        note(f"seed {seed}")
    return seed
