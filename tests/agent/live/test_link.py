import time

from protocol.wire.contents import Admin, AdminType
from protocol.wire.frames import frame


def test_a_cut_and_a_restart_leave_the_strategy_its_memory(stage):
    peer = stage.game()
    for day in range(5):
        peer.day(day)
    # Reports without their status, and half a frame.
    peer.send(*peer.reports(5, spent=9999)[:3])
    peer.socket.sendall(frame(b"N" * 50)[:20])
    peer.socket.close()
    peer = stage.accept().admit()
    peer.send(*peer.setup())
    assert peer.day(7).bids[:3].tolist() == [7, 2, 6]
    stage.listener.close()
    peer.socket.close()
    time.sleep(0.5)
    stage.listen()
    peer = stage.accept()
    peer.request(AdminType.LOGIN)
    peer.send(Admin(AdminType.LOGIN))
    peer.send(Admin(AdminType.SERVER_TIME, {"time": 2000}))
    peer.request(AdminType.JOIN)  # the restarted server may have lost the game
    peer.send(*peer.setup())
    assert peer.day(7).bids[:3].tolist() == [7, 2, 6]  # a repeated day is not put to the strategy again
    assert peer.day(59).bids[:3].tolist() == [59, 51, 7]
    peer.finish()
    [result] = stage.ended()
    assert (result["profit"], result["missed_days"], result["cost"]) == (59 * 768, 53, 6 * 192)


def test_a_silent_server_is_probed_and_left_and_a_lost_game_does_not_count(stage):
    stage.play("--json")
    silent = stage.accept().admit()
    silent.send(*silent.setup(seconds_per_day=1))
    silent.day(0)
    silent.request(AdminType.SERVER_TIME)
    peer = stage.accept().admit()
    peer.request(AdminType.JOIN)
    peer.send(*peer.setup(game=2))
    assert peer.day(0).bids[:3].tolist() == [0, 0, 1]
    peer.finish()
    assert [result["game"] for result in stage.ended()] == [2]
    assert "the server went silent" in stage.err and "does not count" in stage.err


def test_a_garbled_report_costs_one_day_and_an_oversized_frame_one_connection(stage):
    peer = stage.game()
    for day in range(3):
        peer.day(day)
    bank, sales, _, status = peer.reports(3)
    peer.send(bank, sales)
    peer.socket.sendall(frame(b"\xff\xff"))
    peer.send(status)
    assert peer.bundle().campaign_limit == 192
    assert peer.day(4).bids[:3].tolist() == [4, 1, 4]
    peer.socket.sendall(b"\x7f\xff\xff\xff")
    peer = stage.accept().admit()
    peer.send(*peer.setup())
    assert peer.day(5).bids[:3].tolist() == [5, 0, 5]
    peer.finish()
    stage.ended()


def test_a_server_that_is_not_there_gives_one_line(stage):
    stage.listener.close()
    stage.play(FIRST_CONNECTION=0.2)
    stage.ended(1)
    where = f"127.0.0.1:{stage.port}"
    assert stage.err == f"error: cannot connect to {where}: connection refused; is the server running?\n"


def test_another_kind_of_server_gives_one_line(stage):
    stage.play()
    stage.accept().socket.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
    stage.ended(1)
    assert stage.err.count("\n") == 1 and "does not speak the TAC/AA protocol" in stage.err


def test_a_run_of_n_games_gives_up_on_a_server_that_stays_away(stage):
    peer = stage.game(OUTAGE=0.3)
    peer.day(0)
    stage.listener.close()
    peer.socket.close()
    assert stage.ended(1) == [] and "has been gone for" in stage.err


def test_a_game_whose_closing_reports_are_lost_gives_no_score(stage):
    peer = stage.game()
    peer.day(59)
    peer.send(peer.reports(60)[-1], *peer.setup(game=2))
    peer.finish()
    assert [result["game"] for result in stage.ended()] == [2]
