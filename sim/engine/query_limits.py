"""Query limits. At a known price a limit is a quota of clicks, and one draw says when it runs out.

The wait is measured in expected clicks, not in time, so it stays valid when the ad's flow changes.
"""

import math

from sim.engine.clicks import clicks_until
from sim.engine.draws import gamma
from sim.engine.layout import NEVER, State
from strategies.compiled import inlined, kernel


@inlined
def set_quota(day: State, a: int, q: int) -> None:
    """Call with the ad's clicks settled and its price set. The next `find_due` draws the wait."""
    quota = max(clicks_until(day.query_limit[a, q] - day.cost[a, q] - day.bid[a, q], day.price[a, q]), 1.0)
    in_reach = quota <= day.searches[q] + 1 and not day.click_by_click[a]
    day.quota[a, q] = int(quota) if in_reach else 0
    day.quota_clock[a, q] = -1.0


@kernel
def _steady_clock(day: State, a: int, q: int, step: float) -> None:
    """An ad that has moved up is clicked more regularly, so the rest of its wait varies less."""
    quota, before = day.quota[a, q], day.quota_variance[a, q]
    after = before - max(quota - day.open_clicks[a, q], 0.0) * (step - day.quota_step[a, q])
    day.quota_clock[a, q] = quota + (day.quota_clock[a, q] - quota) * math.sqrt(max(after / before, 0.0))
    day.quota_step[a, q], day.quota_variance[a, q] = step, after


@inlined
def find_due(day: State, q: int) -> None:
    """Find which quota on the query runs out first at the present flows, and when."""
    first, seat = NEVER, 0
    per_search = 1.0 / (day.searches[q] * day.pace[q] + 1e-9)
    for slot in range(day.shown[q]):
        a = day.ranking[q, slot]
        quota = day.quota[a, q]
        if quota == 0:
            continue
        step = min(day.click_rate[a, q] * per_search, 0.999)
        if day.quota_clock[a, q] < 0.0:
            # This has the mean and variance of the negative binomial wait, at one click a search at most.
            day.quota_step[a, q], day.quota_variance[a, q] = step, quota * (1.0 - step)
            day.quota_clock[a, q] = quota * step + gamma(day, quota * (1.0 - step))
        elif step > day.quota_step[a, q] + 0.05:
            _steady_clock(day, a, q, step)
        wait = (day.quota_clock[a, q] - day.open_clicks[a, q]) / day.click_rate[a, q]
        seat = a if wait < first else seat
        first = min(first, wait)
    day.due[q] = day.accrued_to[q] + max(first, 0.0)
    day.due_seat[q] = seat
