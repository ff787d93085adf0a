"""A server that each test scripts by hand, on a real socket, and the real `tacaa play` to talk to it."""

import json
import os
import socket
import subprocess
import sys
from collections import deque
from dataclasses import replace

import pytest

from agent.live.warm_up import made_up_game, made_up_reports
from protocol import Rules
from protocol.wire.bids import BidUpdate, opening_bids
from protocol.wire.contents import Admin, AdminType, SimulationStatus
from protocol.wire.daily import report_contents
from protocol.wire.frames import FrameReader
from protocol.wire.messages import Message, MessageReader, MessageWriter
from protocol.wire.setup import setup_contents

WAIT = 60
SEATS = [f"adv{number}" for number in range(1, 9)]
PASSWORD = "sesame-4711"
#: Its first three bids tell the day, the days missed, and how many days this instance has seen.
PLUGIN = """
import os, time
from pathlib import Path
from protocol import BidBundle
from strategies import Strategy

class Scripted(Strategy):
    def start(self):
        self.seen = 0

    def bid(self, reports):
        self.seen += 1
        day, bids = reports.day, [reports.day, reports.missed, self.seen] + [self.rng.random()] * 13
{}
        return BidBundle(bids)
"""


class Peer:
    """The server's end of one connection."""

    def __init__(self, connection):
        self.socket = connection
        connection.settimeout(WAIT)
        self.frames, self.reader, self.writer = FrameReader(greeting=True), MessageReader(), MessageWriter()
        self.inbox = deque()

    def send(self, *contents):
        self.socket.sendall(b"".join(self.writer.write(Message("coordinator", "adv1", c)) for c in contents))

    def next(self):
        """The next message, or None once the agent has hung up."""
        while not self.inbox:
            try:
                data = self.socket.recv(1 << 16)
            except ConnectionResetError:
                return None
            if not data:
                return None
            for payload in self.frames.feed(data):
                self.inbox += self.reader.read(payload)
        return self.inbox.popleft()

    def request(self, kind):
        """Wait for a request of this kind. No bundle may come before it."""
        while (content := self.next().content).type != kind:
            pass
        return content

    def admit(self, *early):
        self.login = self.request(AdminType.LOGIN)
        self.send(*early, Admin(AdminType.LOGIN, {"server.version": "0.8.19"}))
        return self

    @staticmethod
    def setup(game=1, seconds_per_day=30):
        info = replace(made_up_game(Rules.of(2009)), seconds_per_day=seconds_per_day)
        return setup_contents(info, game, 1000 * game, "adv1")

    @staticmethod
    def reports(day, late_ms=0, spent=192):
        reports = made_up_reports(day)
        reports.cost[:] *= spent / 192
        return [*report_contents(reports, SEATS, SEATS), SimulationStatus(day, late_ms, ended=day == 60)]

    def bundle(self):
        while not isinstance((message := self.next()).content, BidUpdate):
            pass
        assert (message.sender, message.receiver, len(message.content.entries)) == ("adv1", "publisher", 16)
        return message.content.applied_to(opening_bids())

    def day(self, day, **details):
        self.send(*self.reports(day, **details))
        return self.bundle()

    def finish(self):
        self.send(*self.reports(60))
        self.see_off()

    def see_off(self):
        self.request(AdminType.QUIT)
        self.send(Admin(AdminType.QUIT))
        self.socket.close()


class Stage:
    def __init__(self, folder):
        self.folder, self.port, self.agent, self.peers, self.password = folder, 0, None, [], PASSWORD
        self.listen()

    def listen(self):
        self.listener = socket.create_server(("127.0.0.1", self.port))
        self.listener.settimeout(WAIT)
        self.port = self.listener.getsockname()[1]

    def accept(self):
        self.peers.append(Peer(self.listener.accept()[0]))
        return self.peers[-1]

    def play(self, *options, script="", **waits):
        """`script` becomes part of the plugin's `bid`, and `waits` replace the link's waiting times."""
        (self.folder / "agent.py").write_text(
            PLUGIN.format("\n".join(" " * 8 + s for s in script.splitlines()))
        )
        code = f"import agent, agent.live.link as link; vars(link).update({waits}); agent.main()"
        place = ["--host", "127.0.0.1", "--port", str(self.port), "--strategy", "agent.py"]
        self.agent = subprocess.Popen(
            [sys.executable, "-P", "-c", code, "play", *place, "--log-json", *options],
            cwd=self.folder,
            env=os.environ | {"TACAA_PASSWORD": PASSWORD},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def game(self, *options, **details):
        """Start the agent, and a game with it."""
        self.play("--json", *options, **details)
        peer = self.accept().admit()
        peer.send(*peer.setup())
        return peer

    def ended(self, code=0):
        """Wait for the agent to exit, and return its JSON results."""
        self.out, self.err = self.agent.communicate(timeout=WAIT)
        assert self.agent.returncode == code, self.err
        assert "Traceback" not in self.err and PASSWORD not in self.out + self.err
        self.log = [json.loads(line) for line in self.err.splitlines() if line.startswith("{")]
        self.causes = {line["day"]: line["cause"] for line in self.log if "fallback_limit" in line}
        return [json.loads(line) for line in self.out.splitlines() if line.startswith("{")]


@pytest.fixture
def stage(tmp_path):
    stage = Stage(tmp_path)
    yield stage
    if stage.agent is not None and stage.agent.returncode is None:
        stage.agent.kill()
        print(*stage.agent.communicate())
    for end in (stage.listener, *(peer.socket for peer in stage.peers)):
        end.close()
