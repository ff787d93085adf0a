"""Query limits. At a known price a limit is a quota of clicks, and one draw says when it runs out.

The wait is measured in expected clicks, not in time, so it stays valid when the ad's flow changes.
"""

from sim.engine.clicks import clicks_until
from sim.engine.draws import gamma
from sim.engine.layout import NEVER, State
from strategies.compiled import kernel


@kernel
def set_quota(day: State, a: int, q: int) -> None:
    """Call with the ad's clicks settled and its price set. The next `find_due` draws the wait."""
    quota = max(clicks_until(day.query_limit[a, q] - day.cost[a, q] - day.bid[a, q], day.price[a, q]), 1.0)
    in_reach = quota <= day.searches[q] + 1 and not day.click_by_click[a]
    day.quota[a, q] = int(quota) if in_reach else 0
    day.quota_clock[a, q] = -1.0


@kernel
def find_due(day: State, q: int) -> None:
    """Find which quota on the query runs out first at the present flows, and when."""
    first, seat = NEVER, 0
    for slot in range(day.shown[q]):
        a = day.ranking[q, slot]
        quota = day.quota[a, q]
        if quota == 0:
            continue
        if day.quota_clock[a, q] < 0.0:
            # This has the mean and variance of the negative binomial wait, at one click a search at most.
            step = day.quota_step[a, q] = min(
                day.click_rate[a, q] / (day.searches[q] * day.pace[q] + 1e-9), 0.999
            )
            day.quota_clock[a, q] = quota * step + gamma(day, quota * (1.0 - step))
        wait = (day.quota_clock[a, q] - day.open_clicks[a, q]) / day.click_rate[a, q]
        seat = a if wait < first else seat
        first = min(first, wait)
    day.due[q] = day.accrued_to[q] + max(first, 0.0)
    day.due_seat[q] = seat
