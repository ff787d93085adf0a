"""Impressions and positions. A page is a query's list of ads between two drop-outs."""

import numpy as np

from protocol.queries import N_SEATS
from sim.engine.draws import uniform
from sim.engine.layout import State
from strategies.compiled import inlined, kernel


@inlined
def turn_page(day: State, q: int) -> None:
    """Count the searches that saw the present page. Call with the query accrued."""
    served = min(int(day.progress[q] * day.searches[q] + day.phase[q]), day.searches[q])
    searches = served - day.served[q]
    day.served[q] = served
    if searches == 0 or day.shown[q] == 0:
        return
    page = day.pages[q]
    day.pages[q] += 1
    day.page_searches[q, page] = searches
    day.page_length[q, page] = day.shown[q]
    for slot in range(day.shown[q]):
        a = day.page_seats[q, page, slot] = day.ranking[q, slot]
        day.impressions[a, q] += searches
        day.position_sum[a, q] += searches * (slot + 1)
        day.promoted_impressions[a, q] += searches * (slot < day.promoted[q])


@kernel
def cover_clicks(day: State, a: int, q: int) -> None:
    """Clicks and searches are rounded apart, so an ad shown very briefly can lack an impression."""
    seen, clicks = day.impressions[a, q], day.clicks[a, q]
    if clicks > seen:
        day.position_sum[a, q] += (clicks - seen) * (day.position_sum[a, q] // seen if seen else 1.0)
        day.promoted_impressions[a, q] += (clicks - seen) * (0 < seen == day.promoted_impressions[a, q])
        day.impressions[a, q] = clicks


@kernel
def set_positions(day: State, rules: State, q: int) -> None:
    """The average positions that all advertisers are told: exact, or over a sample of the searches."""
    unsampled = 0
    for page in range(day.pages[q]):
        unsampled += day.page_searches[q, page]
    if rules.position_sample == 0 or day.pages[q] <= 1 or unsampled <= rules.position_sample:
        for a in range(N_SEATS):
            day.position[a, q] = day.position_sum[a, q] / day.impressions[a, q]
        return
    for a in range(N_SEATS):
        day.sampled[a] = 0
        day.position[a, q] = 0.0
    for _ in range(rules.position_sample):
        search, page = int(uniform(day) * unsampled), 0
        for passed in range(day.pages[q] - 1):
            search -= day.page_searches[q, passed]
            page += search >= 0
        day.page_searches[q, page] -= 1
        unsampled -= 1
        for slot in range(day.page_length[q, page]):
            a = day.page_seats[q, page, slot]
            day.sampled[a] += 1
            day.position[a, q] += slot + 1
    for a in range(N_SEATS):
        day.position[a, q] = day.position[a, q] / day.sampled[a] if day.sampled[a] else np.nan
