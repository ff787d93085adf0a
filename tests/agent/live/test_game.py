import math

from agent.live.fallback import fallback
from agent.live.warm_up import made_up_reports
from protocol import BidBundle
from protocol.recording import RecordedDay
from protocol.wire.bids import BidUpdate
from protocol.wire.contents import AdminType, Ping

NONSENSE = """
if day == 3: raise ValueError("no luck")
if day == 4: bids = [1, 2]
if day == 5: bids[5] = -1
if day == 6: bids[5] = float("inf")
if day == 7: return None
if day == 8: raise KeyboardInterrupt
if day == 10: os._exit(7)
"""
#: The strategy gets a tenth of a 30 s day when the status is this late.
AT_THE_LAST_MOMENT = 29_999


def test_faults_get_the_fallback_and_play_goes_on(stage):
    peer = stage.game(script=NONSENSE)
    good = [peer.day(day, spent=500) for day in range(3)][-1]
    for day, spent, limit in (
        (3, 400, 400),
        (4, 900, 400),
        (5, 900, 400),
        (6, 800, 800),
        (7, 0, 0),
        (8, 5, 0),
    ):
        bundle = peer.day(day, spent=spent)
        assert bundle.bids.tolist() == good.bids.tolist() and math.isclose(bundle.campaign_limit, limit)
    recovered = peer.day(9)
    assert (recovered.bids[:3].tolist(), recovered.campaign_limit) == ([9, 0, 10], math.inf)
    assert peer.day(10).bids.tolist() == recovered.bids.tolist()
    # A new process, to which all earlier days are missing.
    assert peer.day(11).bids[:3].tolist() == [11, 11, 1]
    peer.finish()
    stage.ended()
    expected = {
        3: "ValueError: no luck (agent.py",
        4: "shape",
        5: "-1",
        6: "inf",
        7: "None",
        8: "Keyboard",
        10: "exit code 7",
    }
    assert stage.causes.keys() == expected.keys()
    assert all(words in stage.causes[day] for day, words in expected.items())


def test_an_overrun_gets_the_fallback_and_its_answer_is_dropped(stage):
    peer = stage.game(script="while day == 3 and not Path('go').exists(): time.sleep(0.01)")
    good = [peer.day(day) for day in range(3)][-1]
    for day in (3, 4):
        bundle = peer.day(day, late_ms=AT_THE_LAST_MOMENT)
        assert (bundle.bids.tolist(), bundle.campaign_limit) == (good.bids.tolist(), 192)
    peer.send(Ping(Ping.PING), *peer.reports(5))
    assert peer.next().content == Ping(Ping.PONG)
    (stage.folder / "go").touch()
    assert peer.bundle().bids[:3].tolist() == [5, 1, 5]
    peer.finish()
    stage.ended()
    assert "no answer in 3.0 s" in stage.causes[3] and "still busy with day 3" in stage.causes[4]
    assert "late answer dropped" in stage.err


def test_a_pong_follows_the_bundle_of_its_day(stage):
    peer = stage.game(script="time.sleep(0.05)")
    peer.day(0)
    peer.send(*peer.reports(1), Ping(Ping.PING))
    assert [type(peer.next().content) for _ in range(2)] == [BidUpdate, Ping]
    peer.send(Ping(Ping.PING))
    assert peer.next().content == Ping(Ping.PONG)
    peer.finish()
    stage.ended()


def test_a_strategy_that_hangs_in_one_game_plays_the_next(stage):
    # This loop is inside one C call, so it would stall any other thread of its process.
    peer = stage.game("--games", "2", script="if day == 59: __import__('ctypes').PyDLL(None).sleep(600)")
    peer.day(58)
    assert peer.day(59, late_ms=AT_THE_LAST_MOMENT).campaign_limit == 192
    peer.send(*peer.reports(60))
    peer.request(AdminType.JOIN)
    peer.send(*peer.setup(game=2))
    assert peer.day(0).bids[:3].tolist() == [0, 0, 1]
    peer.finish()
    assert len(stage.ended()) == 2


def test_days_that_come_faster_than_answers_still_leave_a_limit_in_force(stage):
    peer = stage.game(script="while day == 3 and not Path('go').exists(): time.sleep(0.01)")
    for day in range(3):
        peer.day(day)
    peer.send(*peer.reports(3), *peer.reports(4), *peer.reports(5))
    assert peer.bundle().campaign_limit == 192
    (stage.folder / "go").touch()
    assert peer.bundle().bids[:3].tolist() == [5, 1, 5]
    peer.finish()
    stage.ended()


def test_a_strategy_that_fails_from_the_start_spends_nothing(stage):
    peer = stage.game(script="1 / 0")
    bundle = peer.day(0)
    assert (bundle.bids.max(), bundle.campaign_limit) == (0, 0)
    peer.finish()
    stage.ended()
    assert "failed on made-up days" in stage.err and "ZeroDivisionError" in stage.causes[0]


def test_the_fallback_never_raises_a_limit_nor_spends_blind():
    days = [RecordedDay(made_up_reports(day)) for day in range(3)]
    assert fallback(BidBundle(1.0, campaign_limit=50).checked(), days).campaign_limit == 50
    assert fallback(BidBundle(1.0).checked(), days).campaign_limit == 192
    assert fallback(BidBundle(1.0).checked(), days[:2]).campaign_limit == 0
