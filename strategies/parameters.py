"""A strategy's parameters, read from its class: one declaration serves config, SPEC, listing and tuning."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, get_origin, get_type_hints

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
            value = value.split()
        try:
            parsed = self._adapter.validate_python(value)
        except ValidationError as error:
            raise UserError(f"{self.name} is {value!r:.60}: {error.errors()[0]['msg'].lower()}") from None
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
        return parsed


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


@cache
def parameters_of(strategy: type) -> Mapping[str, Parameter]:
    """The declared parameters, by public name."""
    try:
        hints = get_type_hints(strategy)
    except NameError as error:
        raise UserError(f"{strategy.__name__} has an annotation that cannot be resolved: {error}") from None
    found = {}
    for attribute, hint in hints.items():
        if attribute.startswith("_") or ClassVar in (hint, get_origin(hint)):
            continue
        if attribute in ("batched", "genomes") or not hasattr(strategy, attribute):
            continue  # an annotation without a value describes the game's memory
        declared = getattr(strategy, attribute)
        parameter = declared if isinstance(declared, Parameter) else Parameter(declared)
        name = parameter.name or attribute
        if name in _RESERVED or attribute in ("bid", "start"):
            raise UserError(f"{strategy.__name__} cannot have a parameter called {name!r}; rename it")
        found[name] = replace(parameter, name=name, attribute=attribute, type=hint)
    return found


def parse_values(strategy: type, values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Check the given values against the declarations."""
    declared = parameters_of(strategy)
    by_lower_case = {name.lower(): parameter for name, parameter in declared.items()}
    parsed = {}
    for name, value in values.items():
        parameter = declared.get(name) or by_lower_case.get(name.lower())
        if parameter is None:
            raise unknown("parameter", name, [*declared, "genome"])
        parsed[parameter.name] = parameter.parse(value, folder)
    return parsed
