"""The contract that every strategy must keep, as checks that plugin authors can run."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median
from typing import Any, Literal

import numpy as np

from protocol import Rules
from protocol.rules import YEARS
from sim.trials import Breach, Trial, record, replay
from strategies.parameters import Parameter, parameters_of
from strategies.spec import Spec, SpecLike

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
_ADVICE = {
    "valid bundles": "Return a BidBundle of finite bids, 0 or more, every day. Reports are empty on days 0 "
    "and 1, and position and cost_per_click are NaN for a query without impressions or clicks.",
    "changed settings": "Read days, window, slots and capacity from self.game, and allow for empty reports.",
    "missed days": "After a lost connection reports.day jumps, and the first day need not be 0. Set up "
    "memory in start(), and go by reports.day instead of counting calls.",
    "same seed": "Draw from self.rng alone, not from random, numpy.random or the clock, and keep the game's "
    "memory on self, set up in start().",
    "separate games": "Lists, dicts and arrays in the class body or the module are shared by all games. "
    "Create them in start().",
    "batch": "No row may depend on another: reduce with axis=-1 and keepdims=True, use np.where for if, and "
    "use (a * b).sum(axis=-1) for a matrix product, whose rounding varies with the batch.",
    "time": "A bundle that takes longer than a day reaches the server too late.",
}


@dataclass(frozen=True)
class Outcome:
    check: str
    status: Literal["passed", "failed", "skipped"]
    detail: str
    advice: str = ""


def check_strategy(spec: SpecLike, seed: int = 0) -> list[Outcome]:
    """Run every check, and raise AssertionError with the advice if one fails. Made for a plugin's tests."""
    outcomes = list(run_checks(spec, seed))
    if failed := [o for o in outcomes if o.status == "failed"]:
        raise AssertionError("\n".join(f"{o.check}: {o.detail}. {o.advice}" for o in failed))
    return outcomes


def run_checks(spec: SpecLike, seed: int = 0) -> Iterator[Outcome]:
    """Yield each check's outcome as it is known."""
    checks = _Checks(Spec.parse(spec), seed)
    steps: list[tuple[str, Callable[[], str], str | None]] = [
        ("valid bundles", checks.whole_games, None),
        ("changed settings", checks.changed_settings, "valid bundles"),
        ("missed days", checks.missed_days, "valid bundles"),
        ("same seed", checks.same_seed, "valid bundles"),
        ("separate games", checks.separate_games, "valid bundles"),
        ("batch", checks.batch, "separate games"),
        ("time", checks.time, "same seed"),
    ]
    passed = set()
    for name, run, needs in steps:
        try:
            if needs and needs not in passed:
                raise _Skip(f"needs {needs!r} to pass")
            outcome = Outcome(name, "passed", run())
            passed.add(name)
        except _Skip as reason:
            outcome = Outcome(name, "skipped", str(reason))
        except Breach as breach:
            outcome = Outcome(name, "failed", str(breach), _ADVICE[name])
        yield outcome


class _Skip(Exception):
    pass


class _Checks:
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
                raise _Skip("needs 'same seed' to pass") from None
            raise Breach(f"{breach}; playing changed {', '.join(changed) or 'something shared'}") from breach
        return "games before or beside a game do not change it"

    def batch(self) -> str:
        if not self.spec.strategy.batched:
            raise _Skip("not a batched strategy")
        rng, values = np.random.default_rng(abs(self.seed)), self.spec.resolved(YEARS[0])
        free = [p for p in parameters_of(self.spec.strategy).values() if p.per_row and p.tune]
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
