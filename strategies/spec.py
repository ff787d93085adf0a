"""A SPEC: a strategy together with values for its parameters."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from protocol.errors import UserError
from strategies.base import Strategy
from strategies.genome import read_genome
from strategies.lookup import Origin, find, load, require_playable
from strategies.parameters import REQUIRED, parameters_of, parse_values

DEFAULT_STRATEGY = "planner"
# The name may hold a colon of its own only as a Windows drive.
_SPEC = re.compile(r"((?:[A-Za-z]:[\\/])?[^:]*)(?::(.*))?", re.DOTALL)
# A comma inside a value, as in a path, is not followed by `key=`.
_BETWEEN_VALUES = re.compile(r",\s*(?=[\w-]+\s*=|$)")


@dataclass(frozen=True, eq=False)
class Spec:
    """Build with `Spec.parse` or `Spec.of`. It is checked, self-contained and can be sent to a worker."""

    text: str  # as the user typed it
    name: str
    origin: Origin
    values: Mapping[str, Any]
    own_genome: bool = False  # a genome file stands in for the shipped one

    @classmethod
    def parse(cls, spec: SpecLike, folder: Path = Path()) -> Spec:
        """Read `name` or `name:key=value,key=value`. Relative paths are taken from `folder`."""
        if isinstance(spec, Spec):
            return spec
        if not isinstance(spec, str):
            return cls.of(spec, folder=folder)
        match = _SPEC.fullmatch(spec.strip())
        assert match is not None
        values: dict[str, str] = {}
        for item in filter(str.strip, _BETWEEN_VALUES.split(match[2] or "")):
            key, equals, value = (part.strip() for part in item.partition("="))
            if not equals:
                raise UserError(f"{spec}: expected key=value, not {item!r}")
            if key in values:
                raise UserError(f"{spec}: {key} is given twice")
            values[key] = value
        return replace(cls.of(match[1].strip(), values, folder), text=spec)

    @classmethod
    def of(
        cls, strategy: str | type[Strategy], values: Mapping[str, Any] | None = None, folder: Path = Path()
    ) -> Spec:
        """A named strategy or a class, with these values.

        The key `genome` loads further ones from a file, and `class` chooses among a file's strategies.
        """
        given = dict(values or {})
        listed = ",".join(f"{key}={value}" for key, value in given.items())
        if isinstance(strategy, str):
            chosen = given.pop("class", None)
            name, origin = strategy, find(strategy, folder, None if chosen is None else str(chosen))
        elif isinstance(strategy, type) and issubclass(strategy, Strategy):
            name, origin = strategy.__name__, strategy
        else:
            raise UserError(f"{strategy!r:.60} is neither a SPEC nor a subclass of strategies.Strategy")
        found = load(origin)
        genome = given.pop("genome", None)
        try:
            require_playable(found)
            stored = {} if genome is None else read_genome(folder / Path(str(genome)).expanduser(), found)
            parsed = stored | parse_values(found, given, folder.absolute())
            for parameter in parameters_of(found).values():
                if parameter.default is REQUIRED and parameter.name not in parsed:
                    raise UserError(f"the parameter {parameter.name} needs a value")
        except UserError as error:
            raise UserError(f"{name}: {error}") from None
        return cls(f"{name}:{listed}" if listed else name, name, origin, parsed, genome is not None)

    @property
    def strategy(self) -> type[Strategy]:
        return load(self.origin)

    def with_values(self, values: Mapping[str, Any]) -> Spec:
        """The same strategy with some values replaced."""
        return replace(self, values={**self.values, **parse_values(self.strategy, values, Path())})

    def resolved(self, year: int) -> dict[str, Any]:
        """Every parameter's value, by public name, in a game under that year's rules."""
        defaults = {name: parameter.default for name, parameter in parameters_of(self.strategy).items()}
        strategy: type = self.strategy
        return {**defaults, **({} if self.own_genome else _shipped(strategy, year)), **self.values}


SpecLike = Spec | str | type[Strategy]


@cache
def _shipped(strategy: type[Strategy], year: int) -> dict[str, Any]:
    if strategy.genomes is None:
        return {}
    stored = read_genome(strategy.genomes / f"{year}.json", strategy)
    # A default that a subclass sets outranks the genome that it inherits.
    subclasses = takewhile(lambda owner: "genomes" not in vars(owner), strategy.__mro__)
    redefined = {attribute for owner in subclasses for attribute in vars(owner)}
    return {n: value for n, value in stored.items() if parameters_of(strategy)[n].attribute not in redefined}
