"""The paper's bidder, checked against section III as printed."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import Ad, DailyReports, Query, Rules, UserError
from sim import Market
from strategies import Match, Player, SalesWindow, Spec, StrategyFault
from strategies.fsm.encoding import backorder, position_row, state_of

# The paper's example: a specialist in Lioneer, Audio.
GAME = replace(Market(Rules(), 0, [0]).info([0]).row(0), capacity=400, manufacturer=0, component=1)
EXAMPLES = [Query.PG_TV, Query.PG, Query.LIONEER_TV, Query.F0, Query.AUDIO, Query.LIONEER_AUDIO]
TABLE_I = np.array(
    [
        [-0.2411, -0.3492, 0.6218, 0.3053, 0.2174, 0.0054],
        [-0.0767, 0.0969, -0.2324, -0.2929, 0.1425, 0.0722],
        [0.0233, 0.2947, 0.1039, 0.0412, -0.2582, 0.0524],
        [0.0549, -0.2146, -0.1124, 0.1133, 0.0028, 0.4546],
        [-0.1486, 0.2938, -0.0737, -0.0257, -0.4715, -0.0873],
        [0.1214, -0.1931, 0.2013, 0.1824, -0.0449, -0.0769],
    ]
)
OPENING = np.array([0.33, 0.50, 0.75, 0.50, 1.25, 1.50])
HIGHEST = np.array([1.5, 1.5, 1.5, 0.8, 1.5, 2.54])


def reports(day, sales=0, position=None):
    report = DailyReports.empty(day)
    report.conversions[Query.TV] = sales
    if position is not None:
        report.impressions[:] = 100
        report.position_sum[:] = round(100 * position)
    return report


def machine(genes, **values):
    return Player(Spec.of("fsm", {"encoding": "paper", "genes": np.ravel(genes), **values}), GAME)


@pytest.mark.parametrize("row", range(6))
def test_table_i_scales_the_previous_bid(row):
    genes = np.full((7, 6, 6), -0.9)
    genes[5] = TABLE_I
    player = machine(genes, highest_bids=[3] * 6)
    player.bid(reports(0))
    player.bid(reports(1))
    bundle = player.bid(reports(2, sales=405, position=row + 1 if row < 5 else None))
    assert bundle.bids[EXAMPLES] == pytest.approx(OPENING * (1 + TABLE_I[row]))


def test_equation_1_sums_days_d_minus_w_to_d_minus_2_and_nothing_before_day_1():
    window, found = SalesWindow(GAME), {}
    for today in range(9):
        window.update(reports(today, sales=10 ** (today - 2) if today >= 2 else 0))  # 1 on day 1, 10 on day 2
        found[today + 1] = backorder(window, GAME, today + 1).item() + 400
    assert found == {1: 0, 2: 0, 3: 1, 4: 11, 5: 111, 6: 1111, 7: 11110, 8: 111100, 9: 1111000}


def test_equation_2_at_every_bound():
    bounds = [(-400, -101), (-100, -51), (-50, -26), (-25, -11), (-10, 0), (1, 10), (11, 900)]
    assert state_of(np.array(bounds)).tolist() == [[state, state] for state in range(7)]


@pytest.mark.parametrize(
    ("position", "row"),
    [(1, 0), (1.49, 0), (1.5, 1), (2.5, 2), (3.5, 3), (4.49, 3), (4.5, 4), (5, 4), (None, 5)],
)
def test_positions_round_half_up_and_an_ad_not_shown_has_the_last_row(position, row):
    assert set(position_row(reports(2, position=position))) == {row}


def test_days_1_and_2_have_the_opening_bids_the_ad_rule_and_no_spend_limits():
    player = machine(np.ones(252))
    for day in (0, 1):
        bundle = player.bid(reports(day))
        assert bundle.bids[EXAMPLES] == pytest.approx(OPENING)
        ads = [Ad[query.name] if query.level == 2 else Ad.GENERIC for query in Query]
        assert bundle.ads.tolist() == ads
        assert np.isinf(bundle.query_limits).all() and np.isinf(bundle.campaign_limit)


@pytest.mark.parametrize(("gene", "reached"), [(1, HIGHEST), (0, OPENING), (-0.9, [0.02] * 6)])
def test_bids_stop_at_the_limits_and_zero_genes_bid_constantly(gene, reached):
    player = machine(np.full(252, gene))
    last = [player.bid(reports(day, 50, 2)) for day in range(8)][-1]
    assert last.bids[EXAMPLES] == pytest.approx(reached)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 2**32))
def test_any_chromosome_bids_as_the_equations_do(seed):
    rng = np.random.default_rng(seed)
    genes, sales = rng.uniform(-0.99, 1, (7, 6, 6)), [0, 0, *rng.integers(50, 140, 18)]
    player, expected = machine(genes), OPENING
    for today in range(20):
        slot = int(rng.integers(1, 7))
        bundle = player.bid(reports(today, sales[today], slot if slot <= 5 else None))
        if today >= 2:
            owed = sum(sales[max(0, today - 3) : today + 1]) - 400
            state = sum(owed >= first for first in (-100, -50, -25, -10, 1, 11))
            expected = np.clip(expected * (1 + genes[state, slot - 1]), 0.02, HIGHEST)
        assert bundle.bids[EXAMPLES] == pytest.approx(expected)


def test_trends_add_to_the_genes():
    trends = {"state_trend": [0.1] + [0] * 6, "position_trend": [0, 0.02, 0, 0, 0, 0]}
    player = machine(np.full(252, -0.3), **trends, match_trend=[0, 0, 0, 0, 0, 0.2])
    last = [player.bid(reports(day, 0, 2)) for day in range(3)][-1]
    assert last.bids[EXAMPLES] == pytest.approx(OPENING * (0.82 + 0.2 * (np.arange(6) == Match.PERFECT)))


def test_a_gene_of_minus_one_is_refused():
    with pytest.raises(UserError, match="genes is -1"):
        machine(np.full(252, -1.0))


def test_genes_are_not_silently_ignored_by_the_rich_encoding():
    with pytest.raises(StrategyFault, match="add encoding=paper"):
        machine(np.ones(252), encoding="rich")
