"""Logs that the simulator writes, read back whole, cut and damaged."""

import csv
import gzip
import io
from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import GameLog, Rules, UserError, summarize_log
from protocol.wire.frames import GREETING, frame
from sim import Market
from sim.batch import Batch
from sim.logbook import Logbook
from strategies import Spec

NAMES = ["=1+1", "名前 🎲", 'a,"b"', *"defgh"]
PLACES = np.arange(8, 16)


def write(path, year=2009, days=3):
    market = Market(Rules.of(year, {"game.length": 10 * days}), 2**70, [4, 5])
    specs = [Spec.parse("value"), Spec.parse("constant:bid=0.9,query_limit=30,campaign_limit=200,ad=exact")]
    batch, book, truth = Batch(market, specs, [0, 1] * 4), Logbook(path, market, 1, NAMES), []
    while not market.over:
        batch.step()
        book.record()
        truth.append((market.in_force(PLACES), market.users[1].copy(), market.reports(PLACES)))
    assert not path.exists()
    book.close()
    return market, truth


def assert_same(found, expected):
    for field in fields(expected):
        np.testing.assert_array_equal(getattr(found, field.name), getattr(expected, field.name), field.name)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "small.slg"
    write(path, days=2)
    return path


@pytest.mark.parametrize(("year", "name"), [(2009, "game.slg"), (2010, "game.slg.gz")])
def test_all_that_is_written_is_read_back(tmp_path, year, name):
    market, truth = write(tmp_path / name, year)
    log = GameLog(tmp_path / name)
    assert (log.game, log.year, log.seed, log.days) == (5, year, 2**70, 3)
    assert [advertiser.name for advertiser in log.advertisers] == NAMES
    assert_same(log.hidden, type(log.hidden)(*(market.hidden[1][f.name] for f in fields(log.hidden))))
    for day, (bundles, users, _), (*_, reports) in zip(log, truth[:-1], truth[1:], strict=True):
        np.testing.assert_array_equal(day.users, users)
        for seat, advertiser in enumerate(log.advertisers):
            assert_same(advertiser.game, market.info(PLACES).row(seat))
            assert_same(day.bundles[seat], bundles.row(seat))
            assert_same(day.reports[seat], reports.row(seat))
    assert not log.cut_short


def test_names_stay_text_in_the_table(small):
    table = io.StringIO()
    summarize_log(GameLog(small), table)
    names = [row["advertiser"] for row in csv.DictReader(io.StringIO(table.getvalue()))]
    assert names[:48:16] == ["'=1+1", "名前 🎲", 'a,"b"']


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 1), st.binary(max_size=8)), min_size=1, max_size=3))
def test_a_damaged_log_is_read_or_refused_clearly(small, edits):
    data = bytearray(small.read_bytes())
    for where, patch in edits:
        at = int(where**2 * len(data))
        data[at : at + len(patch)] = patch
    damaged = small.with_name("damaged.slg")
    damaged.write_bytes(data)
    try:
        assert summarize_log(GameLog(damaged), io.StringIO())["days"] <= 2
    except UserError as error:
        assert str(damaged) in str(error)


def test_what_is_no_sound_log_is_refused_with_its_cause(small, tmp_path):
    whole = small.read_bytes()
    packed = gzip.compress(whole)
    cases = {
        b"": "empty",
        b"day,bid\n1,2\n": "no game log",
        whole[:2000]: "before the game's first day",
        GREETING + frame(b""): "no simulation record",
        GREETING + b"\x7f\xff\xff\xff": "over the limit",
        whole + whole: "more data follows",
        packed[:-8] + bytes(8): "CRC",
        gzip.compress(whole[:-4] + frame(b"N\0\0\0" * 1000) * 5000): "a day has over",
    }
    for data, cause in cases.items():
        (tmp_path / "bad").write_bytes(data)
        with pytest.raises(UserError, match=cause):
            list(GameLog(tmp_path / "bad"))
    with pytest.raises(UserError, match="cannot read"):
        GameLog(tmp_path / "missing.slg")
