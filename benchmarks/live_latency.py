"""How long `tacaa play` takes to answer a day, as a server on loopback sees it.

Run as `python benchmarks/live_latency.py [SPEC] [GAMES]`.
"""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import numpy as np

from agent.live.warm_up import made_up_game, made_up_reports
from protocol import Rules
from protocol.wire.contents import Admin, AdminType, Content, SimulationStatus
from protocol.wire.daily import report_contents
from protocol.wire.frames import FrameReader
from protocol.wire.messages import Message, MessageWriter
from protocol.wire.setup import setup_contents

SEATS = [f"adv{number}" for number in range(1, 9)]
PAUSE = 0.01  # lets the agent fall idle, as it does between real days


def latencies(spec: str = "fsm", games: int = 10) -> dict[str, list[float]]:
    """Milliseconds to the bundle: from a status sent alone, and from one sent with its reports."""
    with socket.create_server(("127.0.0.1", 0)) as listener, tempfile.TemporaryDirectory() as folder:
        listener.settimeout(180)
        options = [
            "--port",
            str(listener.getsockname()[1]),
            "--games",
            str(2 * games),
            "--record-dir",
            folder,
        ]
        command = [sys.executable, "-P", "-c", "import agent; agent.main()", "play", "--strategy", spec]
        agent = subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            with listener.accept()[0] as connection:
                return _host(connection, 2 * games)
        finally:
            agent.terminate()
            agent.wait()


def _host(connection: socket.socket, games: int) -> dict[str, list[float]]:
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    writer, payloads, info = MessageWriter(), _payloads(connection), made_up_game(Rules.of())

    def encode(*contents: Content) -> bytes:
        return b"".join(writer.write(Message("coordinator", SEATS[0], content)) for content in contents)

    next(payloads)
    connection.sendall(encode(Admin(AdminType.LOGIN)))
    next(payloads)  # the time request
    times: dict[str, list[float]] = {"status": [], "reports and status": []}
    for game in range(games):
        next(payloads)  # the join request
        connection.sendall(encode(*setup_contents(info, game, game, SEATS[0])))
        kind = list(times)[game % 2]
        for day in range(info.days + 1):
            data = encode(*report_contents(made_up_reports(day), SEATS, SEATS))
            if kind == "status":
                connection.sendall(data)
                data = b""
            data += encode(SimulationStatus(day, 0, ended=day == info.days))
            time.sleep(PAUSE)
            started = time.perf_counter()
            connection.sendall(data)
            if day < info.days:
                next(payloads)
                times[kind].append(1000 * (time.perf_counter() - started))
    return times


def _payloads(connection: socket.socket) -> Iterator[bytes]:
    frames = FrameReader(greeting=True)
    while data := connection.recv(1 << 16):
        yield from frames.feed(data)


if __name__ == "__main__":
    spec, games = [*sys.argv[1:], *("fsm", "10")[len(sys.argv) - 1 :]]
    for kind, sample in latencies(spec, int(games)).items():
        median, p99 = np.percentile(sample, [50, 99])
        print(f"{kind} to bundle: median {median:.2f} ms, p99 {p99:.2f} ms, {len(sample)} days")
