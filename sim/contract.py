"""The contract that every strategy must keep. Each check returns what it saw, or raises Breach."""

import sys
from collections import deque
from itertools import zip_longest
from statistics import median
from typing import Any

import numpy as np

from protocol import Rules
from protocol.rules import YEARS
from sim.trials import Breach, Trial, record, replay
from strategies.parameters import Parameter, parameters_of
from strategies.spec import Spec

#: Not 1, 8, 9 or 16, so that mixing up the axis of games with another cannot pass by luck.
BATCH = 3
_CHANGED_SETTINGS = {
    "70 days, a window of 7, 8 slots with 2 promoted, small capacities": {
        "game.length": 700,
        "advertiser.capacity.window": 7,
        "publisher.regular.slots": 8,
        "publisher.promoted.slots.min": 2,
        **{f"advertiser.capacity.{size}": 90 for size in ("low", "med", "high")},
    },
    "4 days, a window of 1, 1 slot": {
        "game.length": 40,
        "advertiser.capacity.window": 1,
        "publisher.regular.slots": 1,
    },
    "10 days without any search": {"game.length": 100, "users.usermanager.populationsize": 0},
}
_ABSENCES = {"days 1, 9 and 20 to 27 missed": (1, 9, *range(20, 28)), "joined on day 45": range(45)}


class Skip(Exception):
    """The check does not apply, or cannot tell."""


class Contract:
    """Later checks replay the games of earlier ones, so they run in the order written."""

    def __init__(self, spec: Spec, seed: int) -> None:
        self.spec, self.seed = spec, seed
        self.trials: list[Trial] = []
        self.seconds: list[float] = []
        self.shared = _shared_state(spec.strategy)

    def whole_games(self) -> str:
        for number, year in enumerate(year for year in YEARS for _ in range(3)):
            self._play(f"under {year} rules", Rules.of(year), number)
        if not any(trial.impressions for trial in self.trials):
            return "6 games of both years, but no ad was ever shown: are the bids too low?"
        return f"6 games of both years, mean profit {np.mean([t.profit for t in self.trials]):,.0f}"

    def changed_settings(self) -> str:
        for number, (label, settings) in enumerate(_CHANGED_SETTINGS.items()):
            self._play(f"with {label}", Rules.of(YEARS[number % 2], settings), number)
        return "other lengths, windows, slots and capacities, and an empty market"

    def missed_days(self) -> str:
        for number, (label, away) in enumerate(_ABSENCES.items()):
            self._play(label, Rules.of(YEARS[number]), number, away)
        return "; ".join(_ABSENCES)

    def same_seed(self) -> str:
        self.seconds = list(replay(self._play("under 2009 rules", Rules(), 0)))
        return "the same reports and seed give the same bundles"

    def separate_games(self) -> str:
        try:
            # The first trial was played before any other game could leave something behind.
            list(zip_longest(replay(self.trials[0]), replay(self.trials[4])))
        except Breach as breach:
            changed = [n for n, v in _shared_state(self.spec.strategy).items() if v != self.shared.get(n)]
            if not changed and not self.seconds:
                raise Skip("needs 'same seed' to pass") from None
            raise Breach(f"{breach}; playing changed {', '.join(changed) or 'something shared'}") from breach
        return "games before or beside a game do not change it"

    def batch(self) -> str:
        if not self.spec.strategy.batched:
            raise Skip("not a batched strategy")
        rng, values = np.random.default_rng(abs(self.seed)), self.spec.resolved(YEARS[0])
        used = self.spec.strategy.parameters_in_use(values)
        declared = parameters_of(self.spec.strategy).values()
        free = [p for p in declared if p.per_row and p.tune and p.name in used]
        others = [{p.name: _nudged(p, values[p.name], rng) for p in free} for _ in range(BATCH - 1)]
        for trial in record([self.spec, *map(self.spec.with_values, others)], Rules(), self.seed, 0):
            list(replay(trial))
        return f"{BATCH} games with different parameters play together exactly as they do alone"

    def time(self) -> str:
        slowest, day = max(self.seconds), Rules().seconds_per_day
        detail = f"{1000 * median(self.seconds):.3f} ms a day, {1000 * slowest:.3f} ms at most"
        if slowest > day:
            raise Breach(f"{detail}, but a day lasts {day} s")
        return detail

    def _play(self, label: str, rules: Rules, number: int, away: Any = ()) -> Trial:
        try:
            self.trials += record([self.spec], rules, self.seed, number, away)
        except Breach as breach:
            raise Breach(f"{label}, {breach}") from breach
        return self.trials[-1]


def _nudged(parameter: Parameter, value: Any, rng: np.random.Generator) -> Any:
    """A value near the given one, within the declared range."""
    low = -np.inf if parameter.low is None else parameter.low
    high = np.inf if parameter.high is None else parameter.high
    if value is None:
        return None
    if parameter.type is int:
        return value + 1 if value + 1 <= high else max(value - 1, int(np.ceil(low)))
    # Towards 0 unless a range says that more is allowed, since a share or a probability may be at its top.
    step = rng.uniform(-0.1, 0.1 if high < np.inf else 0, np.shape(value))
    width = high - low if high - low < np.inf else 0
    return np.clip(np.multiply(value, 1 + step) + np.equal(value, 0) * step * width, low, high)


def _shared_state(strategy: type) -> dict[str, str]:
    """A print of the plain data in the strategy's classes and module, to name what a leak runs through."""
    kinds = (list, dict, set, deque, np.ndarray, int, float, type(None))
    owners = [*strategy.__mro__[:-1], sys.modules.get(strategy.__module__, strategy)]
    return {
        name: repr(value)
        for owner in owners
        for name, value in vars(owner).items()
        if isinstance(value, kinds) and not name.startswith("__")
    }
