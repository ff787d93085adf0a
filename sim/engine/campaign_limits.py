"""Campaign limits, which span all queries and so need the advertiser's true spending.

An alarm rings safely short of the limit and has the clicks so far drawn. The last few clicks come one by
one, so that each ad stops on the very click that the spend-limit test demands, high bids first.
"""

import math

from protocol.queries import N_QUERIES
from sim.engine.clicks import accrue, charge, settle
from sim.engine.draws import exponential, uniform
from sim.engine.layout import NEVER, State
from sim.engine.query_limits import find_due, set_quota
from strategies.compiled import inlined, kernel

_FEW_CLICKS = 50.0
_SAFE_DEVIATIONS = 2.2


@kernel
def alarm_rate(day: State, a: int) -> float:
    # The floor keeps the rounding residue of a flow that has ended from ringing the alarm.
    rate = day.click_flow[a] if day.click_by_click[a] else day.spend_flow[a]
    return rate if rate > 1e-9 else 0.0


@inlined
def click_once(day: State, a: int) -> bool:
    """Charge the advertiser's next click. Returns whether all its ads may run on."""
    left, q = uniform(day) * day.click_flow[a], 0
    for passed in range(N_QUERIES - 1):
        left -= day.click_rate[a, passed]
        q += left >= 0.0
    day.alarm[a] = exponential(day)
    if day.click_rate[a, q] <= 0.0:
        return True  # rounding carried the draw past the last query with a flow
    charge(day, a, q, 1, day.price[a, q])
    room = min(
        day.campaign_limit[a] - day.spent[a] - day.top_bid[a],
        day.query_limit[a, q] - day.cost[a, q] - day.bid[a, q],
    )
    return room > 1e-9


@kernel
def ring(day: State, a: int, now: float) -> int:
    """Bring the advertiser's spending up to date. Returns the queries that must stop, as a set of bits."""
    if not day.click_by_click[a]:
        for q in range(N_QUERIES):
            if day.price[a, q] >= 0.0:
                accrue(day, q, now)
                settle(day, a, q)
    stopping = 0
    for q in range(N_QUERIES):
        room = min(day.campaign_limit[a] - day.spent[a], day.query_limit[a, q] - day.cost[a, q])
        stopping |= (day.running[a, q] & (day.bid[a, q] >= room - 1e-9)) << q
    return stopping


@kernel
def set_alarm(day: State, a: int, now: float) -> None:
    """Call with the advertiser's clicks settled."""
    top_bid = top_price = 0.0
    for q in range(N_QUERIES):
        top_bid = max(top_bid, day.bid[a, q] if day.running[a, q] else 0.0)
        top_price = max(top_price, day.price[a, q])
    day.top_bid[a] = top_bid
    room = day.campaign_limit[a] - day.spent[a] - top_bid
    if top_bid == 0.0 or room == NEVER:
        day.alarm[a] = NEVER
        return
    unit = top_price if top_price > 0.0 else top_bid
    close = room <= _FEW_CLICKS * unit
    if close:
        day.alarm[a] = exponential(day)
    else:
        day.alarm[a] = room - _SAFE_DEVIATIONS * math.sqrt(room) * math.sqrt(unit)
    if close and day.click_by_click[a]:
        return
    if day.click_by_click[a]:
        # The clicks so far were charged one by one, so they must not enter the open accounts.
        for q in range(N_QUERIES):
            accrue(day, q, now)
    day.click_by_click[a] = close
    for q in range(N_QUERIES):
        if day.price[a, q] >= 0.0 and day.query_limit[a, q] < NEVER:
            set_quota(day, a, q)
            if not close or day.due_seat[q] == a:
                find_due(day, q)
