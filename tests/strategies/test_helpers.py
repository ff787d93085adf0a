"""The valuation and the sales window, and the two simplest bidders."""

from dataclasses import replace

import numpy as np
import pytest

from protocol import EXACT_ADS, Ad, DailyReports, Query, Rules
from sim import Market
from strategies import (
    Match,
    Player,
    SalesWindow,
    choose_ads,
    conversion_rate,
    specialty_match,
    value_per_click,
)


def pg_tv(year=2009):
    game = Market(Rules.of(year), 1, [0]).info(np.arange(1)).row(0)
    return replace(game, manufacturer=1, component=0, capacity=400)


def sold(day, count):
    reports = DailyReports.empty(day + 1)
    reports.conversions[Query.TV] = count
    return reports


def test_values_by_hand():
    value, boosted = value_per_click(pg_tv()), 0.45 / 1.15
    assert value[Query.PG_TV] == pytest.approx(15 * boosted)
    assert value[Query.FLAT_DVD] == pytest.approx(3)
    assert value[Query.PG] == pytest.approx(15 * (0.3 / 1.1 + 0.4) / 3)
    assert conversion_rate(pg_tv(), 0.5)[Query.PG_TV] == pytest.approx(0.225 / 1.075)


def test_matches_and_ads():
    queries = [Query.FLAT_DVD, Query.DVD, Query.PG_DVD, Query.F0, Query.TV, Query.PG_TV]
    assert specialty_match(pg_tv())[queries].tolist() == list(Match)
    expected = [Ad.FLAT_DVD, Ad.PG_DVD, Ad.PG_DVD, Ad.PG_TV, Ad.PG_TV, Ad.PG_TV]
    assert choose_ads(pg_tv(), "sorting")[queries].tolist() == expected
    with pytest.raises(ValueError, match="exact"):
        choose_ads(pg_tv(), "exakt")


def test_a_batch_gives_each_row_its_own_answer():
    games = Market(Rules(), 1, [0, 1]).info(np.arange(16))
    for helper in (value_per_click, conversion_rate, specialty_match):
        np.testing.assert_array_equal(helper(games), [helper(games.row(row)) for row in range(16)])


def test_the_window_starts_as_the_server_does_and_estimates_what_it_lacks():
    window = SalesWindow(pg_tv())
    assert [window.carried_into(day).item() for day in (0, 1)] == [320, 240]
    for day, count in ((1, 10), (2, 20), (4, 60)):
        window.update(sold(day, count))
    assert window.on(3).item() == 15
    assert window.carried_into(6).item() == 20 + 15 + 60 + 30


def test_constant_sends_what_it_is_told():
    spec = "constant:bid=0.7,ad=exact,query_limit=20,campaign_limit=90"
    bundle = Player(spec, pg_tv()).bid(DailyReports.empty(0))
    assert (set(bundle.bids), set(bundle.query_limits), bundle.campaign_limit) == ({0.7}, {20}, 90)
    assert bundle.ads.tolist() == EXACT_ADS.tolist()


@pytest.mark.parametrize(("year", "clicks"), [(2009, 30), (2010, 9)])
def test_dummy_bids_revenue_per_click(year, clicks):
    player, reports = Player("dummy", pg_tv(year)), DailyReports.empty(2)
    reports.clicks[3], reports.revenue[3] = 7, 25
    player.bid(reports)
    assert player.bid(reports).bids[2:4].tolist() == [10 / clicks, 60 / (clicks + 14)]
