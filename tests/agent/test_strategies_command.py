import json
from pathlib import Path

from typer.testing import CliRunner

from agent.cli import build_app

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(*args):
    result = CliRunner().invoke(build_app(), args, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_all_built_ins_are_listed():
    entries = json.loads(run("strategies", "--json"))["strategies"]
    loaded = {entry["strategy"] for entry in entries if "error" not in entry}
    assert loaded >= {"constant", "dummy", "fsm", "cpc", "value", "planner"}


def test_a_spec_shows_its_values_beside_the_defaults():
    (entry,) = json.loads(run("strategies", "constant:bid=2", "--json"))["strategies"]
    shown = {
        parameter["name"]: (parameter["default"], parameter["value"]) for parameter in entry["parameters"]
    }
    assert (shown["bid"], shown["query_limit"]) == ((0.3, 2), ("inf", "inf"))
    assert "Sales aimed at" in run("strategies", str(EXAMPLES / "pacer.py"))


def test_the_example_config_seats_the_example_plugin():
    def profits(*args):
        output = run("sim", *args, "--games", "2", "--seed", "1", "--workers", "1", "--json")
        return [seat["profit"] for seat in json.loads(output)["seats"]]

    seats = [f"--seat={spec}" for spec in ("constant:bid=0.6", "value", "fsm", "constant:bid=0.3")]
    assert profits("--config", str(EXAMPLES / "flat.toml")) == profits(*seats)
