"""Made-up days for throw-away instances, so that a strategy compiles and loads before a game starts."""

import numpy as np

from protocol import Ad, DailyReports, GameInfo, Rules
from protocol.rules import YEARS
from strategies.players import Player
from strategies.spec import Spec

_FIRST_DAY_WITH_RESULTS = 2


def warm_up(spec: Spec) -> None:
    """Play the opening under each year's rules, since the server's are not known yet."""
    for year in YEARS:
        player = Player(spec, made_up_game(Rules.of(year)), 0)
        for day in range(_FIRST_DAY_WITH_RESULTS + 1):
            player.bid(made_up_reports(day))


def made_up_game(rules: Rules) -> GameInfo:
    capacity = rules.capacities[len(rules.capacities) // 2]
    return GameInfo.under(
        rules, capacity=capacity, manufacturer=0, component=0, squashing=0.8, promoted_slots=1
    )


def made_up_reports(day: int) -> DailyReports:
    """Third place on every query, among five advertisers."""
    if day < _FIRST_DAY_WITH_RESULTS:
        return DailyReports.empty(day)
    reports = DailyReports.empty(day, balance=16 * 48.0 * (day - 1))
    reports.impressions[:], reports.position_sum[:] = 300, 900.0
    reports.clicks[:], reports.cost[:] = 30, 12.0
    reports.conversions[:], reports.revenue[:] = 6, 60.0
    reports.positions[:5] = np.array([3.0, 1.0, 2.0, 4.0, 5.0])[:, None]
    reports.ads[:5] = Ad.GENERIC
    return reports
