import json

import numpy as np
import pytest

from protocol import Rules, UserError
from sim import run_tournament, write_report
from sim.evolve.training import train
from strategies import Strategy

SHORT = Rules.of(2009, {"game.length": 50})


class Broken(Strategy):
    def bid(self, reports):
        raise ValueError("<img src=x> is bad")


def data(page, heading, chart=0):
    return page.locator(f"section:has(h2:has-text('{heading}')) .chart").nth(chart).evaluate("c => c.data")


def test_a_tournament(tmp_path, show, awkward_names):
    entrants = {name: f"constant:bid=0.{n}" for n, name in enumerate(awkward_names, 3)}
    entrants |= {"value": "value", "dummy": "dummy", "broken": Broken}
    results = run_tournament(entrants, 14, 1, SHORT, out=tmp_path, workers=1)
    ranking = results.ranking
    page = show(write_report(tmp_path, out=tmp_path / "page.html"))

    assert page.locator("table").first.locator("td:nth-child(2)").all_text_contents() == list(ranking.name)
    labels = page.locator(".chart").first.locator(".ytick").all_text_contents()
    assert set(labels) == {f"{rank}. {name}" for rank, name in enumerate(ranking.name, 1)}
    [dots] = data(page, "Ranking")
    assert np.add(dots["x"], dots["error_x"]["array"]) == pytest.approx(ranking.high.to_numpy(), abs=0.01)
    assert [trace["name"] for trace in data(page, "by capacity")] == [f"capacity {n}00" for n in (3, 4, 5)]
    page.select_option("select", "cost")
    for chart in (0, 1):
        spent = np.sum(data(page, "earns and spends", chart)[0]["z"], axis=1)
        assert spent == pytest.approx(ranking.cost.to_numpy(), abs=0.05)
    assert "Forfeited seats: 16." in page.inner_text(".warning")
    assert "<img src=x> is bad" in page.locator("table").last.inner_text()


def test_a_training_run_of_the_paper(tmp_path, show):
    run = train(out=tmp_path, preset="paper", generations=3, seed=1, rules=SHORT, workers=1)
    page = show(write_report(tmp_path, out=tmp_path / "page.html"))
    best, _mean = data(page, "Progress")
    assert best["y"] == pytest.approx([row.best_fitness for row in run.history], abs=1e-3)
    assert data(page, "Progress", 1)[0]["y"] == pytest.approx([r.diversity for r in run.history], abs=1e-3)
    tables = [data(page, "Action tables", state)[0]["z"] for state in range(7)]
    assert np.ravel(tables) == pytest.approx(run.parameters["genes"], abs=1e-3)


@pytest.mark.parametrize(("spec", "shown"), [("fsm:encoding=rich", "state_effort"), ("value", "max_share")])
def test_other_training_runs(tmp_path, show, spec, shown):
    sizes = {"generations": 2, "population": 4, "games": 4, "final_games": 4}
    train(spec, out=tmp_path, seed=1, rules=SHORT, workers=1, **sizes)
    page = show(write_report(tmp_path / "best.json", out=tmp_path / "page.html"))
    assert [trace["name"] for trace in data(page, "Progress")] == ["best", "mean", "untrained"]
    assert shown in page.inner_text("body") and "state_trend" not in page.inner_text("body")


def test_refusals_leave_files_alone(tmp_path):
    run_tournament(["value", "dummy"], 1, 1, SHORT, out=tmp_path / "cup")
    page = write_report(tmp_path / "cup", out=tmp_path / "page.html")
    before = page.read_bytes()
    (tmp_path / "notes.txt").write_text("hello")
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "tournament.json").write_text(
        json.dumps({"format": "tacaa-tournament", "format_version": 1})
    )
    with pytest.raises(UserError, match="already exists"):
        write_report(tmp_path / "cup", out=page)
    with pytest.raises(UserError, match=r"ends in \.html"):
        write_report(tmp_path / "cup", out=tmp_path / "notes.txt", overwrite=True)
    for name, message in [
        ("", "is not a game log"),
        ("nil", "no file"),
        ("old", "damaged"),
        ("notes.txt", "log"),
    ]:
        with pytest.raises(UserError, match=message):
            write_report(tmp_path / name, out=page, overwrite=True)
    assert page.read_bytes() == before
