import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def sim(*arguments, cwd=None):
    command = [sys.executable, ROOT / "run_agent.py", "sim", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=200)


def test_json_holds_each_seat_and_a_drawn_seed_repeats_the_run():
    first = sim("--seat", "constant:bid=0.9", "--games", 3, "--rules", 2010, "--json")
    result = json.loads(first.stdout)
    assert f"seed {result['seed']}" in first.stderr
    assert (result["games"], result["rules"]["year"]) == (3, 2010)
    assert [seat["strategy"] for seat in result["seats"]] == ["constant:bid=0.9", *["dummy"] * 7]
    seat = result["seats"][1]
    assert seat["profit"] == pytest.approx(seat["revenue"] - seat["cost"])
    assert set(seat["sd"]) == {"profit", "impressions", "clicks", "cost", "conversions", "revenue"}
    again = sim(
        "--seat", "constant:bid=0.9", "--games", 3, "--rules", 2010, "--json", "--seed", result["seed"]
    )
    assert again.stdout == first.stdout


def test_the_config_seats_its_plugin_first_and_options_override_it(tmp_path):
    result = json.loads(
        sim("--config", ROOT / "examples/flat.toml", "--games", 2, "--json", cwd=tmp_path).stdout
    )
    assert result["games"] == 2
    assert [seat["strategy"] for seat in result["seats"][:3]] == ["flat.py:price=0.6", "value", "fsm"]


def test_what_a_plugin_prints_stays_out_of_the_json(tmp_path):
    plugin = (
        (ROOT / "examples/flat.py")
        .read_text()
        .replace("        return", "        print('hello')\n        return")
    )
    (tmp_path / "agent.py").write_text(plugin)
    done = sim("--seat", "agent.py", "--games", 1, "--json", cwd=tmp_path)
    assert "hello" in done.stderr
    assert json.loads(done.stdout)["seats"][0]["strategy"] == "agent.py"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--seat", "valeu"], "did you mean 'value'"),
        (["--seat", "dummy"] * 9, "8 seats"),
        (["--games", 0], "games is 0"),
        (["--rules", 2011], "2009 or 2010"),
        (["--rules-file", "absent.conf"], "cannot read absent.conf"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause):
    done = sim(*arguments, "--seed", 1)
    assert done.returncode != 0
    assert done.stdout == ""
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1
