import json
import subprocess
import sys
import time
from pathlib import Path

TACAA = [sys.executable, str(Path(__file__).parents[2] / "run_agent.py")]
#: While a file called `hold` exists, it never starts its 25th game.
PLUGIN = """
import os, time
from protocol import BidBundle
from strategies import Strategy

started = []

class Chatty(Strategy):
    price: float = 0.4

    def start(self):
        print("hello")
        started.append(1)
        while len(started) == 25 and os.path.exists("hold"):
            open("held", "w").close()
            time.sleep(0.05)

    def bid(self, reports):
        return BidBundle(bids=self.price)
"""


def tacaa(folder, line):
    return subprocess.run([*TACAA, *line.split()], cwd=folder, capture_output=True, text=True)


def test_the_same_command_takes_a_killed_run_to_the_same_bytes(tmp_path):
    (tmp_path / "chatty.py").write_text(PLUGIN)
    (tmp_path / "short.conf").write_text("game.length=60\n")
    line = "evolve --strategy chatty.py --generations 5 --population 4 --games 2 --final-games 4 --seed 3"
    line += " --rules-file short.conf --workers 1 --json --out"
    whole = json.loads(tacaa(tmp_path, f"{line} whole").stdout)
    assert whole["generations"] == 5 and whole["games"] > 50 and whole["best_fitness"] > 0

    (tmp_path / "hold").touch()
    with subprocess.Popen([*TACAA, *line.split(), "cut"], cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (tmp_path / "held").exists():
            time.sleep(0.05)
        process.kill()
    (tmp_path / "hold").unlink()
    assert not (tmp_path / "cut/best.json").exists()
    assert "resuming cut" in tacaa(tmp_path, f"{line} cut").stderr
    for path in (tmp_path / "whole").iterdir():
        assert (tmp_path / "cut" / path.name).read_bytes() == path.read_bytes()


def test_a_mistake_gets_one_line(tmp_path):
    done = tacaa(tmp_path, "evolve --resume --out nothing")
    assert (done.returncode, done.stderr) == (1, "error: nothing holds no run to resume\n")
