import math
from pathlib import Path
from typing import Literal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import BidBundle, UserError
from strategies import Spec, Strategy, Vector, param, parameters_of, write_genome


class Bot(Strategy):
    price: float = param(1, "A bid.", low=0, high=5, name="cost")
    limit: float = math.inf
    days: int = 3
    eager: bool = False
    mode: Literal["Up", "Down"] = "Up"
    weights: Vector = param((0.0, 0.0, 0.0), low=-1, high=1)
    steps: tuple[int, ...] = ()
    table: Path | None = None
    untyped = param(0.5)
    memory: list

    def bid(self, reports):
        return BidBundle(self.price)


def test_an_alias_declares_the_type_that_it_stands_for():
    class Aliased(Strategy):
        type Price = float
        price: Price = 1

    declared = parameters_of(Aliased)["price"]
    assert declared.type is float and declared.per_row


def test_declarations():
    declared = parameters_of(Bot)
    assert list(declared) == [
        "cost",
        "limit",
        "days",
        "eager",
        "mode",
        "weights",
        "steps",
        "table",
        "untyped",
    ]
    assert type(declared["cost"].default) is declared["untyped"].type is float


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("cost", "2", 2.0),
        ("COST", "1e-1", 0.1),
        ("limit", "inf", math.inf),
        ("eager", "yes", True),
        ("weights", "1 0 -1", (1, 0, -1)),
        ("weights", "[1, 0, -1]", (1, 0, -1)),
        ("steps", "[1,2]", (1, 2)),
        ("table", "a,b.csv", Path("/data/a,b.csv")),
    ],
)
def test_values_as_typed(name, text, value):
    assert Spec.of(Bot, {name: text}, Path("/data")).values == {name.lower(): value}


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"cots": 1}, "did you mean 'cost'"),
        ({"price": 1}, "unknown parameter 'price'"),
        ({"cost": "0,5"}, "cost is '0,5': it should be a valid number"),
        ({"cost": 6}, "from 0 to 5"),
        ({"cost": True}, "must be a number"),
        ({"cost": 1, "Cost": 2}, "given twice"),
        ({"limit": "nan"}, "limit is nan"),
        ({"days": "2.5"}, "valid integer"),
        ({"days": 2**70}, "64 bits"),
        ({"mode": "sideways"}, "'Up' or 'Down'"),
        ({"weights": "1 1"}, "has 2 values; it needs 3"),
        ({"weights": "1 1 2"}, "from -1 to 1"),
        ({"genome": "absent.json"}, "cannot read the genome"),
    ],
)
def test_bad_values_are_named(values, message):
    with pytest.raises(UserError, match=message):
        Spec.of(Bot, values)


def test_spec_syntax():
    spec = Spec.parse(" constant: bid = 0.5 , ad=exact,")
    assert (spec.name, spec.values) == ("constant", {"bid": 0.5, "ad": "exact"})
    for text, message in {"constant:0.5": "expected key=value", "constant:bid=1,bid=2": "twice"}.items():
        with pytest.raises(UserError, match=message):
            Spec.parse(text)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*"=,: .-[1", "bid", "ad", "exact", "inf", "class", "\n", "é"])))
def test_any_text_is_a_spec_or_a_user_error(parts):
    try:
        values = Spec.parse("constant:" + "".join(parts)).resolved(2009)
    except UserError:
        return
    assert 0 <= values["bid"] <= 1e6


def test_a_genome_holds_every_kind_of_value(tmp_path):
    values = Spec.of(Bot, {"weights": np.array([0.1, 0.2, 1 / 3]), "table": "t.csv"}, tmp_path).resolved(2009)
    write_genome(tmp_path / "g.json", "bot", values, seed=1)
    assert Spec.of(Bot, {"genome": "g.json"}, tmp_path).resolved(2009) == values
    assert Spec.of(Bot, {"genome": "g.json", "days": 9}, tmp_path).resolved(2009) == values | {"days": 9}


def test_a_subclass_default_keeps_the_declaration_and_outranks_the_shipped_genome(tmp_path):
    write_genome(tmp_path / "2009.json", "bot", {"cost": 2, "days": 7})

    class Shipped(Bot):
        genomes = tmp_path

    class Mine(Shipped):
        price = 4

    assert Spec.parse(Shipped).resolved(2009)["cost"] == 2
    assert [Spec.parse(Mine).resolved(2009)[name] for name in ("cost", "days")] == [4, 7]
    with pytest.raises(UserError, match="from 0 to 5"):
        Spec.of(Mine, {"cost": 9})
