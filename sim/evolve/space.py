"""A strategy's tunable parameters as the coordinates of a point, all on about the same scale."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from protocol.errors import UserError, unknown
from protocol.queries import Floats
from strategies.parameters import Parameter, Vector, parameters_of
from strategies.spec import Spec

MAX_DIMENSIONS = 2000
#: A range this many times the value is a guard against nonsense, and says nothing about useful values.
_MERE_GUARD = 1000
#: Without a range, one unit multiplies a value by e to this power, and two units is as far as it goes.
_LOG_UNIT, _REACH = 3.0, 2.0


class Space:
    """A number with a range is scaled by that range. Any other keeps its sign and moves by factors."""

    def __init__(self, spec: Spec, year: int, names: Sequence[str] = ()) -> None:
        self._spec = spec
        values = spec.resolved(year)
        self.parameters = _chosen(spec, values, names)
        sizes = [np.size(values[parameter.name]) for parameter in self.parameters]
        if sum(sizes) > MAX_DIMENSIONS:
            raise UserError(
                f"{spec.name} has {sum(sizes):,} numbers to tune; the limit is {MAX_DIMENSIONS:,}"
            )
        self._cuts = np.cumsum(sizes)[:-1]
        self._start = np.hstack([values[parameter.name] for parameter in self.parameters]).astype(float)
        self._low = np.repeat([-np.inf if p.low is None else p.low for p in self.parameters], sizes)
        self._high = np.repeat([np.inf if p.high is None else p.high for p in self.parameters], sizes)
        ranged = self._high - self._low <= _MERE_GUARD * np.maximum(abs(self._start), 1)
        self._by_factor = ~ranged & (self._start != 0)
        # A step of a tenth must be able to change a whole number.
        least = np.repeat([5.0 if parameter.type is int else 0.0 for parameter in self.parameters], sizes)
        self._unit = np.maximum(np.where(ranged, self._high - self._low, 1.0), least)
        self._unit[self._unit == 0] = 1.0
        #: The lowest and highest coordinates. The SPEC's own values lie at the origin.
        self.bounds = self._coordinates(self._low, -1), self._coordinates(self._high, 1)

    def __len__(self) -> int:
        return len(self._start)

    def spec_at(self, point: Floats) -> Spec:
        factors = np.exp(_LOG_UNIT * np.sign(self._start) * np.clip(point, -_REACH, _REACH))
        numbers = np.where(self._by_factor, self._start * factors, self._start + self._unit * point)
        parts = np.split(np.clip(numbers, self._low, self._high), self._cuts)
        values: dict[str, Any] = {
            p.name: part if p.type == Vector else round(part.item()) if p.type is int else part.item()
            for p, part in zip(self.parameters, parts, strict=True)
        }
        # Should the candidate fail, the error shows the values that it failed with.
        listed = ",".join(f"{name}={value:.4g}" for name, value in values.items() if not np.ndim(value))
        return replace(self._spec.with_values(values), text=f"{self._spec.name}:{listed}".rstrip(":"))

    def _coordinates(self, limits: Floats, side: int) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            logarithm = np.sign(self._start) * np.log(limits / self._start) / _LOG_UNIT
        by_factor = np.clip(np.where(np.isnan(logarithm), side * _REACH, logarithm), -_REACH, _REACH)
        return np.where(self._by_factor, by_factor, (limits - self._start) / self._unit)


def _chosen(spec: Spec, values: dict[str, Any], names: Sequence[str]) -> list[Parameter]:
    declared = parameters_of(spec.strategy)
    in_use = spec.strategy.parameters_in_use(values)

    def obstacle(parameter: Parameter) -> str | None:
        if not parameter.per_row:
            return "it is not a float, an int or a Vector"
        if parameter.name not in in_use:
            return f"{spec.text} makes no use of it"
        if not np.isfinite(values[parameter.name]).all():
            return f"give it a finite value to start from, as in {spec.name}:{parameter.name}=100"
        if parameter.low is not None and parameter.low == parameter.high:
            return "its range holds one value"
        return None

    if not names:
        chosen = [p for p in declared.values() if p.tune and not obstacle(p)]
        if not chosen:
            raise UserError(f"{spec.name} declares no finite float, int or Vector parameter to tune")
        return chosen
    by_lower_case = {name.lower(): parameter for name, parameter in declared.items()}
    for name in names:
        if name.lower() not in by_lower_case:
            raise unknown(f"parameter of {spec.name}", name, declared)
        if why := obstacle(by_lower_case[name.lower()]):
            raise UserError(f"cannot tune {name}: {why}")
    return [p for key, p in by_lower_case.items() if key in map(str.lower, names)]
