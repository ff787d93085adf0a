"""`tacaa check`: runs the contract's checks on a strategy, and advises its author."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from sim.contract import Contract, Skip
from sim.trials import Breach
from sim.watchdog import watchdog
from strategies.spec import Spec, SpecLike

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
    checks = Contract(Spec.parse(spec), seed)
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
                raise Skip(f"needs {needs!r} to pass")
            with watchdog():
                outcome = Outcome(name, "passed", run())
            passed.add(name)
        except Skip as reason:
            outcome = Outcome(name, "skipped", str(reason))
        except Breach as breach:
            outcome = Outcome(name, "failed", str(breach), _ADVICE[name])
        yield outcome
