"""Times every feature through each interface, and prints a Markdown table.

Usage: python benchmarks/run.py [GROUP ...], with any of the groups at the foot of this file.
Ratios are to the official engine, as `harness.official_game` gauges it next to each case.
"""

import csv
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from harness import ROOT, TACAA, Cost, official_game, python, run, show, tacaa

GAMES = 8192
MIXED_LIMITS = [
    "constant:bid=1.25,query_limit=25",
    "constant:bid=1.1,campaign_limit=350,ad=exact",
    "constant:bid=1.0,query_limit=45,campaign_limit=280,ad=specialty",
    "constant:bid=0.85,query_limit=55",
    "constant:bid=0.75,ad=exact",
    "constant:bid=0.7,campaign_limit=180",
    "constant:bid=0.55",
    "constant:bid=0.45,ad=specialty",
]


def _sim(seats: Sequence[object], games: int, *options: object) -> tuple[object, ...]:
    line_up = (word for seat in seats for word in ("--seat", seat))
    return (*TACAA, "sim", *line_up, "--games", games, "--seed", 31, "--json", *options)


def _speed(name: str, command: Sequence[object], games: int, floor: int = 0) -> None:
    before, cost = official_game(), run(command)
    ratio = (before + official_game()) / 2 * games / cost.seconds
    show(name, cost, f"{ratio:,.0f}x", f"{floor:,}x" if floor else "", ratio >= floor)


def _within(name: str, cost: Cost, seconds: float) -> None:
    show(name, cost, "", f"{seconds:g} s", cost.seconds <= seconds)


def _growth(name: str, small: Cost, large: Cost) -> None:
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    show(
        f"Ten times the {name}",
        large,
        f"{time:.1f}x time, {memory:.1f}x memory",
        "10x",
        max(time, memory) <= 10,
    )


def engine() -> None:
    def ladder(limits: str) -> list[str]:
        return [f"constant:bid={1.25 - 0.1 * seat:.2f},{limits}" for seat in range(8)]

    line_ups: dict[str, tuple[Sequence[object], int]] = {
        "eight dummies": (["dummy"], 1000),
        "eight `fsm`": (["fsm"] * 8, 1000),
        "eight constants, mixed limits": (MIXED_LIMITS, 1000),
        "eight constants, query limits": (ladder("query_limit=30"), 1000),
        "eight constants, campaign limits": (ladder("campaign_limit=350"), 1000),
        "eight constants, both limits": (ladder("query_limit=35,campaign_limit=350"), 1000),
        "a plain plugin, seven built-ins": ([ROOT / "examples/flat.py", "value", "fsm", "constant"], 300),
    }
    for name, (seats, floor) in line_ups.items():
        _speed(f"`sim`, {name}", _sim(seats, GAMES, "--workers", 1), GAMES, floor)
    _speed("`sim`, `planner`, seven dummies", _sim(["planner"], 1024, "--workers", 1), 1024)


def workers() -> None:
    for games in (2 * GAMES, 8 * GAMES):
        one = run(_sim(["dummy"], games, "--workers", 1))
        apart = one.seconds / run(*[_sim(["dummy"], games // 2, "--workers", 1)] * 2).seconds
        two = run(_sim(["dummy"], games, "--workers", 2))
        gain = one.seconds / two.seconds
        name, result = f"`sim`, two workers, {games:,} games", f"{gain:.2f}x one; two processes {apart:.2f}x"
        show(name, two, result, "1.7x, or as two processes", gain >= min(1.7, apart))


def start_up() -> None:
    _within("`--help`", tacaa("--help"), 0.4)
    _within("`sim`, one game", run(_sim(["dummy"], 1)), 2)
    _within("`sim`, one game of `planner`", run(_sim(["planner"], 1)), 2)
    _within("`demo`", tacaa("demo", "--seed", 31), 15)
    _within("First `sim`, compiling", run(_sim(["dummy"], 1), environment={"NUMBA_CACHE_DIR": "cold-1"}), 30)
    _within("First `demo`, compiling", run((*TACAA, "demo"), environment={"NUMBA_CACHE_DIR": "cold-2"}), 30)


def api() -> None:
    for name, call in {
        "`simulate`, 1 game": "simulate 1",
        "`simulate`, 1,024 games": "simulate 1024",
        "Gymnasium environment": "single_env",
        "PettingZoo environment": "parallel_env",
    }.items():
        cost, seconds = python(*call.split())
        show(name, cost, f"{official_game() / seconds:,.0f}x")
    for games in (32, 128):
        cost, share = python("vector_env", games)
        show(f"Vector environment, {games} games", cost, f"{share:.0%} of `simulate`", "70%", share >= 0.7)


def live() -> None:
    cost, latency = python("live_latency")
    show("Status to bundle, `fsm`, 99th percentile", cost, f"{latency:.1f} ms", "5 ms", latency <= 5)
    for name, longest, limit in (("a game", 0, 1000), ("its longest day", 1, 100)):
        cost, seconds = python("planner_days", longest)
        show(
            f"`planner` thinking, {name}",
            cost,
            f"{1e3 * seconds:.0f} ms",
            f"{limit:,} ms",
            1e3 * seconds <= limit,
        )
    for games in (1, 20):
        cost, seconds = python("hosted_games", games)
        show(f"`serve` with `play`, {games} in a row", cost, f"{official_game() / seconds:,.0f}x")


def studies() -> None:
    entrants = ("value", "fsm", "constant", "dummy", "sparring")
    for games in (40, 4000):
        command = (*TACAA, "tournament", *entrants, "--games", games, "--seed", 31, "--workers", 1)
        _speed(f"`tournament`, {games:,} games", (*command, "--out", f"cup-{games}"), games)
    evolve = (*TACAA, "evolve", "--seed", 31, "--workers", 1, "--preset")
    _speed(
        "`evolve`, the paper's 800 games", (*evolve, "paper", "--generations", 200, "--out", "run"), 800, 200
    )
    _speed("`sim --log-dir`, 10 games", _sim(["value"], 10, "--log-dir", "logs", "--workers", 1), 10)
    for name, path in (
        ("a game", min(Path("logs").iterdir())),
        ("a tournament", "cup-4000"),
        ("training", "run"),
    ):
        show(f"`report` on {name}", tacaa("report", path, "--out", "page.html", "--overwrite"), "")
    show("`check value`", tacaa("check", "value"), "")
    _within(
        "`log`, an official one",
        tacaa("log", max((ROOT / "tests/fixtures").glob("*.slg.gz"), key=os.path.getsize)),
        3,
    )


def growth() -> None:
    def with_rule(rule: str, games: int, *options: object) -> Cost:
        Path("rules.conf").write_text(rule)
        return run(_sim(MIXED_LIMITS, games, "--workers", 1, "--rules-file", "rules.conf", *options))

    usual = with_rule("", 512)
    _growth("games", usual, with_rule("", 5120))
    _growth("users", usual, with_rule("users.usermanager.populationsize=100000", 512))
    _growth("days", usual, with_rule("game.length=6000", 512))
    for length in (600, 6000):
        with_rule(f"game.length={length}", 1, "--log-dir", f"logs-{length}")
    _growth("log", *(tacaa("log", next(Path(f"logs-{length}").iterdir())) for length in (600, 6000)))


def keywords() -> None:
    from keywords import made_up

    costs = []
    for rows in (2000, 20_000):
        with open(f"{rows}.csv", "w", newline="") as file:
            csv.writer(file).writerows([("keyword", "cpc"), *zip(*made_up(rows, 31), strict=True)])
        train = tacaa("cpc", "train", f"{rows}.csv", "--out", f"{rows}.npz", "--workers", 1)
        costs.append((train, tacaa("cpc", "predict", "2000.npz", f"{rows}.csv")))
    for name, small, large in zip(("`cpc train`", "`cpc predict`"), *costs, strict=True):
        show(f"{name}, 2,000 keywords", small, "")
        _growth(f"keywords, {name}", small, large)


GROUPS: dict[str, Callable[[], None]] = {
    group.__name__: group for group in (engine, workers, start_up, api, live, studies, growth, keywords)
}

if __name__ == "__main__":
    if set(sys.argv[1:]) - set(GROUPS):
        sys.exit(f"choose from {', '.join(GROUPS)}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        run(_sim(["planner"], 1))  # compile first
        print(f"The official engine counts as {official_game():.2f} s a game.\n")
        print("| Case | Seconds | Peak MB | Result | Target |\n|---|---|---|---|---|", flush=True)
        for chosen in sys.argv[1:] or GROUPS:
            GROUPS[chosen]()
