"""Plugins as people write them."""

import os
import pickle
import subprocess
import sys
from textwrap import dedent

import numpy as np
import pytest

from protocol import DailyReports, Rules, UserError
from sim import Market
from strategies import Player, Spec, StrategyFault

HEAD = "from protocol import BidBundle\nfrom strategies import Strategy, param\n"
FLAT = """
class Flat(Strategy):
    price: float = 0.4
    def bid(self, reports):
        return BidBundle(self.price)
"""


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture
def write(tmp_path):
    def write(name, text, head=HEAD):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(head + dedent(text))

    return write


def first_bid(spec):
    game = Market(Rules(), 1, [0]).info(np.arange(1)).row(0)
    return Player(spec, game, 1).bid(DailyReports.empty(0)).bids[0]


@pytest.mark.parametrize("stem", ["agent", "strategies", "protocol", "sim", "random", "my bot-2", "__init__"])
def test_a_file_may_have_any_name(write, stem):
    write(f"{stem}.py", FLAT)
    assert first_bid(f"{stem}.py:price=0.7") == first_bid(f"{stem}.Flat:price=0.7") == 0.7


def test_a_file_from_windows(tmp_path):
    (tmp_path / "Bot.PY").write_bytes((HEAD + FLAT + "# é\n").replace("\n", "\r\n").encode("utf-8-sig"))
    assert first_bid("Bot.PY") == 0.4


def test_an_edited_file_is_read_again(write):
    write("bot.py", FLAT)
    before = Spec.parse("bot.py")
    write("bot.py", FLAT.replace("0.4", "0.5"))
    assert (first_bid(before), first_bid("bot.py")) == (0.4, 0.5)


def test_a_class_in_a_package(write):
    write("course_bots/week1.py", FLAT)
    assert first_bid("course_bots.week1.Flat:price=2") == 2


@pytest.mark.parametrize("future", ["", "from __future__ import annotations\n"])
def test_postponed_annotations_and_dataclasses(write, future):
    text = """
        from dataclasses import dataclass
        from typing import TYPE_CHECKING, ClassVar
        if TYPE_CHECKING:
            from pandas import DataFrame

        @dataclass
        class Plan:
            price: float

        class Bot(Strategy):
            price: float | None = None
            table: DataFrame
            cache: ClassVar[DataFrame | None] = None
            def bid(self, reports):
                return BidBundle(Plan(self.price).price)
        """
    write("bot.py", text, future + HEAD)
    assert first_bid("bot.py:price=1.5") == 1.5


@pytest.mark.parametrize(
    "body", ["super().__init__(game, rng, **rest)", "super().__init__(game, rng)", "pass"]
)
def test_an_own_init_loses_no_parameter(write, body):
    write("bot.py", FLAT + f"    def __init__(self, game, rng, **rest):\n        {body}\n")
    assert first_bid("bot.py:price=0.9") == 0.9


def test_one_of_several_classes_can_be_chosen(write):
    write("bots.py", FLAT + FLAT.replace("Flat", "Dear").replace("0.4", "3"))
    with pytest.raises(UserError, match=r"several strategies \(Dear, Flat\).*bots.py:class=Dear"):
        Spec.parse("bots.py")
    with pytest.raises(UserError, match="did you mean 'Dear'"):
        Spec.parse("bots.py:class=Daer")
    assert first_bid("bots.py:class=Dear") == 3
    assert first_bid("bots.py:class=Flat,price=1") == 1


def test_a_base_class_in_the_file_is_passed_over(write):
    write("bot.py", FLAT + "class Dear(Flat):\n    price = 2\n")
    assert first_bid("bot.py") == 2


@pytest.mark.parametrize(
    ("files", "line"),
    [
        (["helpers.py"], "import helpers"),
        (["helpers.py"], "from . import helpers"),
        (["lib/helpers.py"], "import lib.helpers as helpers"),
        (["lib/helpers.py", "lib/__init__.py"], "from lib import helpers"),
    ],
)
def test_two_plugins_keep_their_own_modules(write, files, line):
    for folder, price in (("first", 1), ("second", 2)):
        write(f"{folder}/agent.py", line + FLAT.replace("self.price", "helpers.PRICE"))
        for name in files:
            write(f"{folder}/{name}", f"PRICE = {price}")
    assert (first_bid("first/agent.py"), first_bid("second/agent.py")) == (1, 2)


def test_a_spec_travels_without_its_files(write, tmp_path):
    write("moods.py", "import enum\nclass Mood(enum.Enum):\n    CALM = 'calm'\n    BOLD = 'bold'")
    write("bot.py", "from moods import Mood" + FLAT + "    mood: Mood = Mood.CALM\n")
    sent = pickle.dumps(Spec.parse("bot.py:mood=bold"))
    for file in tmp_path.glob("*.py"):
        file.unlink()
    code = (
        "import pickle, sys; s = pickle.load(sys.stdin.buffer); print(s.strategy.__name__, s.values['mood'])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], input=sent).split() == [
        b"Flat",
        b"Mood.BOLD",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1", "defines no subclass"),
        ("def f(:", r"SyntaxError.*bot.py, line 3"),
        ("import absent_library", r"No module named 'absent_library' \(bot.py, line 3\)"),
        ("raise SystemExit(3)", "SystemExit"),
        (FLAT.replace("def bid", "def bids"), "needs a method `def bid"),
        (FLAT + "    def __init__(self):\n        self.x = 1", r"def start\(self\)"),
        ("import dataclasses\n@dataclasses.dataclass" + FLAT, "neither __init__ nor @dataclass"),
        (FLAT.replace("price: float", "bid: float"), "parameter called 'bid'"),
        (FLAT.replace("price: float", "price: int"), "declared int, but its default is 0.4"),
        (FLAT.replace("price: float", "price: 'Money'"), "cannot be resolved"),
        (FLAT.replace("price: float", "price"), "no parameter until it has a type"),
        (FLAT.replace("price", "prices"), "did you mean 'prices'"),
    ],
)
def test_mistakes_are_named_when_the_plugin_loads(write, text, message):
    write("bot.py", text)
    with pytest.raises(UserError, match=message):
        Spec.parse("bot.py:price=1")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("None", "must return a BidBundle, not None"),
        ("BidBundle([1, 2])", "of shape"),
        ("BidBundle(reports.cost_per_click)", "is nan"),
        ("reports.click", r"AttributeError.*\(bot.py, line 7\)"),
        ("exit()", "SystemExit"),
    ],
)
def test_mistakes_in_play_are_faults(write, answer, message):
    write("bot.py", FLAT.replace("BidBundle(self.price)", answer.replace("exit", "__import__('sys').exit")))
    with pytest.raises(StrategyFault, match=message):
        first_bid("bot.py")


def test_wrong_names_are_explained(write):
    write("bot.py", FLAT)
    for spec, message in {
        "bot": "did you mean 'bot.py'",
        "valeu": "did you mean 'value'",
        "gone.py": "cannot read the plugin",
        "gone.Bot": "No module named 'gone'",
        "pathlib.Path": "not a subclass",
        "": "unknown strategy",
    }.items():
        with pytest.raises(UserError, match=message):
            Spec.parse(spec)


def test_entry_points_are_listed_and_a_broken_one_is_marked(write, tmp_path):
    write("site/course.py", FLAT)
    write("site/course-1.dist-info/METADATA", "Name: course\nVersion: 1\n", "")
    points = "[tacaa.strategies]\nflat = course:Flat\nbroken = course:Gone\n"
    write("site/course-1.dist-info/entry_points.txt", points, "")
    command = [sys.executable, "-c", "import agent; agent.main()", "strategies"]
    listing = subprocess.check_output(
        command, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    ).decode()
    assert "broken (fails to load)" in listing and "\nflat\n" in listing and "\nvalue: " in listing
