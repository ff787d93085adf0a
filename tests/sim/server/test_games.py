import threading
import time
from collections import Counter

import numpy as np
import pytest

from protocol import TOTALS, Ad, BidBundle, GameLog, Query, Rules, summarize_log
from protocol.wire.bids import BidEntry, BidUpdate
from protocol.wire.contents import Admin, AdminType, AdvertiserInfo, BankStatus, SimulationStatus, StartInfo
from protocol.wire.entries import QueryReport
from sim import Deal, play_games
from sim.server import local
from strategies import Strategy


def contents(client, kind):
    return [message.content for message in client.seen if isinstance(message.content, kind)]


def bids_in_force(game, seat=0):
    return [day.bundles[seat].bids[0] for day in GameLog(game.log)]


def test_a_remote_bidder_earns_what_it_would_in_the_simulator(host):
    hosted = host(seats=["value"], dealer=lambda plan, game: Deal(range(8)))
    hosted.connect().enter("ann").play_on()
    [game] = hosted.games()
    [simulated] = play_games(["constant:bid=0.5", "value"], 1, 1, hosted.server.plan.rules, workers=1)
    assert [seat.name for seat in game.advertisers] == ["ann", "value", *["dummy"] * 6]
    assert game.advertisers[0].totals["clicks"] > 0
    assert np.array_equal([[s.totals[key] for key in TOTALS] for s in game.advertisers], simulated.totals)


def test_the_agent_the_log_and_the_result_agree(host, tmp_path):
    hosted = host(log_dir=tmp_path, timeout=59.5)
    client = hosted.connect().enter("ann").play_on()
    [game] = hosted.games()
    client.thread.join()
    [start], statuses = contents(client, StartInfo), contents(client, SimulationStatus)
    assert (start.seconds_per_day, start.seconds) == (60, 360)
    assert [(s.day, s.ended) for s in statuses] == [(day, day == 6) for day in range(7)]
    assert contents(client, BankStatus)[-1].balance == game.advertisers[0].totals["profit"]
    for logged, seat in zip(summarize_log(GameLog(game.log))["advertisers"], game.advertisers, strict=True):
        assert logged == pytest.approx({key: seat.as_json()[key] for key in logged})


def test_a_day_waits_for_the_last_of_several_bundles(host, tmp_path):
    def twice(client, day):
        client.bid(9.0)
        time.sleep(0.03 * (day > 0))
        client.bid(day + 1.0)

    hosted = host(log_dir=tmp_path)
    hosted.connect().enter("ann").play_on(twice)
    assert bids_in_force(*hosted.games())[2:] == [2, 3, 4, 5]


def test_a_client_that_never_pongs_is_not_waited_for(host, tmp_path):
    hosted = host(log_dir=tmp_path)
    hosted.connect(pongs=False).enter("ann").play_on(lambda client, day: client.bid(day + 1.0))
    assert bids_in_force(*hosted.games()) == [0, 1, 2, 3, 4, 5]


def test_a_silent_agent_does_not_stop_the_game(host):
    hosted = host(timeout=0.2, seats=[], days=5, dealer=lambda plan, game: Deal([0, *[1] * 7]))
    hosted.connect().enter("mute").play_on(lambda *_: None)
    mute = hosted.games()[0].advertisers[0]
    assert (mute.missed_days, mute.totals["impressions"]) == (4, 0)


def test_the_fixed_clock_takes_its_time_and_waits_for_nobody(host):
    hosted = host(seconds_per_day=0.1, days=4)
    began = time.time()
    client = hosted.connect().enter("mute")
    assert client.until(StartInfo).seconds_per_day == 1
    client.play_on(lambda *_: None)
    hosted.games()
    assert time.time() - began >= 0.4


def test_capacities_rotate_in_blocks_of_four(host):
    hosted = host(games=4, days=2, remote=2)
    clients = [hosted.connect().enter(name).play_on() for name in ("bob", "ann")]
    games = hosted.games()
    for seat, client in enumerate(reversed(clients)):
        client.thread.join()
        dealt = [game.advertisers[seat].capacity for game in games]
        assert sorted(dealt) == [300, 400, 400, 500]
        assert [info.capacity for info in contents(client, AdvertiserInfo)] == dealt


def test_more_than_eight_agents_take_turns(host):
    hosted = host(games=5, days=2, remote=10)
    for number in range(10):
        hosted.connect().enter(f"agent{number}").play_on()
    played = Counter(seat.name for game in hosted.games() for seat in game.advertisers)
    assert played == {f"agent{number}": 4 for number in range(10)}


def test_an_agent_that_comes_back_gets_its_setup_and_plays_on(host, tmp_path):
    hosted = host(log_dir=tmp_path)
    first = hosted.connect().enter("ann")
    first.play(until_day=2)
    second = hosted.connect()
    second.log_in("ann")
    second.play(lambda client, day: client.bid(0.7))
    second.ask(AdminType.QUIT)
    assert contents(second, AdvertiserInfo) == contents(first, AdvertiserInfo)
    assert bids_in_force(*hosted.games()) == [0, 0.5, 0.5, 0.5, 0.7, 0.7]


def test_a_newcomer_takes_the_place_of_one_who_quit(host):
    hosted = host(games=2, days=2)
    ann = hosted.connect().enter("ann")
    ann.play()
    assert ann.ask(AdminType.QUIT) == Admin(AdminType.QUIT)
    hosted.connect().enter("bob").play_on()
    assert [game.advertisers[0].name for game in hosted.games()] == ["ann", "bob"]


def test_nobody_bids_as_another_or_sees_another_s_reports(host, tmp_path):
    def forge(client, day):
        client.bid(0.0)
        client.bid(7.0, sender="adv1")
        client.send(BankStatus(1e9), client.address, "publisher")

    hosted = host(remote=2, log_dir=tmp_path)
    hosted.connect().enter("ann").play_on()
    eve = hosted.connect().enter("eve").play_on(forge)
    [game] = hosted.games()
    eve.thread.join()
    assert (bids_in_force(game, 0), bids_in_force(game, 1)) == ([0, *[0.5] * 5], [0] * 6)
    assert {message.receiver for message in eve.seen} == {"me", "eve", "adv2"}
    assert not any(entry.clicks for report in contents(eve, QueryReport) for entry in report.entries)
    assert {bank.balance for bank in contents(eve, BankStatus)} == {0}


@pytest.mark.parametrize(("fault", "cause"), [("raise", "ZeroDivisionError"), ("nonsense", "not negative")])
def test_a_failing_plugin_forfeits_that_game_only(host, tmp_path, fault, cause):
    class Brittle(Strategy):
        def bid(self, reports):
            if reports.day == 2 and not (tmp_path / "failed").exists():
                (tmp_path / "failed").touch()
                return BidBundle(-1.0) if fault == "nonsense" else 1 / 0
            return BidBundle(0.5)

    first, second = host(remote=0, seats=[Brittle], games=2, log_dir=tmp_path).games()
    assert first.advertisers[0].forfeit.startswith("day 2") and cause in first.advertisers[0].forfeit
    assert bids_in_force(first) == [0, 0.5, 0.5, 0, 0, 0]
    assert second.advertisers[0].forfeit is None and bids_in_force(second) == [0, *[0.5] * 5]


def test_a_plugin_in_an_endless_loop_forfeits_and_is_ended(host, monkeypatch):
    monkeypatch.setattr(local, "LEAST_OVERRUN", 0)
    threads = []

    class Endless(Strategy):
        def bid(self, reports):
            threads.append(threading.current_thread())
            while True:
                time.sleep(0.01)

    [game] = host(remote=0, seats=[Endless], timeout=1, days=2).games()
    assert game.advertisers[0].forfeit == "day 0: no answer within 1 s"
    threads[0].join(60)
    assert not threads[0].is_alive()


def test_no_bundle_can_break_the_game_or_its_log(host, tmp_path):
    extremes = [0.0, -1.0, 5e-324, 1e-9, 0.5, 3.0, 1e15, 1.7e308, np.inf, -np.inf, np.nan]

    def wild(client, day):
        rng = np.random.default_rng([day, int(client.address[-1])])
        entries = [BidEntry(q, *rng.choice(extremes, 2), Ad(rng.integers(-2, 10))) for q in Query]
        client.send(BidUpdate(tuple(entries), rng.choice(extremes[4:])), client.address, "publisher")

    hosted = host(remote=5, days=12, log_dir=tmp_path)
    for name in "abcde":
        hosted.connect().enter(name).play_on(wild)
    [game] = hosted.games()
    profits = [seat["profit"] for seat in summarize_log(GameLog(game.log))["advertisers"]]
    assert profits == [seat.totals["profit"] for seat in game.advertisers]
    assert -np.inf < min(profits) < -1e6


def test_a_dealer_sets_capacities_and_specialties(host):
    deal = Deal(range(8), [350] * 8, [1] * 8, [2] * 8)
    [game] = host(remote=0, rules=Rules.of(2010, {"game.length": 20}), dealer=lambda *_: deal).games()
    assert {(s.capacity, s.manufacturer, s.component) for s in game.advertisers} == {(350, "pg", "dvd")}


def test_an_error_in_the_series_reaches_the_caller(host):
    with pytest.raises(ZeroDivisionError):
        host(remote=0, dealer=lambda *_: 1 / 0).games()
