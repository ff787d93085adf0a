import csv
import json

import numpy as np
import pytest

from protocol import BidBundle, Rules, UserError
from sim import read_training_run, simulate, train
from sim.evolve import cma_search, paper_search
from strategies import Spec, Strategy
from strategies.cpc.game.model import SHIPPED

SHORT = Rules.of(2009, {"game.length": 100})
COMMON = {"rules": SHORT, "seed": 1, "workers": 1}
PAPER = {"preset": "paper", **COMMON}
SMALL = {"strategy": "value", "rivals": ["dummy"], "population": 4, "games": 2, "final_games": 4, **COMMON}


class Flat(Strategy):
    price: float = 3.0

    def bid(self, reports):
        return BidBundle(bids=self.price)


class Stop(Exception):
    pass


def stop_after(count):
    left = iter(range(count - 1, -1, -1))

    def progress(_):
        if not next(left):
            raise Stop

    return progress


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def played(monkeypatch):
    """The fixtures of every call for games."""
    calls, profits = [], cma_search.profits
    for module in (cma_search, paper_search):
        monkeypatch.setattr(
            module, "profits", lambda games, pool: calls.append(games) or profits(games, pool)
        )
    return calls


def test_the_paper_preset_plays_four_games_a_generation_and_leaves_the_papers_bidder(tmp_path):
    run = train(out=tmp_path, generations=16, **PAPER)
    assert run.result == {"generations": 16, "games": 64, "best_fitness": run.history[-1].best_fitness}
    assert run.history[-1].diversity < run.history[0].diversity / 2
    values = Spec.of("fsm", {"genome": run.genome}).resolved(2009)
    assert values["encoding"] == "paper" and np.any(values["genes"])
    assert values["opening_bids"] == (0.33, 0.5, 0.75, 0.5, 1.25, 1.5)
    with (tmp_path / "positions.csv").open() as file:
        shares = {name: sum(map(float, row)) for name, *row in list(csv.reader(file))[1:]}
    queries = {"perfect": 1, "good": 2, "neutral": 1, "weak": 4, "bad": 4, "very bad": 4}
    assert shares == pytest.approx({name: count * 100 / 16 for name, count in queries.items()}, abs=0.03)


def test_runs_stop_on_lost_diversity_and_their_winners_play_off(tmp_path, played):
    run = train(out=tmp_path / "eight", runs=8, min_diversity=0.3, final_games=6, **PAPER)
    for number in range(1, 9):
        *earlier, last = [row.diversity for row in run.history if row.run == number]
        assert last < 0.3 <= min(earlier)
    play_off = played[-1]
    assert np.sort(play_off.seating).tolist() == [list(range(8))] * 6
    assert run.parameters["genes"] in [spec.values["genes"].tolist() for spec in play_off.specs]
    assert run.result["games"] == 4 * len(run.history) + 6

    alone = train(out=tmp_path / "one", min_diversity=0.3, **PAPER)
    assert [row[3:] for row in alone.history] == [row[3:] for row in run.history if row.run == 1]


def test_it_tunes_a_plain_class_and_leaves_numpys_global_generator_alone(tmp_path):
    state = np.random.get_state()[1].copy()
    run = train(out=tmp_path, **SMALL | {"strategy": Flat, "generations": 8, "step": 0.3})
    assert (np.random.get_state()[1] == state).all()
    before, after = (
        simulate([spec], 16, 2, SHORT, workers=1).profit[0]
        for spec in (Flat, Spec.of(Flat, {"genome": run.genome}))
    )
    assert after > before + 2000


def test_candidates_share_markets_champions_join_and_the_winner_meets_new_markets(tmp_path, played):
    train(out=tmp_path, generations=12, champions=1, **SMALL)
    *training, final = played
    for games in played:
        for number in set(games.games):
            assert len(np.unique(games.seating[games.games == number, 1:], axis=0)) == 1
    assert training[0].games.tolist() == [0, 1] * 5
    assert len({number for games in training for number in games.games}) == 24
    assert final.seed != training[0].seed
    rivals = [{games.specs[index].name for index in games.seating[:, 1:].ravel()} for games in training]
    assert rivals == [{"dummy"}] * 10 + [{"dummy", "value"}] * 2


def test_a_share_of_the_games_is_played_against_dummies(tmp_path, played):
    train(out=tmp_path, generations=1, dummies=0.25, **SMALL | {"rivals": "constant", "games": 16})
    games = played[0]
    rivals = [{games.specs[index].name for index in row[1:]} for row in games.seating[:16]]
    assert rivals == [{"constant"}] * 12 + [{"dummy"}] * 4


@pytest.mark.parametrize("options", [SMALL, PAPER | {"runs": 2, "final_games": 4}], ids=["default", "paper"])
def test_a_stopped_or_extended_run_ends_as_an_unbroken_one_and_repeats_no_game(tmp_path, played, options):
    train(out=tmp_path / "whole", generations=16, **options)
    with pytest.raises(Stop):
        train(out=tmp_path / "cut", generations=16, progress=stop_after(12), **options)
    unfinished = read_training_run(tmp_path / "cut")
    assert unfinished.result is None and unfinished.history[-1].generation == 12
    played.clear()
    train(out=tmp_path / "cut", resume=True, workers=1)
    assert len(played) == 4 + 1
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")

    train(out=tmp_path / "longer", generations=3, **options)
    train(out=tmp_path / "longer", generations=16, resume=True, workers=1)
    for name in ("best.json", "history.csv"):
        assert contents(tmp_path / "longer")[name] == contents(tmp_path / "whole")[name]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({}, "already holds a run"),
        ({"resume": True, "seed": 2}, "has seed 1"),
        ({"resume": True, "generations": 1}, "has generations 2"),
        ({"resume": True, "preset": "paper"}, "has the default preset"),
        ({"resume": True, "overwrite": True}, "choose one"),
        ({"overwrite": True, "population": 1}, "population is 1"),
        ({"overwrite": True, "step": float("nan")}, "step is nan"),
        ({"overwrite": True, "runs": 8}, "default preset has no option runs"),
        ({"overwrite": True, "preset": "papr"}, "did you mean 'paper'"),
        ({"overwrite": True, "rivals": ["dummy"] * 8}, "at most 7"),
        ({"overwrite": True, "generations": 99_999, "population": 99}, "the limit is"),
        ({"overwrite": True, "strategy": Spec.of(Flat, {"price": -1})}, "Flat:price=-1.*not negative"),
    ],
)
def test_a_refused_run_leaves_the_earlier_one_whole(tmp_path, change, cause):
    options = SMALL | {"generations": 2}
    train(out=tmp_path, **options)
    before = contents(tmp_path)
    with pytest.raises(UserError, match=cause):
        train(out=tmp_path, **options | change)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("spec", ["value", "fsm:encoding=rich", Spec.of("fsm", {"genes": [0.1] * 252})])
def test_the_paper_preset_refuses_what_it_would_ignore(tmp_path, spec):
    with pytest.raises(UserError, match="the paper preset"):
        train(spec, out=tmp_path, **PAPER)


def test_a_changed_plugin_cannot_be_resumed(tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text("from strategies.value import Value\nclass Mine(Value): pass\n")
    train(out=tmp_path / "run", generations=1, **SMALL | {"strategy": str(plugin)})
    plugin.write_text(plugin.read_text().replace("pass", "start = None"))
    with pytest.raises(UserError, match="has changed"):
        train(out=tmp_path / "run", resume=True, generations=2)


def test_a_run_whose_model_file_changed_cannot_be_resumed(tmp_path):
    model = tmp_path / "prices.json"
    model.write_text((SHIPPED / "2009.json").read_text())
    train(out=tmp_path / "run", generations=1, **SMALL | {"strategy": f"cpc:model={model}"})
    stored = json.loads(model.read_text())
    stored["by_fact"]["capacity"] += 1
    model.write_text(json.dumps(stored))
    with pytest.raises(UserError, match="has changed"):
        train(out=tmp_path / "run", resume=True, generations=2)


def test_a_run_starts_from_the_shipped_genome_unless_told_otherwise(tmp_path):
    options = SMALL | {"strategy": "fsm:encoding=rich", "generations": 1, "tune": "memory"}
    shipped = list(Spec.parse("fsm").resolved(2009)["kind_bids"])
    assert train(out=tmp_path, **options).parameters["kind_bids"] == shipped
    assert (
        train(out=tmp_path, from_defaults=True, overwrite=True, **options).parameters["kind_bids"] != shipped
    )
    stored = json.loads((tmp_path / "best.json").read_text())
    assert (stored["settings"]["seed"], stored["field"]) == (1, ["dummy"] * 7)
