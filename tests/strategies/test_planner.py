import dataclasses

import numpy as np
import pytest

from protocol import BidBundle, Rules, sales_from_demand
from sim import SPARRING_FIELD, Market, simulate
from sim.batch import OUTSIDE, Batch
from strategies import Beliefs, Cycle, Outlook, Player, Schedule, Spec, Supply
from strategies.planner.schedule import HORIZON

SEATS = np.arange(8)


def profit(spec, field, rules=None, games=16):
    return simulate([spec, *field], games, 21, rules, workers=1).profit[0]


@pytest.mark.parametrize("year", [2009, 2010])
@pytest.mark.parametrize("field", [SPARRING_FIELD, ["dummy"] * 7, ["constant:bid=2"] * 7, ["planner"] * 7])
def test_it_earns_more_than_value_in_its_place(year, field):
    assert profit("planner", field, Rules.of(year), 8) > profit("value", field, Rules.of(year), 8)


@pytest.mark.parametrize(
    "changes",
    [
        {"advertiser.capacity.window": 1},
        {"advertiser.capacity.window": 12, "game.length": 900},
        {"advertiser.capacity.distribution_capacity_discounter": 1},
        {"advertiser.capacity.distribution_capacity_discounter": 0.9},
        {"users.usermanager.populationsize": 100_000},
        {"users.usermanager.populationsize": 1000},
        {"publisher.regular.slots": 2, "publisher.promoted.slots.min": 2},
        {"publisher.regular.reserve.min": 0.3, "publisher.regular.reserve.max": 0.4},
        {"advertiser.capacity.low": 3000, "advertiser.capacity.med": 4000, "advertiser.capacity.high": 5000},
        {f"catalog.{sku}.salesProfit": 100 for sku in range(1, 10)},
    ],
    ids=lambda changes: "{}={}".format(*next(iter(changes.items()))),
)
def test_it_copes_with_changed_settings(changes):
    rules = Rules.of(2009, changes)
    assert profit("planner", ["value"] * 7, rules, 8) > profit("value", ["value"] * 7, rules, 8)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "changes",
    [
        {"users.usermanager.populationsize": 0},
        {"advertiser.capacity.low": 0, "advertiser.capacity.med": 0, "advertiser.capacity.high": 0},
        {"advertiser.focuseffect.FOCUS_LEVEL_TWO": 0, "advertiser.focuseffect.FOCUS_LEVEL_ONE": 1},
        {"publisher.regular.reserve.min": 0, "publisher.regular.reserve.max": 0},
        {"game.length": 10},
    ],
)
def test_degenerate_settings_cost_nothing(changes):
    assert profit("planner", [], Rules.of(2009, {"game.length": 150} | changes), 2) > -200


@pytest.mark.parametrize("missed", [range(20, 25), range(30)])
def test_it_carries_on_after_missed_days(missed):
    market = Market(Rules(), 4, [0])
    batch = Batch(market, [*map(Spec.parse, SPARRING_FIELD)], [OUTSIDE, *range(7)])
    player, balances = Player("planner", market.info(SEATS[:1]).row(0), 0), []
    while not market.over:
        batch.step()
        reports = market.reports(SEATS[:1]).row(0)
        balances.append(reports.balance)
        if market.day not in missed and not market.over:
            gap = len(missed) if market.day == missed.stop else 0
            market.apply(SEATS[:1], player.bid(dataclasses.replace(reports, missed=gap)))
    assert (balances[60] - balances[38]) / 22 > 900


def test_beliefs_approach_the_hidden_state():
    market = Market(Rules.of(2009, {"publisher.promoted.slots.max": 0}), 3, range(16))
    places, bundle = 8 * np.arange(16), BidBundle(1.0).checked(16)
    batch = Batch(market, [*map(Spec.parse, ["constant:bid=0.5", "constant:bid=0"])], [OUTSIDE, 0] + [1] * 6)
    beliefs, hidden = Beliefs(market.info(places), opening_share=0.12), market.hidden
    while market.day < 30:
        batch.step()
        reports = market.reports(places)
        beliefs.update(reports, bundle)
        market.apply(places, bundle)

    def error(estimate, truth):
        return np.median(np.abs(estimate / truth - 1))

    curves, _ = beliefs.predict(2)
    assert error((curves.spend / curves.reach)[:, -1], 0.5 * hidden.weight[:, 1] / hidden.weight[:, 0]) < 0.1
    assert error(beliefs.clicks.effect, hidden.effect[:, 0]) < 0.02
    assert error(beliefs.users.audience(0)[0].sum(axis=-1), reports.impressions) < 0.05
    assert (
        error(
            beliefs.users.audience(1)[0][:, 0].sum(axis=-1), market.users.sum(axis=1) @ [0, 1 / 3, 1, 0, 0, 0]
        )
        < 0.1
    )


def test_the_plan_pulses_and_ends_on_a_surge():
    game = dataclasses.replace(Market(Rules(), 1, [0]).info(SEATS[:1]), capacity=np.array([[400]]))
    demand = np.linspace(0, 1400, 15)[None]
    supply = Supply(demand, 14 * demand, demand + demand**2 / 1000)
    schedule, flat = Schedule(game), np.ones((1, HORIZON))
    needed = schedule.plan(40, np.zeros((1, 4)), supply, Outlook(flat, flat))
    plan = schedule.sales[0, :40]
    assert sales_from_demand(needed[0], -400, 0.005) == pytest.approx(plan[0], rel=0.02)

    def worth(sales):
        window = np.convolve(sales, np.ones(5))[:40]
        reach = [
            np.minimum(w, 400) + np.expm1(0.005 * np.maximum(w - 400, 0)) / 0.005
            for w in (window, window - sales)
        ]
        return (14 * sales - np.interp(reach[0] - reach[1], demand[0], supply.cost[0])).sum()

    assert worth(plan) > 1.03 * max(worth(np.full(40, rate)) for rate in range(80, 200, 5))
    assert plan[10:30].min() < 0.3 * plan.mean()
    assert plan[-1] > 1.5 * plan.mean()


def test_a_cycle_learns_its_period():
    cycle, wave = Cycle((1,), variance=0.1, caution=0.1), np.sin(np.arange(50) * 2 * np.pi / 5.5)[:, None]
    for value in wave[:47]:
        cycle.observe(value)
    np.testing.assert_allclose(cycle.forecast(2), wave[47:49], atol=0.25)


def test_every_bundle_has_a_campaign_limit():
    market = Market(Rules(), 2, [0])
    bundle = Player("planner", market.info(SEATS[:1]).row(0)).bid(
        dataclasses.replace(market.reports(SEATS[:1]).row(0), day=0)
    )
    assert isinstance(bundle, BidBundle)
    assert 0 < bundle.campaign_limit < 5000
