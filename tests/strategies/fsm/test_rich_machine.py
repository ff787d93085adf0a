from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import DailyReports, Query, Rules, sales_from_demand
from sim import SPARRING_FIELD, Market, simulate
from sim.batch import Batch
from strategies import Player, Spec
from strategies.cpc.opening import opening_bids

GAME = replace(Market(Rules(), 0, [0]).info([0]).row(0), capacity=400, manufacturer=0, component=1)


def untrained(**values):
    return replace(Spec.of("fsm", {"encoding": "rich", **values}), own_genome=True)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 1500), st.integers(-500, 400), st.sampled_from([0.995, 0.996, 1.0]))
def test_sales_follow_the_rule_applied_click_by_click(demand, backorder, discount):
    sold = 0.0
    for _ in range(demand):
        sold += discount ** max(0, backorder + sold)
    assert sales_from_demand(demand, backorder, -np.log(discount)) == pytest.approx(sold, abs=0.6)


def test_the_outlook_beats_taking_today_for_an_ordinary_day():
    batch = Batch(Market(Rules(), 1, range(8)), [Spec.parse(s) for s in ("fsm", *SPARRING_FIELD)], range(8))
    machine, forecasts = batch.players[0][1].strategy, {}
    while not batch.market.over:
        batch.step()
        forecasts[batch.market.day] = machine.outlook.backorder(batch.market.day)
    window, days = machine.outlook._window, range(5, 58)
    errors = [forecasts[day] - window.carried_into(day + 1) + machine.game.capacity for day in days]
    naive = [window.on(day) - window.total(day - 4, day - 1) / 4 for day in days]
    assert np.std(errors) < 0.8 * np.std(naive)


def test_bids_follow_the_kind_of_query():
    flat = {"state_effort": [0] * 5, "opening_effort": [0] * 3, "plenty_effort": 0}
    bundle = Player(untrained(kind_bids=-np.arange(9) / 10, **flat), GAME).bid(DailyReports.empty(0))
    kinds = ["F0", "AUDIO", "TV", "LIONEER", "LIONEER_AUDIO", "LIONEER_DVD", "PG", "FLAT_AUDIO", "PG_TV"]
    assert np.log(bundle.bids[[Query[kind] for kind in kinds]]) == pytest.approx(-np.arange(9) / 10)


def test_a_backorder_lowers_bids_and_the_spend_limit():
    def after(sales):
        player = Player(untrained(), GAME)
        for day in range(10):
            reports = DailyReports.empty(day)
            reports.conversions[Query.TV] = sales * (day >= 2)
            bundle = player.bid(reports)
        return bundle

    idle, swamped = after(40), after(250)
    assert (swamped.bids < idle.bids).all()
    assert swamped.campaign_limit < idle.campaign_limit


def test_it_plays_on_after_missed_days_and_when_it_joins_late():
    player = Player(Spec.parse("fsm"), GAME)
    for day, missed in ((20, 20), (21, 0), (30, 8), (31, 0), (59, 27)):
        bundle = player.bid(DailyReports.empty(day, missed))
        assert 0 < bundle.bids.max() < 20 and bundle.campaign_limit > 0


@pytest.mark.parametrize("encoding", ["paper", "rich"])
def test_predicted_prices_can_open_either_encoding(encoding):
    player = Player(Spec.of("fsm", {"encoding": encoding, "opening": "cpc"}), GAME)
    for day in (0, 1):
        assert player.bid(DailyReports.empty(day)).bids == pytest.approx(opening_bids(GAME))


@pytest.mark.parametrize("year", [2009, 2010])
def test_the_shipped_genome_beats_its_starting_point_and_the_whole_field(year):
    shipped, start = (
        simulate([spec, *SPARRING_FIELD], 96, 5, Rules.of(year), workers=1).profit
        for spec in ("fsm", untrained())
    )
    assert shipped[0] > 1.03 * start[0]
    assert shipped.argmax() == 0


@pytest.mark.parametrize("year", [2009, 2010])
def test_the_shipped_genome_copes_with_the_high_prices_of_dummies(year):
    assert simulate(["fsm"], 32, 5, Rules.of(year), workers=1).profit[0] > 42_000
