"""Against a real Dask scheduler and workers, on loopback."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from agent.cli import build_app
from protocol import UserError
from sim import simulate
from sim.workers import Workers
from strategies import Spec

pytest.importorskip("distributed")

PACER = str(Path(__file__).parents[2] / "examples" / "pacer.py")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Dask:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self, *args):
        command = [sys.executable, "-m", "dask", *args, *LOOPBACK]
        self.processes.append(subprocess.Popen(command, cwd=self.folder))

    def add_worker(self):
        self.start("worker", self.address, "--nthreads=1", "--no-nanny", f"--local-directory={self.folder}")


@contextmanager
def running(folder):
    dask, file = Dask(folder), folder / "scheduler.json"
    try:
        dask.start("scheduler", "--port=0", f"--scheduler-file={file}")
        while not (file.exists() and file.read_text().endswith("}")):
            assert dask.processes[0].poll() is None
            time.sleep(0.05)
        dask.address = json.loads(file.read_text())["address"]
        yield dask
    finally:
        for process in dask.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with running(tmp_path_factory.mktemp("dask")) as dask:
        dask.add_worker()
        dask.add_worker()
        yield dask


@pytest.mark.parametrize(
    "command",
    [
        ["sim", "--seat", PACER, "--seat", "fsm", "--games=40"],
        ["tournament", PACER, "value", "fsm", "--games=32", "--out=."],
        ["evolve", "--preset=paper", "--generations=2", "--out=."],
        [
            *("evolve", "--strategy", PACER, "--rival=value", "--generations=2", "--population=4"),
            *("--games=4", "--final-games=4", "--out=."),
        ],
    ],
    ids=["sim", "tournament", "paper", "evolve"],
)
def test_results_equal_the_local_ones(dask, command, tmp_path, monkeypatch):
    def run(folder, option):
        (tmp_path / folder).mkdir()
        monkeypatch.chdir(tmp_path / folder)
        arguments = [*command, option, "--seed=4", "--json"]
        result = json.loads(CliRunner().invoke(build_app(), arguments, catch_exceptions=False).stdout)
        return {key: value for key, value in result.items() if "second" not in key}

    assert run("cluster", f"--scheduler={dask.address}") == run("local", "--workers=1")


def test_a_plugin_travels_and_a_killed_worker_changes_nothing(dask, tmp_path):
    (tmp_path / "prices.py").write_text("BID = 0.6")
    (tmp_path / "agent.py").write_text(
        "import os, pathlib, prices, protocol, strategies\n"
        "class Deadly(strategies.Strategy):\n"
        "    def bid(self, reports):\n"
        f"        mark = pathlib.Path({str(tmp_path / 'killed')!r})\n"
        "        if reports.day == 30:\n"
        "            try:\n"
        "                mark.mkdir()\n"
        "                os.kill(os.getpid(), 9)\n"
        "            except FileExistsError:\n"
        "                pass\n"
        "        return protocol.BidBundle(prices.BID)\n"
    )
    spec = Spec.parse("agent.py", tmp_path)
    for file in tmp_path.glob("*.py"):
        file.unlink()
    remote = simulate([spec, "value"], 100, 2, scheduler=dask.address)
    assert [process.poll() for process in dask.processes].count(-9) == 1
    local = simulate(["constant:bid=0.6", "value"], 100, 2, workers=1)
    np.testing.assert_array_equal([remote.mean, remote.sd], [local.mean, local.sd])


def test_a_tasks_error_comes_back_as_it_is(dask):
    with Workers(scheduler=dask.address) as pool:
        assert list(pool.map(lambda task: task, [(len, "ab"), *range(20)])) == [(len, "ab"), *range(20)]
        with pytest.raises(FileNotFoundError):
            list(pool.map(open, [dask.folder / "absent"]))
        with pytest.raises(UserError, match="unknown strategy"):
            list(pool.map(Spec.parse, ["absent"]))


def test_another_version_on_a_worker_is_refused(dask, monkeypatch):
    monkeypatch.setattr("sim.cluster.VERSION", "0.0.0")
    with pytest.raises(UserError, match=r"but this is 0\.0\.0"):
        simulate(["value"], 1, scheduler=dask.address)


def test_a_scheduler_without_workers_says_so_and_its_loss_is_one_line(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sim.cluster._RECOUNT", 0.1)
    with running(tmp_path) as dask:

        def kill_once_said():
            deadline = time.monotonic() + 60
            while not pool._pool._said_idle and time.monotonic() < deadline:
                time.sleep(0.05)
            dask.processes[0].kill()

        with pytest.raises(UserError, match="lost the Dask scheduler"), Workers(None, dask.address) as pool:
            threading.Thread(target=kill_once_said).start()
            list(pool.map(abs, range(100)))
    assert "Waiting for a worker" in capsys.readouterr().err


def test_a_scheduler_that_is_not_there(monkeypatch):
    monkeypatch.setattr("sim.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{closed.getsockname()[1]}", "tpc://127.0.0.1:1", "127.0.0.1:port"):
            with pytest.raises(UserError, match="cannot connect to the Dask scheduler"):
                Workers(scheduler=address)


def test_tls_without_certificates_is_one_line(dask):
    command = ["sim", "--seed=1", "--scheduler", dask.address.replace("tcp:", "tls:")]
    code = "import agent; agent.main()"
    result = subprocess.run([sys.executable, "-c", code, *command], capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and "cannot connect" in line and "TLS" in line
