"""The click cascade as steady flows, and the drawing of whole clicks from what they add up to."""

import math

from protocol.queries import FOCUS_LEVEL
from sim.engine.draws import binomial
from sim.engine.layout import CELL_PRODUCT, FIRST_CELL, NEVER, State
from strategies.compiled import inlined, kernel

_CELL_COMPONENT = CELL_PRODUCT % 3


@kernel
def set_flows(day: State, game: State, rules: State, q: int) -> None:
    """Follow each product's users down the page: they click, may buy and leave, or else may read on."""
    level, onward = FOCUS_LEVEL[q], game.continuation[q]
    for cell in range(FIRST_CELL[q], FIRST_CELL[q + 1]):
        day.buyers[cell] = (day.focused[cell] + day.browsers[cell] * rules.browsers_buy) * day.pace[q]
    reach = 0.0 if rules.browsers_buy else day.pace[q]  # of the browsers who cannot buy
    for slot in range(day.shown[q]):
        a = day.ranking[q, slot]
        clicks = demand = 0.0
        for cell in range(FIRST_CELL[q], FIRST_CELL[q + 1]):
            p = day.hit[a, q] if day.ad[a, q] == CELL_PRODUCT[cell] else day.miss[a, q]
            buyers = day.buyers[cell]
            wanted = day.cell_demand[a, cell] = buyers * p * day.conversion[a, level, _CELL_COMPONENT[cell]]
            demand += wanted
            clicks += (buyers + day.browsers[cell] * reach) * p
            day.buyers[cell] = (buyers - wanted * day.penalty[a]) * onward
        reach *= onward
        spending = clicks * day.price[a, q]
        day.click_flow[a] += clicks - day.click_rate[a, q]
        day.spend_flow[a] += spending - day.spend_rate[a, q]
        day.demand_flow[a] += demand - day.demand_rate[a, q]
        day.demand_rate[a, q] = demand
        day.demand_then[a, q] = day.demand[a]
        day.click_rate[a, q] = clicks
        day.spend_rate[a, q] = spending


@inlined
def accrue(day: State, q: int, now: float) -> None:
    """Add up a query's flows until `now`. Call it before anything changes them."""
    span = now - day.accrued_to[q]
    if span <= 0.0:
        return
    day.accrued_to[q] = now
    day.progress[q] += day.pace[q] * span
    for slot in range(day.shown[q]):
        a = day.ranking[q, slot]
        day.expected_clicks[a, q] += day.click_rate[a, q] * span
        # Ads that stop early sell under a milder penalty than those that run on.
        over = max(0.5 * (day.demand_then[a, q] + day.demand[a]) + min(day.excess[a], 0.0), 0.0)
        selling = span * day.opening_penalty[a] / (1.0 + day.decay * day.opening_penalty[a] * over)
        day.demand_then[a, q] = day.demand[a]
        for cell in range(FIRST_CELL[q], FIRST_CELL[q + 1]):
            day.expected_sales[a, cell] += day.cell_demand[a, cell] * selling
        if not day.click_by_click[a]:
            day.open_clicks[a, q] += day.click_rate[a, q] * span
            day.open_cost[a, q] += day.spend_rate[a, q] * span
            day.open_searches[a, q] += day.searches[q] * day.pace[q] * span


@inlined
def clicks_until(room: float, price: float) -> float:
    """How many clicks it takes to spend `room`. The margin keeps rounding from adding one too many."""
    return max(math.ceil(min(room / price, 1e15) - 1e-9), 1.0) if room > 0.0 else 0.0


@inlined
def charge(day: State, a: int, q: int, clicks: int, price: float) -> None:
    """Book clicks, which close the ad's open account."""
    if day.campaign_limit[a] < NEVER:
        # A rare run of luck can outpace the alarm that guards this limit.
        clicks = int(min(clicks, clicks_until(day.campaign_limit[a] - day.spent[a] - day.bid[a, q], price)))
    day.clicks[a, q] += clicks
    day.cost[a, q] += clicks * price
    day.spent[a] += clicks * price
    day.open_clicks[a, q] = day.open_cost[a, q] = day.open_searches[a, q] = 0.0


@inlined
def settle(day: State, a: int, q: int) -> None:
    """Draw the clicks that an ad has had since it was last charged."""
    expected = day.open_clicks[a, q]
    if expected <= 0.0:
        return
    if day.quota[a, q] > 0:
        # The last click of the quota is still to come, and the others fall evenly before it.
        trials = day.quota[a, q] - 1
        share = expected / (day.quota_clock[a, q] - day.quota_step[a, q])
    else:
        trials = math.ceil(day.open_searches[a, q] - 1e-9)
        share = expected / trials
    charge(day, a, q, binomial(day, trials, share), day.open_cost[a, q] / expected)
