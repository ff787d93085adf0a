"""How often the 95% intervals hold the truth, and how many games pairing saves.

    python benchmarks/intervals.py [--games 7200]

Each scenario is run again and again, with new seeds, until it has played that many games. The truth is the
plain mean profit over all those runs, which owes nothing to the luck adjustment.
"""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from protocol import Rules
from sim import Market, Results, compare, read_results, run_tournament
from sim.batch import play_out
from sim.capacities import rotated
from sim.sparring import SPARRING_FIELD
from sim.tournament.outcome import Tally
from sim.tournament.series import Series
from strategies import Spec

Scenario = Callable[[int, int], Results]  # takes games and seed
FOUR = ["value:load=1.3", "sparring:style=steady", "constant:bid=0.4", "dummy"]
TWELVE = [*FOUR, *(f"value:load={load}" for load in (1.1, 1.2, 1.4, 1.5))]
TWELVE += [f"constant:bid={bid}" for bid in (0.2, 0.3, 0.5, 0.6)]
CHANGES = [
    ("value:load=1.3", "value:load=1.4"),
    ("value:load=1.3", "value:load=1.3,focus=2"),
    ("constant:bid=0.4", "constant:bid=0.45"),
    ("value:load=1.3", "sparring:style=steady"),
    ("value:load=1.3", "constant:bid=0.4"),
]


def series(games: int, seed: int) -> Results:
    """As `tacaa serve` deals: fixed seats, rotated capacities, drawn specialties. Some hold two seats."""
    names, rules = [FOUR[0], *SPARRING_FIELD], Rules()
    capacities = [rotated(rules, seed, game) for game in range(games)]
    market = Market(rules, seed, range(games), capacities)
    tally = Tally(market)
    play_out(lambda: market, [Spec.parse(name) for name in names], range(8), watch=lambda _: tally)
    with tempfile.TemporaryDirectory() as folder:
        with Series(folder, rules, seed) as stored:
            stored.add(tally, names)
        return read_results(folder)


def coverage(runs: Sequence[Results]) -> list[float]:
    """The share of intervals that hold the truth: for profits, differences and ratios."""
    rows = pd.concat(run.ranking.set_index("name") for run in runs)
    truth = (rows.raw_profit * rows.seats).groupby("name").sum() / rows.seats.groupby("name").sum()
    pairs = list(combinations(truth.sort_values().index, 2))
    trials = (
        [(run.profit(a), truth[a]) for run in runs for a in truth.index],
        [(run.difference(a, b), truth[a] - truth[b]) for run in runs for a, b in pairs],
        [(run.ratio(a, b), truth[a] / truth[b]) for run in runs for a, b in pairs],
    )
    return [float(np.mean([e.low <= true <= e.high for e, true in trial])) for trial in trials]


def saving(a: str, b: str, games: int) -> tuple[float, float, float]:
    """The difference, and how many times more games it takes on separate markets: plain, and adjusted."""
    results = compare([a, b], games, seed=1, workers=1)
    profits = results.seats().pivot(index="game", columns="name", values="profit")
    paired = results.difference(a, b)
    variance = ((paired.high - paired.value) / 1.96) ** 2
    adjusted = sum(((each.high - each.value) / 1.96) ** 2 for each in map(results.profit, (a, b)))
    return paired.value, profits.var().sum() / games / variance, adjusted / variance


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=7200, help="games for each scenario")
    budget = parser.parse_args().games
    scenarios: list[tuple[str, Scenario, int]] = [
        ("tournament of 2", partial(run_tournament, FOUR[:2], workers=1), 36),
        ("tournament of 4", partial(run_tournament, FOUR, workers=1), 30),
        ("tournament of 4", partial(run_tournament, FOUR, workers=1), 72),
        ("tournament of 12", partial(run_tournament, TWELVE, workers=1), 108),
        ("comparison of 2", partial(compare, CHANGES[0], workers=1), 48),
        ("series of 5", series, 48),
    ]
    print("| Scenario | Games | Runs | Profits | Differences | Ratios |")
    for number, (name, scenario, games) in enumerate(scenarios, 1):
        runs = [scenario(games, number * 10**6 + run) for run in range(budget // games)]
        shares = " | ".join(f"{share:.1%}" for share in coverage(runs))
        print(f"| {name} | {games} | {len(runs)} | {shares} |", flush=True)
    print("\n| A | B | A - B | Saving over plain means | Saving over adjusted means |")
    for a, b in CHANGES:
        difference, plain, adjusted = saving(a, b, max(budget // 10, 144))
        print(f"| `{a}` | `{b}` | {difference:,.0f} | {plain:.0f}x | {adjusted:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
