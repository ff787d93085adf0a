"""A trading day, from event to event.

The official server holds an auction for each of some 14,000 searches a day. Here searches are steady flows,
and only three things interrupt them: a query limit stops an ad, a campaign limit needs a look, or the
capacity penalties have drifted. Whole clicks and sales are drawn from what the flows add up to.
"""

from protocol.queries import N_QUERIES, N_SEATS
from sim.engine.auction import fill_slots, rank, withdraw
from sim.engine.campaign_limits import alarm_rate, click_once, ring, set_alarm
from sim.engine.clicks import accrue, charge, set_flows, settle
from sim.engine.layout import NEVER, State
from sim.engine.pages import cover_clicks, set_positions, turn_page
from sim.engine.query_limits import find_due
from sim.engine.sales import draw_sales, open_stretch
from sim.engine.users import scatter_searches
from strategies.compiled import kernel


@kernel
def _stop_ad(day: State, game: State, rules: State, a: int, q: int, now: float) -> None:
    accrue(day, q, now)
    turn_page(day, q)
    withdraw(day, a, q)
    fill_slots(day, game, rules, q)
    set_flows(day, game, rules, q)
    find_due(day, q)


@kernel
def _run_to_alarm(day: State, now: float, until: float) -> tuple[float, int]:
    """Let time pass, with single clicks on the way. Returns the time and the seat whose alarm rang, or -1."""
    for a in range(N_SEATS):
        day.alarm_rate[a] = alarm_rate(day, a)
    start, seat = now, -1
    while True:
        wait, seat = until - now, -1
        for a in range(N_SEATS):
            own = max(day.alarm[a], 1e-12) / day.alarm_rate[a]
            seat = a if own < wait else seat
            wait = min(wait, own)
        for a in range(N_SEATS):
            day.alarm[a] -= day.alarm_rate[a] * wait
        now = until if seat < 0 else now + wait
        if seat < 0 or not (day.click_by_click[seat] and click_once(day, seat)):
            break
    for a in range(N_SEATS):
        day.demand[a] += day.demand_flow[a] * (now - start)
    return now, seat


@kernel
def _run_stretch(day: State, game: State, rules: State, now: float, end: float) -> None:
    while True:
        when, query = end, -1
        for q in range(N_QUERIES):
            query = q if day.due[q] < when else query
            when = min(when, day.due[q])
        now, seat = _run_to_alarm(day, now, max(when, now))
        if seat >= 0:
            stopping = ring(day, seat, now)
            for q in range(N_QUERIES):
                if stopping >> q & 1:
                    _stop_ad(day, game, rules, seat, q, now)
            set_alarm(day, seat, now)
        elif query >= 0:
            seat = day.due_seat[query]
            accrue(day, query, now)
            charge(day, seat, query, day.quota[seat, query], day.price[seat, query])
            _stop_ad(day, game, rules, seat, query, now)
        else:
            return


@kernel
def trade(day: State, game: State, rules: State) -> None:
    """Run the day's auctions, clicks and sales, with the searches, bids and opening penalties in place."""
    now = 0.0
    for q in range(N_QUERIES):
        rank(day, game, q)
        fill_slots(day, game, rules, q)
        set_flows(day, game, rules, q)
        find_due(day, q)
    for a in range(N_SEATS):
        set_alarm(day, a, now)
    while now < 1.0:
        campaigns = False
        for a in range(N_SEATS):
            campaigns |= day.alarm[a] < NEVER
        end = open_stretch(day, game, rules, now, campaigns)
        # Only a campaign limit ties one query's timing to another's.
        scatter_searches(day, now, end if campaigns else 1.0)
        for q in range(N_QUERIES):
            set_flows(day, game, rules, q)
            find_due(day, q)
        _run_stretch(day, game, rules, now, end)
        now = end
        for q in range(N_QUERIES):
            accrue(day, q, now)
    for q in range(N_QUERIES):
        turn_page(day, q)
        for slot in range(day.shown[q]):
            settle(day, day.ranking[q, slot], q)
        for a in range(N_SEATS):
            cover_clicks(day, a, q)
        set_positions(day, rules, q)
    for a in range(N_SEATS):
        draw_sales(day, game, rules, a)
