import json
import os
import signal
import time

import pytest
from typer.testing import CliRunner

from agent.commands.replay import app as replay
from protocol import UserError
from protocol.recording import read_recording
from protocol.wire.contents import Admin, AdminType, Alert, Ping


def test_two_games_each_get_a_fresh_strategy_and_a_bundle_every_day(stage):
    stage.play("--games", "2", "--name", "bob", "--json", script="print('chatter')")
    peer = stage.accept().admit()
    assert peer.login.params == {"name": "bob", "password": stage.password, "client.version": "0.9.6"}
    peer.request(AdminType.SERVER_TIME)
    for game in (1, 2):
        peer.request(AdminType.JOIN)
        if game == 2:
            peer.send(Admin(AdminType.JOIN, {"simulation": 1, "startTime": 1000}))  # the one just played
            peer.request(AdminType.JOIN)
        peer.send(Ping(Ping.PONG), Ping(Ping.PING))
        assert peer.next().content == Ping(Ping.PONG)
        peer.send(*peer.setup(game))
        assert [peer.day(day).bids[:3].tolist() for day in range(60)] == [[d, 0, d + 1] for d in range(60)]
        peer.send(*peer.reports(60))
    peer.see_off()
    daily = {
        "impressions": 4800,
        "clicks": 480,
        "cost": 192,
        "conversions": 96,
        "revenue": 960,
        "profit": 768,
    }
    totals = {key: 59 * value for key, value in daily.items()}
    assert stage.ended() == [{"game": game, **totals, "missed_days": 0} for game in (1, 2)]
    assert "chatter" not in stage.out
    assert [line["profit"] for line in stage.log if line["event"] == "day"][-1] == totals["profit"]
    for path in (stage.folder / "recordings/game-1-bob.jsonl", stage.folder / "recordings/game-2-bob.jsonl"):
        assert read_recording(path).totals == totals and stage.password not in path.read_text()


def test_a_killed_agent_leaves_a_recording_that_replays(stage):
    peer = stage.game(script="assert day != 4, 'bad day'")
    sent = [peer.day(day) for day in (0, 1, 2, 3, 4, 7, 8)]
    peer.day(9)
    stage.agent.kill()
    stage.ended(-signal.SIGKILL)
    path = str(stage.folder / "recordings/game-1-tacaa.jsonl")
    result = CliRunner().invoke(replay, [path, "--strategy", str(stage.folder / "agent.py"), "--json"])
    days = json.loads(result.stdout)["days"][:7]
    assert [day["differs"] for day in days] == [[], [], [], [], None, [], []]
    assert days[-1]["bids"] == sent[-1].bids.tolist()
    assert "bad day" in days[4]["fault"] and days[4]["fault"] == days[4]["live_fault"]
    assert "assert day != 4" in result.stderr
    assert ": 0 of" in CliRunner().invoke(replay, [path, "--strategy", "constant"]).stdout
    refusal = CliRunner().invoke(replay, [path]).exception
    assert isinstance(refusal, UserError) and "name it with --strategy" in str(refusal)


def test_started_in_mid_game_it_plays_the_rest_even_without_a_disk(stage):
    (stage.folder / "recordings").write_text("a file is in the way")
    stage.play()
    peer = stage.accept()
    start, catalog, slots, publisher, own = peer.setup()
    peer.admit(start, slots, catalog, own, publisher)  # as the official server does: before the login reply
    assert peer.day(58).bids[:3].tolist() == [58, 58, 1]
    peer.day(59)
    peer.finish()
    stage.ended()
    assert "45,312" in stage.out and "this game is not recorded" in stage.err


def test_the_strategy_runs_before_the_login_and_never_sees_the_password(stage):
    stage.play(script="Path('warm').write_text(str(os.environ.get('TACAA_PASSWORD')))")
    peer = stage.accept()
    assert (stage.folder / "warm").read_text() == "None"
    peer.request(AdminType.LOGIN)
    peer.send(Admin(AdminType.LOGIN, error=2, reason="Password incorrect"))
    stage.ended(1)
    assert stage.err == f"error: 127.0.0.1:{stage.port} refused the login of tacaa: 'Password incorrect'\n"


def test_displaced_it_stops_and_does_not_come_back(stage):
    peer = stage.game("--games", "0")
    peer.day(0)
    peer.send(Alert(Alert.DISPLACED, "only one connection is allowed"))
    assert peer.next() is None
    stage.ended(1)
    assert "another agent logged in" in stage.err
    stage.listener.setblocking(False)
    with pytest.raises(BlockingIOError):
        stage.listener.accept()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_sends_the_fallback_and_quits_though_the_strategy_hangs(stage, number):
    peer = stage.game(script="if day == 4: Path('hung').touch(); time.sleep(600)")
    good = [peer.day(day) for day in range(4)][-1]
    peer.send(*peer.reports(4))
    while not (stage.folder / "hung").exists():
        time.sleep(0.01)
    (os.killpg if number == signal.SIGINT else os.kill)(stage.agent.pid, number)
    last = peer.bundle()
    assert (last.bids.tolist(), last.campaign_limit) == (good.bids.tolist(), 192)
    peer.see_off()
    assert stage.ended() == []
