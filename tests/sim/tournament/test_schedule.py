import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import Rules
from sim.tournament.schedule import deal

quick = settings(max_examples=30, derandomize=True, deadline=None)
entrants, seeds = st.integers(2, 12) | st.integers(2, 100), st.integers(0, 2**32)


@quick
@given(entrants, seeds, st.integers(0, 20))
def test_a_round_gives_everyone_each_seat_and_capacity_once(n, seed, number):
    dealt = deal(n, Rules(), seed, range(number * n, (number + 1) * n))
    assert (np.sort(dealt.entrant, axis=0) == np.arange(n)[:, None]).all()
    assert (np.sort(dealt.capacity, axis=1) == Rules().capacities).all()
    for entrant in range(n):
        assert tuple(np.sort(dealt.capacity[dealt.entrant == entrant])) == Rules().capacities


@quick
@given(entrants, seeds)
def test_nine_rounds_give_everyone_each_pair_of_specialties_equally_often(n, seed):
    dealt = deal(n, Rules(), seed, range(9 * n, 18 * n))
    cards = 9 * dealt.entrant + 3 * dealt.manufacturer + dealt.component
    assert (np.bincount(cards.ravel()) == 8).all()


@quick
@given(entrants, seeds)
def test_an_entrant_doubles_up_only_to_fill_the_seats(n, seed):
    for line_up in deal(n, Rules(), seed, range(n)).entrant:
        assert np.ptp(np.bincount(line_up, minlength=n)) <= 1


@quick
@given(entrants, seeds, st.integers(0, 299))
def test_a_deal_does_not_depend_on_the_games_beside_it(n, seed, game):
    together, alone = deal(n, Rules(), seed, range(300)), deal(n, Rules(), seed, range(game, game + 1))
    assert (np.array(together)[:, game] == np.array(alone)[:, 0]).all()


def test_specialties_are_shared_as_often_as_on_the_official_server():
    for n in (2, 3, 20):
        manufacturer = deal(n, Rules(), 1, range(3600)).manufacturer
        rivals = (manufacturer[:, :, None] == manufacturer[:, None, :]).sum(axis=2) - 1
        assert abs(rivals.mean() - 7 / 3) < 0.05
        assert abs(rivals.var() - 14 / 9) < 0.1
