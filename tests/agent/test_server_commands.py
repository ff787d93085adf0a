"""`serve`, `demo`, `log` and `accounts`, as users run them."""

import json
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from agent.cli import build_app
from protocol import TOTALS, UserError
from sim.server.accounts import Accounts

TACAA = [sys.executable, "-c", "from agent import main; main()"]
CHATTY = """
from protocol import BidBundle
from strategies import Strategy

class Chatty(Strategy):
    def bid(self, reports):
        print("thinking")
        return BidBundle(0.4)
"""


def run(*arguments, **options):
    return CliRunner().invoke(build_app(), [*map(str, arguments)], catch_exceptions=False, **options)


@pytest.fixture
def serve(tmp_path):
    started = []

    def start(*arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        server = subprocess.Popen([*TACAA, "serve", "--port", "0", *arguments], cwd=tmp_path, **pipes)
        started.append(server)
        return server, re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1]

    yield start
    for server in started:
        server.kill()
        server.communicate()


def test_serve_play_and_log_agree(serve, tmp_path):
    (tmp_path / "chatty.py").write_text(CHATTY)
    (tmp_path / "short.conf").write_text("game.length=50\n")
    options = "--games 2 --seat chatty.py --rules-file short.conf --timeout 120 --log-dir logs --json"
    server, port = serve(*options.split())
    options = f"play --port {port} --name ann --strategy value --games 2 --no-record --json"
    played = subprocess.run([*TACAA, *options.split()], capture_output=True, text=True, timeout=300)
    hosted = [json.loads(line) for line in server.communicate(timeout=300)[0].splitlines()]
    assert (server.returncode, played.returncode, len(hosted)) == (0, 0, 2)
    logs = sorted((tmp_path / "logs").iterdir())
    for game, line, log in zip(hosted, played.stdout.splitlines(), logs, strict=True):
        ann, own = game["advertisers"][0], json.loads(line)
        logged = json.loads(run("log", log, "--json").stdout)["advertisers"][0]
        assert (own["game"], ann["name"], logged["name"]) == (game["game"], "ann", "ann")
        for key in TOTALS:
            assert own[key] == pytest.approx(ann[key]) == logged[key]

    table, cut = tmp_path / "table.csv", tmp_path / "cut.slg.gz"
    assert "chatty.py" in run("log", logs[0], "--csv", table).stdout
    assert len(table.read_text().splitlines()) == 1 + 5 * 8 * 16
    with pytest.raises(UserError, match="already exists"):
        run("log", logs[0], "--csv", table)
    with pytest.raises(UserError, match="the log itself"):
        run("log", logs[0], "--csv", logs[0], "--overwrite")
    cut.write_bytes(logs[0].read_bytes()[:-1000])
    assert "cut short: it holds 4 whole days of 5" in run("log", cut).stderr


def test_demo_plays_a_whole_game(tmp_path):
    options = ["demo", "--strategy", "value", "--seed", "3", "--json"]
    demo = subprocess.run([*TACAA, *options], cwd=tmp_path, capture_output=True, timeout=300, check=True)
    agent = json.loads(demo.stdout)["advertisers"][0]
    assert agent["name"] == "tacaa" and agent["remote"] and agent["profit"] > 20_000
    assert not any(tmp_path.iterdir())


def test_accounts_keep_hashes_only(tmp_path):
    file = tmp_path / "accounts.json"
    drawn = dict(line.split("\t") for line in run("accounts", "add", file, "ann", "bob").stdout.splitlines())
    assert not any(password in file.read_text() for password in drawn.values())
    with pytest.raises(UserError, match="already has an account"):
        run("accounts", "add", file, "cy", "ann")
    run("accounts", "add", file, "dee", "--ask", input="typed\n")
    run("accounts", "remove", file, "bob")
    assert run("accounts", "list", file).stdout == "ann\ndee\n"
    accounts = Accounts.load(file)
    assert accounts.refusal("ann", drawn["ann"]) is accounts.refusal("dee", "typed") is None
    assert accounts.refusal("bob", drawn["bob"])
