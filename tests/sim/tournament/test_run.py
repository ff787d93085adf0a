import json
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from protocol import BidBundle, Rules, UserError
from sim import compare, read_results, run_tournament
from sim.tournament.writer import claimed
from strategies import Strategy

THREE = ["value", "dummy", "constant:bid=0.4,ad=exact"]


class Fragile(Strategy):
    def bid(self, reports):
        if self.game.capacity == 500 and reports.day == 3:
            raise ValueError("=too big")
        return BidBundle(bids=0.5)


class FragileBatch(Strategy):
    batched = True

    def bid(self, reports):
        return BidBundle(bids=np.where(self.game.capacity == 500, np.nan, 0.5))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[a-z]*")}


def stop_after(batches):
    def advance(_):
        nonlocal batches
        batches -= 1
        if not batches:
            raise KeyboardInterrupt

    return lambda *_: nullcontext(advance)


def test_tables_are_tidy_and_agree(tmp_path, short):
    results = run_tournament(THREE, 54, 1, short, out=tmp_path, workers=1)
    seats, ranking, queries = (pd.read_csv(tmp_path / f"{n}.csv") for n in ("seats", "ranking", "queries"))
    ranking = ranking.set_index("name")
    assert len(seats) == 8 * 54 and set(seats.name) == set(THREE)
    assert seats.profit.to_numpy() == pytest.approx(seats.revenue - seats.cost, abs=0.02)
    assert (seats.rivals == seats.groupby(["game", "manufacturer"]).seat.transform("size") - 1).all()
    assert ranking.profit.is_monotonic_decreasing and (ranking.low < ranking.profit).all()
    assert dict(ranking.raw_profit) == pytest.approx(dict(seats.groupby("name").profit.mean()))
    assert dict(queries.groupby("name").cost.sum()) == pytest.approx(dict(ranking.cost), abs=0.02)
    by_capacity = results.capacities.set_index(["name", "capacity"]).profit
    assert dict(by_capacity) == pytest.approx(dict(seats.groupby(["name", "capacity"]).profit.mean()))
    assert read_results(tmp_path).as_json() == results.as_json()


def test_a_hundred_entrants_are_ranked(short):
    results = run_tournament([f"constant:bid={n / 100}" for n in range(100)], 100, 1, short, workers=1)
    assert (results.ranking.seats == 8).all() and len(results.differences) == 4950
    assert results.profit("constant:bid=0.0") == (0, 0, 0)
    json.dumps(results.as_json(), allow_nan=False)


def test_a_comparison_deals_each_entrant_the_same_games(short):
    results = compare(["value", "value", "dummy"], 24, 1, short, field=["dummy", "constant"], workers=1)
    dealt = results.seats().groupby("game")[["seat", "capacity", "manufacturer", "component", "rivals"]]
    assert (dealt.size() == 3).all() and (dealt.nunique() == 1).all(axis=None)
    assert results.difference("value", "value #2") == pytest.approx((0, 0, 0), abs=1e-3)
    assert results.field == ["dummy", "constant"] * 3 + ["dummy"]


def test_pairing_narrows_a_difference():
    results = compare({"old": "value:load=1.3", "new": "value:load=1.35"}, 24, 1, workers=1)
    paired = results.difference("new", "old")
    apart = stats.t.ppf(0.975, 23) * np.sqrt(results.seats().groupby("name").profit.var().sum() / 24)
    assert (apart / (paired.high - paired.value)) ** 2 > 10


@pytest.mark.parametrize("fragile", [Fragile, FragileBatch])
def test_a_failing_entrant_forfeits_those_games_only(tmp_path, short, fragile):
    results = run_tournament({"frail": fragile, "sound": "dummy"}, 8, 1, short, out=tmp_path, workers=1)
    seats = results.seats()
    failed = (seats.name == "frail") & (seats.capacity == 500)
    assert (seats.forfeited == failed).all()
    assert results.forfeits()[["game", "seat"]].equals(seats[failed][["game", "seat"]].reset_index(drop=True))
    row = results.ranking.set_index("name").loc["frail"]
    assert row.forfeits == 8 and results.forfeit_count == 8
    scored = seats.profit.mask(failed, seats.profit.clip(upper=0))
    assert row.raw_profit == pytest.approx(scored[seats.name == "frail"].mean())


def test_a_failing_field_is_listed(short):
    results = compare(["value", "dummy"], 2, 1, short, field=[Fragile], workers=1)
    assert results.forfeits().name.str.startswith("Fragile (field)").all() and results.forfeit_count
    assert "too big" in results.forfeits().cause[0] and not results.ranking.forfeits.any()


def test_absurd_bids_do_not_spoil_the_run(tmp_path, short):
    class Reckless(Strategy):
        def bid(self, reports):
            return BidBundle(bids=1e300)

    results = run_tournament([Reckless, "dummy"], 4, 1, short, out=tmp_path, workers=1)
    assert list(results.ranking.name) == ["dummy", "Reckless"]
    json.dumps(results.as_json(), allow_nan=False)


@pytest.mark.parametrize("run", [run_tournament, compare])
def test_an_interrupted_or_extended_run_equals_a_whole_one(tmp_path, short, run):
    entrants = [Fragile, "value"]
    run(entrants, 80, 5, short, out=tmp_path / "whole", workers=1)
    with pytest.raises(KeyboardInterrupt):
        run(entrants, 80, 5, short, out=tmp_path / "cut", workers=1, progress=stop_after(2))
    with (tmp_path / "cut" / "seats.csv").open("a") as file:
        file.write('64,1,2,"val')
    assert " of 80 games" in read_results(tmp_path / "cut").title
    run(entrants, out=tmp_path / "cut", resume=True, workers=1)
    run(entrants, 7, 5, short, out=tmp_path / "grown", workers=1)
    run(entrants, 80, out=tmp_path / "grown", resume=True, workers=1)
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole") == contents(tmp_path / "grown")


def test_earlier_results_survive_every_refusal(tmp_path, short):
    plugin, out = tmp_path / "flat.py", tmp_path / "out"
    text = "from protocol import *\nfrom strategies import Strategy\nclass Flat(Strategy):\n"
    text += "    def bid(self, reports): return BidBundle(0.3)\n"
    plugin.write_text(text)
    same = {"entrants": [str(plugin), "dummy"], "games": 4, "seed": 1, "rules": short, "out": out}
    run_tournament(**same)
    before = contents(out)
    for change, message in [
        ({"resume": False}, "already holds results"),
        ({"seed": 2}, "its seed is 1"),
        ({"rules": Rules()}, "other rules"),
        ({"games": 3}, "already holds 4 games"),
        ({"entrants": ["value", "dummy"]}, "its entrants must be"),
        ({"entrants": ["valeu", "dummy"], "resume": False, "overwrite": True}, "unknown strategy"),
    ]:
        with pytest.raises(UserError, match=message):
            run_tournament(**same | {"resume": True} | change)
    with pytest.raises(UserError, match="holds a tournament"):
        compare(**same, resume=True)
    with claimed(out), pytest.raises(UserError, match="another run"):
        run_tournament(**same, overwrite=True)
    plugin.write_text(text.replace("0.3", "0.4"))
    with pytest.raises(UserError, match="has changed"):
        run_tournament(**same, resume=True)
    assert contents(out) == before
    assert len(run_tournament(**same | {"games": 2}, overwrite=True).seats()) == 16
    assert len(pd.read_csv(out / "seats.csv")) == 16


def test_an_edited_table_is_not_resumed(tmp_path, short):
    run_tournament(THREE, 3, 1, short, out=tmp_path)
    seats = tmp_path / "seats.csv"
    seats.write_bytes(seats.read_bytes().replace(b"400", b"500"))
    with pytest.raises(UserError, match="was changed"):
        run_tournament(THREE, 6, out=tmp_path, resume=True)


@pytest.mark.parametrize(
    ("count", "games", "message"),
    [(1, 8, "2 to 100"), (101, 200, "2 to 100"), (2, 0, "games is 0"), (20, 19, "20 entrants take 20")],
)
def test_limits(count, games, message):
    with pytest.raises(UserError, match=message):
        run_tournament(["dummy"] * count, games)


def test_a_run_without_a_folder_leaves_nothing_behind(short):
    results = run_tournament(THREE, 3, 1, short)
    folder = results.parts[0].folder
    assert len(results.seats()) == 24
    del results
    assert not folder.exists()
