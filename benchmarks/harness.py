"""Timing a command in a process of its own, against a baseline taken just before it."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

ROOT = Path(__file__).parents[1]
TACAA = (sys.executable, str(ROOT / "run_agent.py"))
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process
    output: str


def official_game() -> float:
    """Seconds that the official engine needs for a game, taken as 20 times numpy's for 10^8 doubles."""
    generator, buffer = np.random.default_rng(0), np.empty(10_000)
    began = time.perf_counter()
    for _ in range(10_000):
        generator.random(out=buffer)
    return 20 * (time.perf_counter() - began)


def run(*commands: Sequence[object], environment: Mapping[str, str] | None = None) -> Cost:
    """Run the commands side by side, and wait for all."""
    began = time.perf_counter()
    variables = {**os.environ, **_ONE_THREAD, **(environment or {})}
    started = [
        subprocess.Popen(
            list(map(str, command)),
            env=variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        for command in commands
    ]
    peak, output = 0.0, ""
    for process in started:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{process.args!r} failed:\n{output}")
        peak = max(peak, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
    return Cost(time.perf_counter() - began, peak, output)


def tacaa(*arguments: object) -> Cost:
    return run((*TACAA, *arguments))


def python(function: str, *arguments: object) -> tuple[Cost, float]:
    """Call a function of `in_python.py`. Returns its cost and the number that it returns."""
    cost = run((sys.executable, ROOT / "benchmarks/in_python.py", function, *arguments))
    return cost, float(cost.output.split()[-1])


def show(name: str, cost: Cost, result: str, target: str = "", met: bool = True) -> None:
    verdict = target if met else f"{target}: **missed**"
    print(f"| {name} | {cost.seconds:.2f} | {cost.megabytes:.0f} | {result} | {verdict} |", flush=True)
