import numpy as np
import pytest

from protocol import EXACT_ADS, FOCUS_LEVEL, PRODUCTS, SEARCHERS, Ad, DailyReports, Query, Rules
from sim import Market


def test_queries_and_ads_follow_one_order():
    assert np.bincount(FOCUS_LEVEL).tolist() == [1, 6, 9]
    assert SEARCHERS.sum(axis=0).tolist() == [4] * 9
    for index, product in enumerate(PRODUCTS):
        assert EXACT_ADS[Query.of(*product)] == Ad.of(*product) == index
    assert Query.of(None, None) is Query.F0
    assert Ad.of("pg", None) is Ad.UNKNOWN
    with pytest.raises(KeyError):
        Query.of("acme", None)


def test_ratios_are_nan_without_data():
    reports = DailyReports.empty(3)
    reports.impressions[4], reports.position_sum[4], reports.clicks[4], reports.cost[4] = 10, 25, 4, 2
    assert (reports.position[4], reports.cost_per_click[4]) == (2.5, 0.5)
    assert np.isnan(reports.position).sum() == np.isnan(reports.cost_per_click).sum() == 15


def test_a_batch_of_one_and_its_row_are_copies():
    game = Market(Rules(), 1, [0]).info(np.arange(8)).row(3)
    for record in (game, DailyReports.empty(5, missed=2, balance=7.5)):
        batch = record.as_batch()
        for name, value in vars(batch.row(0)).items():
            np.testing.assert_array_equal(value, getattr(record, name), strict=True)
            assert not np.shares_memory(value, getattr(batch, name))
            assert not np.shares_memory(getattr(record, name), getattr(batch, name))
    assert game.as_batch().capacity.shape == (1, 1)


@pytest.mark.parametrize("year", [2009, 2010])
@pytest.mark.parametrize("changed", [{}, {"advertiser.specialization.componentBonus": 2}])
def test_the_year_is_told_from_the_facts(year, changed):
    assert Market(Rules.of(year, changed), 1, [0]).info(np.arange(2)).year == year
