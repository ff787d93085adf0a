import csv
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from agent.cli import build_app
from protocol import UserError

KEYWORDS = Path(__file__).parents[2] / "examples/keywords.csv"


def cpc(*arguments):
    result = CliRunner().invoke(build_app(), ["cpc", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.stdout


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("cpc") / "model.npz"
    assert cpc("train", KEYWORDS, "--out", path, "--seed", 1, "--json")["currency"] == "USD"
    return path


def test_setup_finds_the_resources():
    assert set(cpc("setup", "--json")) == {"wordnet", "encoder"}


def test_inspect(tmp_path):
    (path := tmp_path / "a.csv").write_text("Keyword;A;B\ntea;1;1,5\ncake;1;2,5\nnone;1;\n")
    assert cpc("inspect", path, "--cpc-column", "b", "--json") == {
        "rows": 2,
        "mean_cpc": 2,
        "keyword_column": "Keyword",
        "cpc_column": "B",
        "currency": None,
        "skipped": {"no price": 1},
    }
    assert "cake" in cpc("inspect", path, "--cpc-column", "b")


def test_predict(model, tmp_path):
    (path := tmp_path / "list.txt").write_text("dui lawyer denver\npizza denver\n=cmd\n")
    printed = cpc("predict", model, path)
    lawyer, pizza, formula = csv.DictReader(printed.splitlines())
    assert float(lawyer["cpc"]) > 5 * float(pizza["cpc"]) and formula["keyword"] == "'=cmd"
    cpc("predict", model, path, "--out", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == printed
    (single,) = cpc("predict", model, "--keyword", "pizza denver", "--json")["predictions"]
    assert single["cpc"] == pytest.approx(float(pizza["cpc"]), abs=1e-4)


def test_evaluate(model, tmp_path):
    scores = cpc("evaluate", model, KEYWORDS, "--json")
    assert scores["rows"] == 120 and scores["mape"] < 0.3
    assert f"{scores['mae']:.4f}" in cpc("evaluate", model, KEYWORDS)
    (path := tmp_path / "euros.csv").write_text("Keyword,CPC (EUR)\ntea,1\n")
    with pytest.raises(UserError, match="mixed currencies"):
        cpc("evaluate", model, path)


def test_earlier_output_is_kept(model):
    for command in (["train", KEYWORDS], ["predict", model, KEYWORDS], ["compare", KEYWORDS], ["fit"]):
        with pytest.raises(UserError, match="already exists"):
            cpc(*command, "--out", model)


def test_compare():
    result = cpc("compare", KEYWORDS, "--learner", "lr", "--rows", 40, "--seed", 2, "--json")
    assert (result["test_rows"], len(result["results"])) == (20, 6)


def test_fit_records_its_games(tmp_path):
    path = tmp_path / "prices.json"
    printed = cpc(
        "fit", "--games", 5, "--seed", 3, "--rules", 2010, "--seat", "cpc", "--workers", 1, "--out", path
    )
    stored = json.loads(path.read_text())
    assert "level mean" in printed and (stored["year"], stored["seed"], stored["seats"]) == (2010, 3, ["cpc"])
