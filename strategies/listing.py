"""Strategies and their parameters as plain data, for `tacaa strategies`."""

import re
from collections.abc import Iterator
from inspect import cleandoc
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from protocol.errors import UserError
from strategies.genome import as_json
from strategies.lookup import find, installed, load
from strategies.parameters import REQUIRED, Vector, parameters_of
from strategies.spec import Spec


def installed_entries(year: int) -> Iterator[dict[str, Any]]:
    """Every strategy that has a name. One that fails to load has an `error` in place of the rest."""
    for name in installed():
        try:
            yield entry(Spec(name, name, load(find(name, Path())), {}), year)
        except UserError as error:
            yield {"strategy": name, "error": str(error)}


def entry(spec: Spec, year: int) -> dict[str, Any]:
    """What a SPEC plays under that year's rules."""
    values = spec.resolved(year)
    return {
        "strategy": spec.text,
        "description": " ".join(cleandoc(spec.strategy.__doc__ or "").partition("\n\n")[0].split()),
        "batched": bool(spec.strategy.batched),
        "parameters": [
            {
                "name": name,
                "type": _type_name(parameter.type),
                "required": parameter.default is REQUIRED,
                "default": None if parameter.default is REQUIRED else as_json(parameter.default),
                "value": None if values[name] is REQUIRED else as_json(values[name]),
                "low": as_json(parameter.low),
                "high": as_json(parameter.high),
                "description": parameter.doc,
            }
            for name, parameter in parameters_of(spec.strategy).items()
        ],
    }


def _type_name(hint: Any) -> str:
    if hint == Vector:
        return "vector"
    if get_origin(hint) is Literal:
        return "|".join(map(str, get_args(hint)))
    return hint.__name__ if isinstance(hint, type) else re.sub(r"\w+\.", "", str(hint))
