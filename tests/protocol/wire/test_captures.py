"""Connections of Java agents to the official server, against totals from an independent reader."""

import base64
import gzip
import json
import random
from pathlib import Path

import pytest

from protocol import TOTALS
from protocol.wire.bids import BidUpdate
from protocol.wire.contents import Admin, AdminError, AdminType, SimulationStatus
from protocol.wire.daily import daily_reports, report_contents
from protocol.wire.frames import FrameReader
from protocol.wire.messages import MessageReader, MessageWriter
from protocol.wire.setup import SETUP, game_info, setup_contents

FIXTURES = Path(__file__).parents[2] / "fixtures"
YEARS = {"game-2009": 2009, "reconnect-2010-1": 2010, "reconnect-2010-2": 2010}


def stream(name, side):
    with gzip.open(FIXTURES / f"{name}.capture.jsonl.gz") as file:
        return b"".join(base64.b64decode(c["b64"]) for c in map(json.loads, file) if c["from"] == side)


def decode(data, greeting=False, longest=1 << 30):
    frames, reader, rng = FrameReader(greeting=greeting), MessageReader(), random.Random(1)
    messages, at = [], 0
    while at < len(data):
        size = rng.randint(1, longest)
        messages += [
            message for payload in frames.feed(data[at : at + size]) for message in reader.read(payload)
        ]
        at += size
    frames.close()
    return messages


def days(messages):
    """Each day's three reports, the record made of them, and the addresses of its rows."""
    rows = []
    for at, (_, address, content) in enumerate(messages):
        if isinstance(content, SimulationStatus):
            rows = rows or [address]
            parts = [message.content for message in messages[at - 3 : at]]
            yield parts, daily_reports(content.day, *parts, rows), rows


@pytest.mark.parametrize("longest", [1, 700, 1 << 30])
@pytest.mark.parametrize("name", YEARS)
def test_totals_however_the_bytes_are_split(name, longest):
    reports = [record for _, record, _ in days(decode(stream(name, "server"), longest=longest))]
    totals = {key: sum(getattr(day, key).sum() for day in reports) for key in TOTALS[1:]}
    expected = json.loads((FIXTURES / "expected.json").read_text())[f"{name}.capture.jsonl.gz"]
    assert {"profit": reports[-1].balance, **totals} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", YEARS)
def test_setup_gives_the_year_and_can_be_made_again(name):
    messages = [message for message in decode(stream(name, "server")) if isinstance(message.content, SETUP)]
    contents = [message.content for message in messages]
    info, start = game_info(contents), contents[0]
    assert (info.year, info.days) == (YEARS[name], 60) and game_info(contents[:4]) is None
    assert set(setup_contents(info, start.game, start.start_time, messages[0].receiver)) == set(contents)


@pytest.mark.parametrize("name", YEARS)
def test_reports_can_be_made_again_with_the_official_gaps(name):
    seats = ["adv1", "adv2", "adv3", "adv4", "Dummy", "Dummy-2", "Dummy-3", "Dummy-4"]
    for official, record, rows in days(decode(stream(name, "server"))):
        ours = report_contents(record, rows + [seat for seat in seats if seat not in rows], seats)
        assert ours[0] == official[0]
        for made, sent in zip(ours[1:], official[1:], strict=True):
            assert sorted(map(repr, made.entries)) == sorted(map(repr, sent.entries))


@pytest.mark.parametrize("side", ["client", "server"])
@pytest.mark.parametrize("name", [*YEARS, "wrong-password"])
def test_every_message_survives_our_writer(name, side):
    messages = decode(stream(name, side), greeting=side == "client")
    assert repr(decode(b"".join(map(MessageWriter().write, messages)))) == repr(messages)


def test_a_java_client_is_written_byte_for_byte():
    data = stream("game-2009", "client")
    messages = decode(data, greeting=True)
    assert sum(isinstance(message.content, BidUpdate) for message in messages) >= 59
    assert b"".join(map(MessageWriter().write, messages)) == data[8:]


def test_a_wrong_password():
    refusal = Admin(AdminType.LOGIN, error=AdminError.NOT_AUTHENTICATED, reason="Password incorrect")
    assert decode(stream("wrong-password", "server"))[0].content == refusal
    assert "wrong" not in repr(decode(stream("wrong-password", "client"), greeting=True))
