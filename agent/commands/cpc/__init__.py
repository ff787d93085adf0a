"""`tacaa cpc`."""

import typer

from agent.commands.cpc import compare, fit, model, prepare

_group = typer.Typer(no_args_is_help=True)
for _module in (prepare, model, compare, fit):
    _group.add_typer(_module.app)

app = typer.Typer()
app.add_typer(_group, name="cpc", help="Predict the cost per click of keywords, or of the game's queries.")
