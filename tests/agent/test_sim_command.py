import json
import subprocess
import sys
from pathlib import Path

import pytest

from protocol import GameLog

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


def test_logs_are_replaced_only_on_request(tmp_path):
    (tmp_path / "short.conf").write_text("game.length=30\n")
    log = tmp_path / "seed1-game0000.slg.gz"
    log.write_text("earlier")
    options = "--seat dummy --games 1 --seed 1 --rules-file short.conf --log-dir ."
    assert "--overwrite" in sim(*options.split(), cwd=tmp_path).stderr
    assert log.read_text() == "earlier"
    assert sim(*options.split(), "--overwrite", cwd=tmp_path).returncode == 0
    assert GameLog(log).days == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--seat", "valeu"], "did you mean 'value'"),
        (["--seat", "dummy"] * 9, "8 seats"),
        (["--games", 0], "games is 0"),
        (["--gams", 3], "--games"),
        (["--games", "many"], "--games"),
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
