import json
import random
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest
from typer.testing import CliRunner

from agent.cli import build_app
from protocol import BidBundle, Rules
from sim import check_strategy
from sim.check import run_checks
from sim.trials import Breach, record
from strategies import Spec, Strategy

EXAMPLES = Path(__file__).parents[2] / "examples"
BUILT_IN = ["constant", "dummy", "value", "fsm", "cpc", "planner", "sparring"]


@pytest.mark.parametrize(
    "spec", [*BUILT_IN, *(str(EXAMPLES / f"{n}.py") for n in ("pacer", "linear_policy"))]
)
def test_built_ins_and_examples_keep_the_contract(spec):
    skipped = [outcome.check for outcome in check_strategy(spec) if outcome.status != "passed"]
    assert skipped == ([] if Spec.parse(spec).strategy.batched else ["batch"])


class KnowsOneYear(Strategy):
    def bid(self, reports):
        return BidBundle({300: 0.2, 400: 0.3, 500: 0.4}[self.game.capacity])


class CountsOnSixtyDays(Strategy):
    def bid(self, reports):
        return BidBundle(np.linspace(0.2, 0.4, 60)[reports.day])


class StartsOnDayZero(Strategy):
    def bid(self, reports):
        if reports.day == 0:
            self.price = 0.3
        return BidBundle(self.price)


class Unseeded(Strategy):
    def bid(self, reports):
        return BidBundle(random.random())


class SharesAList(Strategy):
    seen: ClassVar[list] = []

    def start(self):
        self.seen.clear()

    def bid(self, reports):
        self.seen.append(reports.day)
        return BidBundle(len(self.seen) / 100)


class MixesRows(Strategy):
    batched = True

    def bid(self, reports):
        return BidBundle(0.3 + reports.clicks.mean() / 1000)


class ReadsOneRow(Strategy):
    batched = True
    price: float = 0.3

    def bid(self, reports):
        return BidBundle(self.price[0, 0])


@pytest.mark.parametrize(
    ("strategy", "check", "words"),
    [
        (KnowsOneYear, "valid bundles", "under 2010 rules, on day 0: KeyError: 450 (test_check.py, line"),
        (CountsOnSixtyDays, "changed settings", "on day 60: IndexError"),
        (StartsOnDayZero, "missed days", "joined on day 45"),
        (Unseeded, "same seed", "on day 0: bids on query 'f0' was"),
        (SharesAList, "separate games", "playing changed seen"),
        (MixesRows, "batch", "on day 2"),
        (ReadsOneRow, "batch", "on day 0"),
    ],
)
def test_each_breach_fails_its_own_check_alone(strategy, check, words):
    (failure,) = (outcome for outcome in run_checks(strategy) if outcome.status == "failed")
    assert failure.check == check and words in failure.detail and failure.advice


def test_the_function_raises():
    with pytest.raises(AssertionError, match=r"same seed.*self\.rng"):
        check_strategy(Unseeded)


def test_a_slow_strategy_is_stopped_early(monkeypatch):
    clock = iter(range(0, 1000, 11))
    monkeypatch.setattr("sim.trials.perf_counter", lambda: next(clock))
    with pytest.raises(Breach, match="on day 1: took over 10 s"):
        record([Spec.parse("constant")], Rules(), 0, 0)


def test_the_command_prints_only_json_and_exits_by_the_result(tmp_path):
    flat = (EXAMPLES / "flat.py").read_text()
    for price, code in (("print('hello') or 0.3", 0), ("-1", 1)):
        (tmp_path / "agent.py").write_text(flat.replace("self.price", price))
        result = CliRunner().invoke(build_app(), ["check", str(tmp_path / "agent.py"), "--json"])
        assert (result.exit_code, json.loads(result.stdout)["passed"]) == (code, not code)
    text = CliRunner().invoke(build_app(), ["check", str(tmp_path / "agent.py")]).stdout
    assert "FAILED   valid bundles" in text and "Return a BidBundle" in text
