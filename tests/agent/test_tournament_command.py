import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

TACAA = [sys.executable, str(Path(__file__).parents[2] / "run_agent.py")]
#: While a file called `hold` exists, it never starts its 600th game.
PLUGIN = """
import os, time
from protocol import BidBundle
from strategies import Strategy

started = []

class Chatty(Strategy):
    def start(self):
        print("hello")
        started.append(1)
        while len(started) == 600 and os.path.exists("hold"):
            open("held", "w").close()
            time.sleep(0.05)

    def bid(self, reports):
        return BidBundle(bids=self.rng.random(16))
"""


@pytest.fixture
def tacaa(tmp_path):
    (tmp_path / "chatty.py").write_text(PLUGIN)
    (tmp_path / "short.conf").write_text("game.length=40\n")
    return lambda line: subprocess.run([*TACAA, *line.split()], cwd=tmp_path, capture_output=True, text=True)


def test_a_killed_run_resumes_to_the_same_bytes(tmp_path, tacaa):
    line = "tournament chatty.py value --games 200 --seed 3 --rules-file short.conf --json"
    whole = tacaa(f"{line} --workers 1 --out whole")
    ranking = json.loads(whole.stdout)["ranking"]
    assert {row["strategy"] for row in ranking} == {"chatty.py", "value"}
    assert all(row["interval"][0] < row["profit"] < row["interval"][1] for row in ranking)

    (tmp_path / "hold").touch()
    command = [*TACAA, *line.split(), "--workers", "1", "--out", "cut"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (tmp_path / "held").exists():
            time.sleep(0.05)
        process.kill()
    assert 0 < json.loads((tmp_path / "cut" / "tournament.json").read_text())["games"] < 200
    (tmp_path / "hold").unlink()
    assert tacaa(f"{line} --workers 2 --out cut --resume").stdout == whole.stdout
    for path in (tmp_path / "whole").glob("[a-z]*"):
        assert (tmp_path / "cut" / path.name).read_bytes() == path.read_bytes()


def test_a_stored_comparison_gives_a_ratio_and_a_page(tmp_path, tacaa):
    played = tacaa("tournament value dummy --field constant --games 16 --rules-file short.conf --out d")
    assert played.stderr.startswith("seed ") and "Comparison: 16 games" in played.stdout
    [pair] = json.loads(tacaa("ranking d --group val*=ours --versus dummy --json").stdout)["differences"]
    assert (pair["name"], pair["other"]) == ("ours", "dummy") and f"{pair['ratio']:.1%}" in played.stdout
    assert tacaa("report d").returncode == 0 and "Comparison" in (tmp_path / "report.html").read_text()
    refused = tacaa("ranking d --versus dumy")
    assert refused.returncode and refused.stderr == "error: unknown entrant 'dumy'; did you mean 'dummy'?\n"
