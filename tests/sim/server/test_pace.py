from sim.server.pace import GONE_WAIT, SETTLE, Pace

TIMEOUT = 10


def play(behave, pace=None, connected=True, days=60):
    """How long each day lasts. `behave(pace, day)` acts within a day that opens at time 0."""
    pace, lengths = pace or Pace(TIMEOUT), []
    pace.start_game()
    for day in range(days):
        pace.open_day(0.0)
        behave(pace, day)
        lengths.append(pace.deadline(connected, last_day=day == 59))
        pace.close_day(last_day=day == 59)
    return lengths


def java(pace, day):
    pace.bid(0.001)
    pace.pong()


def nothing(pace, day):
    pass


def test_a_pong_after_the_bundle_ends_the_day_at_once():
    assert sum(play(java)) == 0


def test_a_bundle_after_the_pong_leaves_a_moment_for_more():
    def threaded(pace, day):
        pace.pong()
        assert pace.deadline(True, False) == TIMEOUT
        pace.bid(3.0)

    assert set(play(threaded)) == {3.0 + SETTLE}


def test_silence_costs_about_two_timeouts_and_less_in_the_next_game():
    pace = Pace(TIMEOUT)
    assert TIMEOUT < sum(play(nothing, pace)) < 2.2 * TIMEOUT
    assert sum(play(nothing, pace)) < 0.3 * TIMEOUT


def test_a_lost_connection_is_given_a_few_seconds():
    assert GONE_WAIT <= sum(play(nothing, connected=False)) <= 2 * GONE_WAIT


def test_an_agent_that_hangs_in_mid_game_costs_little_more():
    def hangs(pace, day):
        if day < 20:
            pace.bid(9.0)
            pace.pong()

    assert sum(play(hangs)) < 4 * TIMEOUT


def test_an_agent_that_bids_every_other_day_keeps_the_time_it_needs():
    def alternating(pace, day):
        pace.pong()
        if day % 2 == 0:
            assert pace.deadline(True, False) > 0.1
            pace.bid(0.1)

    assert sum(play(alternating)) < 4 * TIMEOUT


def test_a_thinking_java_agent_always_gets_the_whole_timeout():
    pace = Pace(TIMEOUT)
    play(lambda pace, day: pace.pong(), pace, days=30)
    pace.open_day(0.0)
    assert pace.deadline(True, False) == TIMEOUT


def test_a_late_bundle_is_not_taken_for_today_s():
    pace = Pace(TIMEOUT)
    play(lambda pace, day: day or java(pace, day), pace, days=2)
    pace.open_day(0.0)
    java(pace, 1)
    assert pace.deadline(True, False) == TIMEOUT
    java(pace, 2)
    assert pace.deadline(True, False) == 0
