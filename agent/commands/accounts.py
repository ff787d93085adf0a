"""`tacaa accounts`."""

import secrets
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from agent import options
from agent.console import note
from protocol.errors import UserError

app = typer.Typer()
accounts_app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(accounts_app, name="accounts", help="Manage who may log in to `tacaa serve --accounts FILE`.")

File = Annotated[Path, Argument(help="The accounts file.")]
Names = Annotated[list[str], Argument(help="Login names.")]


@accounts_app.command()
def add(
    file: File,
    names: Names,
    ask: Annotated[bool, Option("--ask", help="Ask for each password instead of drawing it.")] = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Add accounts, creating the file if need be. Drawn passwords are printed once, and kept nowhere."""
    from sim.server.accounts import Accounts

    accounts, drawn = Accounts.load(file) if file.exists() else Accounts(), {}
    for name in dict.fromkeys(names):
        if name in accounts.names and not overwrite:
            raise UserError(f"{name} already has an account; pass --overwrite to give it a new password")
        if ask:
            accounts.set(name, typer.prompt(f"Password for {name}", hide_input=True, err=True))
        else:
            drawn[name] = secrets.token_hex(10)
            accounts.set(name, drawn[name])
    accounts.save(file)
    for name, password in drawn.items():
        print(f"{name}\t{password}")
    note(f"{file} holds {len(accounts.names)} account(s).")


@accounts_app.command()
def remove(file: File, names: Names) -> None:
    """Remove accounts."""
    from sim.server.accounts import Accounts

    accounts = Accounts.load(file)
    for name in dict.fromkeys(names):
        accounts.remove(name)
    accounts.save(file)


@accounts_app.command("list")
def list_names(file: File) -> None:
    """Print the names, one a line."""
    from sim.server.accounts import Accounts

    print(*Accounts.load(file).names, sep="\n")
