"""The `tacaa` command: gathers the subcommands, and turns a user's mistake into one line."""

import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated, Any

import typer

from agent import commands
from agent.console import note
from protocol.errors import UserError
from protocol.version import VERSION

# typer does not export this class.
_UsageError: Any = typer.BadParameter.__base__


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tacaa {VERSION}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Play, simulate, host and study the Trading Agent Competition's Ad Auctions game."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return app


def main() -> None:
    try:
        sys.exit(build_app()(prog_name="tacaa", standalone_mode=False))
    except _UsageError as error:
        message = error.format_message()
        if not message.startswith("Usage:"):  # with no arguments at all, the message is the help
            command = error.ctx.command_path if error.ctx else "tacaa"
            message = f"error: {message} (see `{command} --help`)"
        note(message)
        sys.exit(2)
    except typer.Abort:
        sys.exit("error: no answer was given")
    except UserError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: {error.strerror or error}" + (f": {error.filename}" if error.filename else ""))
