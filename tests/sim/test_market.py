import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import Ad, BidBundle, Query, Rules
from sim import Market
from sim.capacities import rotated

SEATS = np.arange(8)
MOVES = "users.usermanager.usertransitionmanager"
odd_rules = st.builds(
    Rules.of,
    st.sampled_from([2009, 2010]),
    st.fixed_dictionaries(
        {"game.length": st.just(80)},
        optional={
            "users.usermanager.populationsize": st.sampled_from([0, 1, 40, 1_000_000]),
            "advertiser.capacity.distribution_capacity_discounter": st.sampled_from([0.01, 0.9, 1]),
            "advertiser.capacity.window": st.sampled_from([1, 9]),
            "advertiser.capacity.low": st.just(0),
            "advertiser.focuseffect.FOCUS_LEVEL_TWO": st.sampled_from([0, 1]),
            "publisher.regular.slots": st.sampled_from([1, 8]),
            "publisher.promoted.slots.max": st.sampled_from([0, 4]),
            "publisher.squashing.max": st.just(0),
            "users.clickbehavior.advertisereffect.FOCUS_LEVEL_ONE.high": st.just(1),
            "users.clickbehavior.continuationprobability.FOCUS_LEVEL_ZERO.high": st.just(1),
            f"{MOVES}.burstprobability": st.sampled_from([0, 1]),
        },
    ),
)


def wild_bundle(rng):
    bids = rng.choice([0, 0.05, 0.5, 1, 2, 30], (8, 16)) * rng.choice([1, rng.uniform(0.5, 1.5)], (8, 16))
    limits = rng.choice([0, 1, 2, 3.5, 10, 100, np.inf, np.inf], (8, 16))
    return BidBundle(
        bids, rng.integers(-1, 9, (8, 16)), limits, rng.choice([0, 2, 10, 60, 700, np.inf], (8, 1))
    )


@settings(max_examples=150)
@given(odd_rules, st.integers(0, 2**32))
def test_every_day_obeys_the_rules(rules, seed):
    market, rng, balance = Market(rules, seed, [0]), np.random.default_rng(seed), np.zeros((8, 1))
    while not market.over:
        bundle = market.in_force(SEATS)
        market.tick()
        day = market.reports(SEATS)
        spent = day.cost.sum(axis=1, keepdims=True)
        assert ((day.cost < bundle.query_limits) | (day.cost == 0)).all()
        assert ((spent < bundle.campaign_limit) | (spent == 0)).all()
        assert (day.cost <= day.clicks * bundle.bids + 1e-6).all()
        assert not day.impressions[
            bundle.bids >= np.minimum(bundle.query_limits, bundle.campaign_limit)
        ].any()
        assert not day.impressions[bundle.bids == 0].any()
        assert (
            (day.conversions >= 0) & (day.conversions <= day.clicks) & (day.clicks <= day.impressions)
        ).all()
        assert (day.promoted_impressions <= day.impressions).all()
        assert (day.revenue >= 10 * day.conversions).all() and (day.revenue <= 15 * day.conversions).all()
        for positions in (day.position, day.positions):
            assert not ((positions < 1) | (positions > rules.slots)).any()
        assert (day.ads[:, 0] == np.where(day.impressions > 0, bundle.ads, Ad.NONE)).all()
        balance += day.revenue.sum(axis=1, keepdims=True) - spent
        np.testing.assert_allclose(day.balance, balance, rtol=1e-9, atol=1e-6)
        assert (market.users >= 0).all() and (market.users.sum(axis=-1) == rules.population).all()
        market.apply(SEATS, wild_bundle(rng))


def test_a_bundle_shows_in_the_reports_two_days_later():
    market, seen = Market(Rules(), 1, [0]), []
    while not market.over:
        market.tick()
        seen.append(market.reports(SEATS).impressions.any())
        market.apply(SEATS, BidBundle(1.0 if market.day in (0, 7, 58, 59) else 0.0))
    assert np.flatnonzero(seen).tolist() == [2, 9, 60]


def test_the_price_is_the_next_score_or_the_reserve_over_our_weight():
    market = Market(Rules.of(2009, {"publisher.promoted.slots.max": 0}), 4, [0])
    market.apply(SEATS, BidBundle(np.array([[3.0], [1.0], *[[0.0]] * 6])))
    market.tick()
    market.tick()
    paid, game = market.reports(SEATS).cost_per_click, market.hidden[0]
    np.testing.assert_allclose(paid[0], game.weight[1] / game.weight[0])
    np.testing.assert_allclose(paid[1], game.regular_reserve / game.weight[1])


@pytest.mark.parametrize("year", [2009, 2010])
def test_a_brief_ad_can_escape_only_the_2010_sample(year):
    market = Market(Rules.of(year), 2, [0])
    market.apply(
        SEATS, BidBundle(np.linspace(5, 3, 8)[:, None], query_limits=np.array([[5.5], *[[np.inf]] * 7]))
    )
    market.tick()
    market.tick()
    own, rival = (market.reports(SEATS).row(seat) for seat in (0, 1))
    assert own.position[Query.F0] == 1
    assert (rival.ads[1] == Ad.GENERIC).all()
    assert np.isnan(rival.positions[1]).any() == (year == 2010)


def test_the_hidden_draws_have_their_ranges():
    old, new = (Market(Rules.of(year), 3, range(400)).hidden for year in (2009, 2010))
    assert set(old.promoted_slots) == {0, 1}
    assert old.squashing.mean() == pytest.approx(0.8, abs=0.03)
    assert (np.sort(new.capacity) == [300, 300, 450, 450, 450, 450, 600, 600]).all()
    assert (old.regular_reserve == old.regular_reserve[:, :1]).all()
    assert (old.promoted_reserve >= old.regular_reserve).all() and old.promoted_reserve.max() <= 0.4
    assert new.regular_reserve[:, Query.PG_TV].min() >= 0.46 >= new.regular_reserve[:, Query.PG].max()


def test_bursts_do_not_depend_on_the_bids():
    idle, busy = (Market(Rules(), 5, range(4)) for _ in range(2))
    busy.apply(np.arange(32), BidBundle(1.0))
    for _ in range(30):
        idle.tick()
        busy.tick()
        assert (idle.hidden.burst_days_left == busy.hidden.burst_days_left).all()
    assert busy.totals[..., 4].sum() > 0


def test_capacities_rotate_in_blocks_of_four():
    block = np.array([rotated(Rules(), 9, game) for game in range(4, 8)])
    assert (np.sort(block, axis=0).T == [300, 400, 400, 500]).all()
    assert (np.sort(block, axis=1) == Rules().capacities).all()
