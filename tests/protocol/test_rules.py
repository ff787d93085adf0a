import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol import Rules, UserError, read_rules, sales_from_demand
from protocol.settings import MOVES


@pytest.fixture
def read(tmp_path):
    def read(text, year=None):
        (tmp_path / "rules.conf").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_rules(tmp_path / "rules.conf", year)

    return read


@pytest.mark.parametrize("year", [2009, 2010])
def test_a_whole_settings_file_loads_and_tells_its_year(read, year):
    wiring = "pages.score.class=a.B\nusers.names=users\nusers.usermanager.builder=a.C\n"
    wiring += "manufacturer.names=lioneer,pg,flat\n"
    assert read(wiring + "".join(f"{k}={v}\n" for k, v in Rules.of(year).settings.items())) == Rules.of(year)


@pytest.mark.parametrize(
    "text",
    [
        "game.length=300",
        "\ufeff# short games\r\n\r\n  Game.Length = 300  \r\n",
        "game.length: 3e2 # half",
        "game.length\t300.0\ngame.length=300",
    ],
)
def test_ways_of_typing_a_setting(read, text):
    assert read(text).days == 30


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\ngame.lenght=300", "line 2: unknown setting 'game.lenght'; did you mean 'game.length'"),
        ("game.length", "line 1: expected key=value"),
        ("game.length=5", "gives 0 days"),
        ("game.length=300\ngame.length=400", "set twice"),
        ("game.numberOfAdvertisers=9", "must be 8"),
        ("advertiser.targeteffect=0,5", "a point for decimals"),
        ("advertiser.targeteffect=nan", "plain number"),
        ("advertiser.capacity.window=2.5", "whole number"),
        ("advertiser.capacity.lowCount=3", "add up to 9"),
        ("publisher.regular.reserve.min=0.2", "is above publisher.regular.reserve.max"),
        (f"{MOVES}.burstprobability=1.5", "from 0 to 1"),
        (f"{MOVES}.probability.burst.TRANSACTED.TRANSACTED=0.5", "add up to 1.3"),
        ("manufacturer.names=a,b,c", "cannot be changed"),
        (
            "publisher.promoted.reserve.boost=0.1\npublisher.promoted.reserve.max=1",
            "not part of the 2010 rules",
        ),
        ("game.length=300".encode("utf-16"), "save it as UTF-8"),
        ("#" * (2 << 20), "too large"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_bad_file_gets_its_cause(read, text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)


def test_recorded_rules_can_be_restored():
    rules = Rules.of(2010, {"advertiser.capacity.low": 250})
    assert Rules.of(**rules.as_json()) == rules != Rules.of(2010)


@given(st.integers(0, 2000), st.integers(-400, 400))
def test_sales_from_demand_adds_up_the_penalty_sale_by_sale(demand, excess):
    sales = 0.0
    for _ in range(10 * demand):
        sales += 0.1 * 0.995 ** max(0, excess + sales)
    assert sales_from_demand(demand, excess, 0.0050125) == pytest.approx(sales, rel=1e-3, abs=1e-9)
