import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from protocol import DailyReports, Query, Rules, UserError
from protocol.recording import RecordedDay, Recording, RecordingFile
from sim import play_games, simulate
from sim.cpc_fit import FIELD, simulated_prices
from sim.market import Market
from strategies import Player, Spec, opening_bids, predicted_prices, value_per_click
from strategies.cpc.game.fit import fit_prices, held_out_errors
from strategies.cpc.game.model import SHIPPED, QueryPrices
from strategies.cpc.game.played import game_files, read_prices


def seats(year=2009):
    return Market(Rules.of(year), 5, range(2)).info(np.arange(16))


def paid(day, price, clicks=50):
    reports = DailyReports.empty(day)
    reports.impressions[:], reports.clicks[:], reports.cost[:] = 10 * clicks, clicks, clicks * price
    return reports


@pytest.mark.parametrize("year", [2009, 2010])
def test_a_fresh_fit_beats_the_level_mean_and_agrees_with_the_shipped_model(year):
    games = list(simulated_prices(FIELD, 100, 99, Rules.of(year), workers=1))
    scores = held_out_errors(games)
    assert scores["games"] == 20 and scores["model"]["mae"] < 0.85 * scores["level_mean"]["mae"]
    assert fit_prices(games).predict(seats(year)) == pytest.approx(predicted_prices(seats(year)), rel=0.2)


def test_opening_bids_serve_one_game_or_a_batch_and_stay_below_value():
    for year in (2009, 2010):
        batch = opening_bids(seats(year))
        np.testing.assert_array_equal(batch[3], opening_bids(seats(year).row(3)))
        assert ((batch > 0) & (batch < value_per_click(seats(year)) / 3)).all()


@pytest.mark.parametrize("spec", ["cpc:", "fsm:opening=cpc,", "value:opening=cpc,"])
def test_a_users_model_seeds_the_blind_days(spec, tmp_path):
    shipped = QueryPrices.load(SHIPPED / "2009.json")
    replace(shipped, by_words=shipped.by_words - np.log(2)).save(tmp_path / "half.json", {})
    game = seats().row(0)
    player = Player(Spec.parse(f"{spec}model=half.json", tmp_path), game)
    for day in (0, 1):
        assert player.bid(DailyReports.empty(day)).bids == pytest.approx(0.6 * predicted_prices(game))


def test_reports_correct_the_prices():
    def after(price, clicks):
        player = Player(Spec.parse("cpc"), seats().row(0))
        return [player.bid(paid(day, price, clicks)).bids for day in range(25)][-1], player.strategy.prices[0]

    cheap, prices = after(0.05, 50)
    assert prices == pytest.approx(0.05, rel=0.05)
    assert (cheap < after(0.3, 50)[0]).all()
    assert (after(0, 0)[1] > predicted_prices(seats().row(0))).all()  # never shown


@pytest.mark.parametrize("year", [2009, 2010])
def test_it_beats_the_dummies(year):
    profit = simulate(["cpc"], 32, 3, Rules.of(year), workers=1).profit
    assert profit[0] > max(profit[1:].max(), 25_000)


def test_a_log_shows_the_same_prices_as_the_simulator(tmp_path):
    rules = Rules()
    list(play_games(["cpc"], 1, 4, rules, workers=1, log_dir=tmp_path))
    (path,) = game_files([tmp_path, tmp_path])
    (simulated,), logged = simulated_prices(["cpc"], 1, 4, rules, workers=1), read_prices(path)
    np.testing.assert_allclose(logged.prices, simulated.prices)
    np.testing.assert_allclose(logged.facts, simulated.facts)


def test_fitting_a_recording(tmp_path):
    def recorded(year, *days):
        file = RecordingFile(tmp_path, Recording(1, 0, "me", "cpc", 1, seats(year).row(0), []))
        for reports in days:
            file.add(RecordedDay(reports))
        file.close()
        return read_prices(file.path)

    game = recorded(2009, paid(2, 0.2, 30), paid(3, 0.6, 10))
    assert fit_prices([game]).predict(seats().row(0))[Query.PG_TV] == pytest.approx(0.3)
    assert held_out_errors([game]) is None
    with pytest.raises(UserError, match="no click"):
        fit_prices([recorded(2009)])
    with pytest.raises(UserError, match="each year apart"):
        fit_prices([game, recorded(2010, paid(2, 1))])


def test_a_damaged_model_or_one_of_another_year_is_refused(tmp_path):
    with pytest.raises(UserError, match="fitted under 2010"):
        opening_bids(seats(2009), SHIPPED / "2010.json")
    document = json.loads((SHIPPED / "2009.json").read_text())
    document["by_fact"]["capacity"] = float("nan")
    (tmp_path / "bad.json").write_text(json.dumps(document))
    with pytest.raises(UserError, match="damaged"):
        opening_bids(seats(), tmp_path / "bad.json")


def test_playing_imports_no_learning_library():
    code = "import sys, strategies.cpc.bidder; print({'sklearn', 'scipy', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
