"""`tacaa play` against the real local server, through a relay that cuts the line in mid-game."""

import json
import select
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from protocol import Rules, read_recording
from sim import Server, ServerPlan

CUT_ON_CALL = 6
COUNTING = f"""
from pathlib import Path
from protocol import BidBundle
from strategies import Strategy

class Counting(Strategy):
    def start(self):
        self.calls = 0

    def bid(self, reports):
        self.calls += 1
        if self.calls == {CUT_ON_CALL}:
            Path("cut").touch()
        return BidBundle(0.5 + self.calls / 100)
"""


def relay(listener, port, cut):
    """Carry two connections in turn. The first ends, with what is in flight, once the file `cut` exists."""
    for first in (True, False):
        with listener.accept()[0] as client, socket.create_connection(("127.0.0.1", port)) as server:
            other = {client: server, server: client}
            with suppress(ConnectionError):
                while data := (side := select.select(other, [], [])[0][0]).recv(1 << 16):
                    if first and cut.exists():
                        break
                    other[side].sendall(data)


def test_the_agent_carries_on_the_same_game_with_its_memory(tmp_path):
    (tmp_path / "counting.py").write_text(COUNTING)
    server = Server(ServerPlan(seed=1, timeout=120, rules=Rules.of(2009, {"game.length": 200})), port=0)
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        hosting = pool.submit(server.run)
        threading.Thread(target=relay, args=(listener, server.port, tmp_path / "cut"), daemon=True).start()
        options = f"play --port {listener.getsockname()[1]} --strategy counting.py --json".split()
        command = [sys.executable, "-c", "from agent import main; main()", *options]
        try:
            played = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=200)
            assert played.returncode == 0, played.stderr
            [game] = hosting.result(60)
        finally:
            server.stop()

    own, [file] = json.loads(played.stdout), (tmp_path / "recordings").iterdir()
    assert played.stderr.count("logged in") == 2
    assert own["profit"] == pytest.approx(game.advertisers[0].totals["profit"])
    days = read_recording(file).days
    calls = [round(100 * day.bundle.bids[0]) - 50 for day in days if day.asked and day.bundle]
    assert calls == list(range(1, len(calls) + 1)) and len(calls) > CUT_ON_CALL
    assert len(days) + own["missed_days"] == 21
