"""A strategy's parameters, read from its class: one declaration serves config, SPEC, listing and tuning."""

import json
import sys
from annotationlib import Format, get_annotations
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any, ClassVar, TypeAliasType, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray
from pydantic import AllowInfNan, ConfigDict, PydanticUserError, TypeAdapter, ValidationError

from protocol.errors import UserError, unknown

#: The type of a parameter that holds a fixed number of floats, such as a state machine's genes.
Vector = NDArray[np.float64]
REQUIRED: Any = ...
_RESERVED = ("name", "genome", "game", "rng")


@dataclass(frozen=True)
class Parameter:
    default: Any
    doc: str = ""
    low: float | None = None
    high: float | None = None
    tune: bool = True  # whether `evolve` may change it
    name: str = ""  # as users write it
    attribute: str = ""
    type: Any = None

    @property
    def per_row(self) -> bool:
        """Whether the games of one batch may each have their own value."""
        return self.type in (float, int, Vector)

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        if self.type == Vector:
            return TypeAdapter(tuple[Annotated[float, AllowInfNan(False)], ...])
        return TypeAdapter(self.type, config=ConfigDict(coerce_numbers_to_str=True))

    def parse(self, value: Any, folder: Path) -> Any:
        """Check a value as typed or stored. A relative path is taken from `folder`."""
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        elif self.type == Vector and isinstance(value, str):
            value = value.strip("[]()").replace(",", " ").split()
        if isinstance(value, bool) and self.per_row:
            raise UserError(f"{self.name} is {value}; it must be a number")
        try:
            parsed = self._validate(value)
        except ValidationError as error:
            reason = error.errors()[0]["msg"].replace("Input", "it", 1)
            raise UserError(f"{self.name} is {value!r:.60}: {reason}") from None
        except PydanticUserError:
            raise UserError(f"{self.name} has the type {self.type}, which cannot be set from text") from None
        if isinstance(parsed, Path):
            return folder / parsed.expanduser()
        if self.type == Vector and self.default is not REQUIRED and len(parsed) != len(self.default):
            raise UserError(f"{self.name} has {len(parsed)} values; it needs {len(self.default)}")
        if isinstance(parsed, int | float) or self.type == Vector:
            low = -np.inf if self.low is None else self.low
            high = np.inf if self.high is None else self.high
            for number in parsed if self.type == Vector else (parsed,):
                if not low <= number <= high:
                    raise UserError(f"{self.name} is {number}; it must be from {low:g} to {high:g}")
        if self.type is int and abs(parsed) >= 2**63:
            raise UserError(f"{self.name} does not fit in 64 bits")
        return parsed

    def _validate(self, value: Any) -> Any:
        try:
            return self._adapter.validate_python(value)
        except ValidationError:
            # A SPEC has only text, so lists, tables and null are written in it as JSON.
            if isinstance(value, str) and not self.per_row:
                with suppress(ValueError, RecursionError):
                    return self._adapter.validate_python(json.loads(value))
            raise


def param(
    default: Any,
    doc: str = "",
    *,
    low: float | None = None,
    high: float | None = None,
    tune: bool = True,
    name: str = "",
) -> Any:
    """Declare a parameter with a description, a range, or a public `name` other than its attribute's."""
    return Parameter(default, doc, low, high, tune, name)


def parameters_of(strategy: type) -> Mapping[str, Parameter]:
    """The declared parameters, by public name. A subclass may give one a new default, keeping the rest."""
    return _read_declarations(strategy)


@cache
def _read_declarations(strategy: type) -> Mapping[str, Parameter]:
    declared: dict[str, Parameter] = {}
    hints: dict[str, tuple[Any, type]] = {}
    for owner in reversed(strategy.__mro__):
        # A name imported for type checkers alone may describe the memory, which is never resolved.
        annotations = get_annotations(owner, format=Format.FORWARDREF)
        hints |= {attribute: (hint, owner) for attribute, hint in annotations.items()}
        # An annotation without a value describes the game's memory.
        for attribute, value in vars(owner).items():
            if attribute.startswith("_") or attribute in ("batched", "genomes"):
                continue
            if isinstance(value, Parameter):
                hint = _resolve(*hints[attribute]) if attribute in hints else type(value.default)
                declared[attribute] = replace(value, type=hint)
            elif attribute in hints or attribute in declared:
                hint = _resolve(*hints[attribute]) if attribute in hints else declared[attribute].type
                if ClassVar not in (hint, get_origin(hint)):
                    inherited = declared.get(attribute, Parameter(value))
                    declared[attribute] = replace(inherited, default=value, type=hint)
    found = {}
    for attribute, parameter in declared.items():
        name, default = parameter.name or attribute, parameter.default
        if name in _RESERVED or attribute in ("bid", "start"):
            raise UserError(f"{strategy.__name__} cannot have a parameter called {name!r}; rename it")
        if parameter.type is int and isinstance(default, float):
            raise UserError(f"{strategy.__name__}.{attribute} is declared int, but its default is {default}")
        if parameter.type is float and isinstance(default, int):
            default = float(default)
        found[name] = replace(parameter, name=name, attribute=attribute, default=default)
    return found


def _resolve(hint: Any, owner: type) -> Any:
    holder = SimpleNamespace(__annotations__={"value": hint})
    if "ClassVar" in str(hint).partition("[")[0]:
        return ClassVar
    module = sys.modules.get(owner.__module__)
    try:
        resolved = get_type_hints(holder, {**vars(owner), **(vars(module) if module else {})})["value"]
        return _resolve(resolved.__value__, owner) if isinstance(resolved, TypeAliasType) else resolved
    except Exception as error:
        raise UserError(f"{owner.__name__} has an annotation that cannot be resolved: {error}") from None


def parse_values(strategy: type, values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Check the given values against the declarations."""
    declared = parameters_of(strategy)
    by_lower_case = {name.lower(): parameter for name, parameter in declared.items()}
    parsed = {}
    for name, value in values.items():
        parameter = declared.get(name) or by_lower_case.get(name.lower())
        if parameter is None:
            hidden = name in {"batched", *(p.attribute for p in declared.values())}
            if isinstance(getattr(strategy, name, None), float | str | int) and not hidden:
                raise UserError(f"{name} is no parameter until it has a type, as in `{name}: float = 1.0`")
            raise unknown("parameter", name, [*declared, "genome"])
        if parameter.name in parsed:
            raise UserError(f"{parameter.name} is given twice")
        parsed[parameter.name] = parameter.parse(value, folder)
    return parsed
