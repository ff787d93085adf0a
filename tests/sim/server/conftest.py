"""A real server in a thread, and a bare client that each test steers by hand."""

import socket
import threading
from collections import deque

import pytest

from protocol import BidBundle, Rules
from protocol.wire.bids import BidUpdate
from protocol.wire.contents import Admin, AdminType, Ping, SimulationStatus, StartInfo
from protocol.wire.frames import GREETING, FrameReader
from protocol.wire.messages import Message, MessageReader, MessageWriter
from sim import Server, ServerPlan

WAIT = 120


class Client:
    """Like the Java client, it answers a ping once it has dealt with all that came before."""

    def __init__(self, port, greeting=GREETING, pongs=True):
        self.socket = socket.create_connection(("127.0.0.1", port), WAIT)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(greeting)
        self.thread = None
        self.frames, self.reader, self.writer = FrameReader(), MessageReader(), MessageWriter()
        self.inbox, self.seen, self.address, self.pongs = deque(), [], None, pongs

    def send(self, content, sender="me", receiver="admin"):
        self.socket.sendall(self.writer.write(Message(sender, receiver, content)))

    def next(self):
        """The next content, or None once the server has hung up."""
        while not self.inbox:
            try:
                data = self.socket.recv(1 << 16)
            except ConnectionError:
                return None
            if not data:
                return None
            for payload in self.frames.feed(data):
                self.inbox.extend(self.reader.read(payload))
        message = self.inbox.popleft()
        self.seen.append(message)
        if isinstance(message.content, StartInfo):
            self.address = message.receiver
        if message.content == Ping(Ping.PING) and self.pongs:
            self.send(Ping(Ping.PONG))
        return message.content

    def until(self, kind):
        while (content := self.next()) is not None:
            if isinstance(content, kind):
                return content
        return None

    def ask(self, kind, **params):
        self.send(Admin(kind, params))
        return self.until(Admin)

    def log_in(self, name, password="secret"):
        return self.ask(AdminType.LOGIN, name=name, password=password)

    def enter(self, name):
        assert not self.log_in(name).error
        self.send(Admin(AdminType.JOIN))
        return self

    def bid(self, price, sender=None):
        self.send(BidUpdate.of(BidBundle(price).checked()), sender or self.address, "publisher")

    def play(self, answer=lambda client, day: client.bid(0.5), until_day=None):
        """Answer each status of one game, up to and without that of `until_day`."""
        while (status := self.until(SimulationStatus)) and not status.ended and status.day != until_day:
            answer(self, status.day)
        return status

    def play_on(self, answer=lambda client, day: client.bid(0.5)):
        """Play and join again, in a thread, until the server hangs up."""

        def run():
            try:
                while self.play(answer):
                    self.send(Admin(AdminType.JOIN))
            except ConnectionError:
                pass

        self.thread = threading.Thread(target=run, daemon=True)
        self.thread.start()
        return self


class Hosted:
    def __init__(self, days=6, accounts=None, **plan):
        plan = {"seed": 1, "timeout": WAIT, "rules": Rules.of(2009, {"game.length": 10 * days}), **plan}
        self.notes, self.clients, self.outcome = [], [], []
        self.server = Server(ServerPlan(**plan), port=0, accounts=accounts, note=self.notes.append)
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.thread.start()

    def _run(self):
        try:
            self.outcome.append(self.server.run())
        except Exception as error:
            self.outcome.append(error)

    def connect(self, **options):
        self.clients.append(Client(self.server.port, **options))
        return self.clients[-1]

    def games(self):
        self.thread.join(WAIT)
        [outcome] = self.outcome
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


@pytest.fixture
def host():
    started = []

    def start(**plan):
        started.append(Hosted(**plan))
        return started[-1]

    yield start
    for hosted in started:
        hosted.server.stop()
        hosted.thread.join(WAIT)
        for client in hosted.clients:
            if client.thread:
                client.thread.join(WAIT)
            client.socket.close()
