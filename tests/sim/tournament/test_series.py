import pandas as pd
import pytest

from protocol import Rules, UserError
from sim import Market, read_results, run_tournament
from sim.batch import Forfeit, play_out
from sim.tournament.outcome import Tally
from sim.tournament.series import Series
from strategies import Spec

NAMES = ["ours", "aston1", "Aston2", "dummy", "dummy", "dummy", "NA", '=cmd|"x",\ny']
SPECS = [Spec.parse(text) for text in ("value", "constant", "constant", *["dummy"] * 5)]


def played(rules, seed, game):
    market = Market(rules, seed, [game])
    tally = Tally(market)
    play_out(lambda: market, SPECS, range(8), watch=lambda _: tally)
    return tally


def store(folder, rules, seed, games=6):
    with Series(folder, rules, seed) as series:
        for game in range(games):
            series.add(played(rules, seed, game), NAMES)
    return folder


@pytest.fixture(scope="module")
def folders(tmp_path_factory, short):
    root = tmp_path_factory.mktemp("series")
    return [store(root / str(number), short, seed) for number, seed in enumerate((1, 2, 1))]


def test_each_game_is_readable_at_once_and_newcomers_join(tmp_path, short):
    with Series(tmp_path, short, 1) as series:
        first = played(short, 1, 0)
        series.add(first, NAMES)
        results = read_results(tmp_path)
        assert results.profit("ours").value == pytest.approx(first.market.totals[0, 0, 0], abs=0.01)
        assert results.as_json()["ranking"][0]["interval"] is None
        series.add(played(short, 1, 1), ["late", *NAMES[1:]], [Forfeit(1, 2, 3, "it broke")])
    ranking = pd.read_csv(tmp_path / "ranking.csv").set_index("name")
    assert list(ranking.seats[["ours", "late", "dummy"]]) == [1, 1, 6] and ranking.forfeits["dummy"] == 1


def test_names_stay_text(folders):
    for table in ("seats", "ranking", "queries", "capacities"):
        assert '\'=cmd|"x", y' in set(pd.read_csv(folders[0] / f"{table}.csv").name)
    results = read_results(folders[0])
    assert set(results.ranking.name) == set(results.seats().name) == set(NAMES)


def test_series_are_pooled_and_names_grouped(folders):
    results = read_results(*folders[:2], groups={"aston*": "Aston"})
    assert results.games == 12 and results.luck == "shared"
    assert results.ranking.set_index("name").seats["Aston"] == 24
    ratio = results.ratio("Aston", "ours")
    assert ratio.low < results.profit("Aston").value / results.profit("ours").value < ratio.high
    assert results.versus("ours").set_index("name").ratio["Aston"] == ratio.value


def test_the_same_games_twice_add_no_certainty(folders):
    once, twice = (read_results(*pool, luck="none") for pool in (folders[:1], folders[::2]))
    assert twice.profit("ours") == pytest.approx(once.profit("ours"))


def test_what_cannot_be_pooled_is_refused(tmp_path, folders, short):
    other = store(tmp_path / "other", Rules.of(2010, {"game.length": 50}), 3, games=1)
    for pool, message in [
        ([folders[0]] * 2, "twice"),
        ([folders[0], other], "rules"),
        ([tmp_path], "not a results"),
    ]:
        with pytest.raises(UserError, match=message):
            read_results(*pool)
    with pytest.raises(UserError, match="unknown entrant"):
        read_results(folders[0], groups={"quak*": "Quak"})
    for seed, spec in enumerate(("value", "constant")):
        run_tournament({"mine": spec, "other": "dummy"}, 2, seed, short, out=tmp_path / spec)
    with pytest.raises(UserError, match="mine changed"):
        read_results(tmp_path / "value", tmp_path / "constant")


def test_only_an_empty_series_is_replaced_unasked(tmp_path, short):
    store(tmp_path, short, 1, games=0)
    store(tmp_path, short, 1, games=1)
    with pytest.raises(UserError, match="already holds results"):
        Series(tmp_path, short, 1)


def test_a_table_saved_on_windows_reads_the_same_and_a_cut_one_is_refused(tmp_path, short):
    seats = store(tmp_path, short, 1, games=2) / "seats.csv"
    expected, lines = read_results(tmp_path).as_json(), seats.read_bytes().splitlines()
    seats.write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([lines[0], *reversed(lines[1:])]))
    assert read_results(tmp_path).profit("ours").low == pytest.approx(
        next(row["interval"][0] for row in expected["ranking"] if row["name"] == "ours")
    )
    seats.write_bytes(b"\n".join(lines[:-3]))
    with pytest.raises(UserError, match="3 rows are missing"):
        read_results(tmp_path)
