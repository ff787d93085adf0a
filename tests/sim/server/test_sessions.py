import time
from contextlib import suppress

import pytest

from protocol.wire.contents import Admin, AdminError, AdminType, Alert, Ping, StartInfo
from protocol.wire.frames import GREETING, frame
from sim.server import connection, lobby, session
from sim.server.accounts import Accounts


def test_the_conversation_that_the_java_client_needs(host):
    client = host(remote=2).connect()
    assert client.ask(AdminType.SERVER_TIME).error == AdminError.NOT_AUTHENTICATED
    assert client.log_in("ann").params == {"server.version": "0.8.19"}
    assert client.log_in("ann").error == AdminError.NOT_SUPPORTED
    now = client.ask(AdminType.SERVER_TIME).params["time"]
    assert abs(now / 1000 - time.time()) < 60
    assert 0 <= client.ask(AdminType.JOIN).params["startTime"] - now < 65_000
    client.send(Ping(Ping.PING))
    assert client.next() == Ping(Ping.PONG)
    assert client.ask(AdminType.QUIT) == Admin(AdminType.QUIT)
    assert client.next() is None


def test_requests_sent_right_behind_the_login_are_answered(host):
    client = host().connect()
    client.send(Admin(AdminType.LOGIN, {"name": "ann", "password": "secret"}))
    client.send(Admin(AdminType.JOIN))
    assert client.until(StartInfo).game == 0


def test_a_name_is_bound_to_its_first_password(host):
    hosted = host(remote=2)
    ann, eve = hosted.connect().enter("ann"), hosted.connect()
    assert eve.log_in("ann", "guess").reason == "Password incorrect"
    assert eve.log_in("ann", "secret").reason == "already initialized"
    assert not hosted.connect().log_in("ann").error
    assert ann.until(Alert).title == Alert.DISPLACED
    assert ann.next() is None


@pytest.mark.parametrize("name", ["", "x" * 81, "\x1b[2J"])
def test_a_name_must_be_short_and_printable(host, name):
    assert "printable" in host().connect().log_in(name).reason


def test_an_accounts_file_admits_its_names_only(host, tmp_path):
    accounts = Accounts()
    accounts.set("ann", "sésame")
    accounts.save(tmp_path / "accounts.json")
    hosted = host(accounts=tmp_path / "accounts.json")
    assert hosted.connect().log_in("bob", "sésame").reason == "No user with name 'bob' found"
    assert hosted.connect().log_in("ann", "sesame").reason == "Password incorrect"
    assert not hosted.connect().log_in("ann", "sésame").error


@pytest.mark.parametrize(
    ("logged_in", "data", "cause"),
    [
        (False, b"GET / HTTP/1.1\r\n\r\n", "greeting"),
        (False, GREETING + frame(b"\xffgarbage"), "opcode"),
        (False, GREETING + b"\x7f\xff\xff\xff", "over the limit"),
        (False, GREETING + frame(bytes(60_000)), "8 KiB in a second"),
        (True, frame(b"") * 20_000, "messages in a second"),
        (True, frame(b"A\0\0\xea\x60" + b"x" * 60_000) * 100, "256 KiB in a second"),
    ],
    ids=["http", "garbage", "huge frame", "long login", "many frames", "many bytes"],
)
def test_an_offender_is_dropped_and_the_game_goes_on(host, logged_in, data, cause):
    hosted = host(days=3)
    ann = hosted.connect().enter("ann")
    ann.play(until_day=1)
    offender = hosted.connect(greeting=GREETING if logged_in else b"")
    if logged_in:
        offender.log_in("eve")
    with suppress(ConnectionError):
        offender.socket.sendall(data)
    assert offender.next() is None
    ann.bid(0.5)
    assert ann.play().ended
    ann.ask(AdminType.QUIT)
    assert hosted.games()[0].advertisers[0].missed_days == 0
    assert any(note.startswith("Dropped") and cause in note for note in hosted.notes)


def test_idle_connections_are_dropped(host, monkeypatch):
    hosted = host()
    monkeypatch.setattr(session, "JOIN_SECONDS", 0.05)
    lurker = hosted.connect()
    lurker.log_in("lurker")
    assert lurker.next() is None
    monkeypatch.setattr(session, "LOGIN_SECONDS", 0.05)
    assert hosted.connect().next() is None


def test_a_full_server_drops_idlers_to_let_an_agent_in(host, monkeypatch):
    monkeypatch.setattr(lobby, "MAX_CONNECTIONS", 3)
    hosted = host(days=2)
    idlers = [hosted.connect() for _ in range(3)]
    assert hosted.connect().enter("ann").play().ended
    assert idlers[0].next() is None
    assert any("over 3 connections" in note for note in hosted.notes)


def test_a_client_that_does_not_read_is_dropped(host, monkeypatch):
    monkeypatch.setattr(connection, "MAX_BYTES", 1 << 40)
    monkeypatch.setattr(connection, "MAX_FRAMES", 1 << 40)
    hosted = host()
    client = hosted.connect()
    client.log_in("eve")
    with pytest.raises(ConnectionError):
        for _ in range(2000):
            client.send(Admin(AdminType.SERVER_TIME), sender="x" * 60_000)
    assert any("unread" in note for note in hosted.notes)
