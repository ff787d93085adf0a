"""Sales under the capacity penalty, which deepens sale by sale within the day."""

import math

from protocol.formulas import boost_odds, sales_from_demand
from protocol.queries import N_QUERIES, N_SEATS
from sim.engine.draws import binomial
from sim.engine.layout import CELL_PRODUCT, FIRST_CELL, State
from strategies.compiled import kernel

#: A stretch of the day ends before any advertiser's penalty can deepen by this much, in logarithms.
_MAX_DRIFT = 0.6
_SHORTEST_STRETCH, _OPENING_STRETCH = 0.01, 0.08
_CELL_MANUFACTURER = CELL_PRODUCT // 3


@kernel
def set_penalty(day: State, game: State, rules: State, a: int, penalty: float) -> None:
    day.penalty[a] = penalty = max(penalty, 1e-100)
    for level in range(3):
        rate = rules.conversion[level]
        for component in range(3):
            day.conversion[a, level, component] = rate
        day.conversion[a, level, game.component[a]] = (
            boost_odds(rate * penalty, 1.0 + rules.component_bonus) / penalty
        )


@kernel
def open_stretch(day: State, game: State, rules: State, now: float, campaigns: bool) -> float:
    """Choose how long the cascade may hold the penalties still, and set each to its mean until then."""
    span = 1.0 - now
    if now == 0.0 or campaigns:
        # Tight limits end most ads early, when the penalties are still well above a long stretch's mean.
        # Against a campaign limit, a quota's timing also needs the searches scattered often enough.
        short = max(_OPENING_STRETCH, 0.7 * now)
        for q in range(N_QUERIES):
            span = min(span, short) if day.due[q] < now + short else span
    for a in range(N_SEATS):
        day.sold[a] = sales_from_demand(day.demand[a], day.excess[a], rules.decay)
        room = max(-day.excess[a] - day.sold[a], 0.0) + _MAX_DRIFT / rules.decay
        span = min(span, max(room / (abs(day.demand_flow[a]) * day.penalty[a]), _SHORTEST_STRETCH))
    stretches = math.ceil((1.0 - now) / span - 1e-9)
    span = (1.0 - now) / stretches
    for a in range(N_SEATS):
        demand = day.demand_flow[a] * span + 1e-6
        sales = sales_from_demand(demand, day.excess[a] + day.sold[a], rules.decay)
        set_penalty(day, game, rules, a, sales / demand)
    return 1.0 if stretches == 1 else now + span


@kernel
def draw_sales(day: State, game: State, rules: State, a: int) -> None:
    """Turn the advertiser's clicks into sales and revenue."""
    expected = weighted = 0.0
    for q in range(N_QUERIES):
        sales = 0.0
        for cell in range(FIRST_CELL[q], FIRST_CELL[q + 1]):
            sales += day.expected_sales[a, cell]
        day.weights[q] = sales
        expected += sales
        weighted += sales * day.clicks[a, q] / max(day.expected_clicks[a, q], 1e-100)
    if weighted <= 0.0:
        return
    # The day's total depends on the demand of the clicks as drawn, and not on when they came.
    total = sales_from_demand(day.demand[a] * weighted / expected, day.excess[a], rules.decay)
    # A lucky sale past capacity makes later ones less likely. This gives the total its narrower spread.
    feedback = rules.decay * min(max((total + day.excess[a]) / total, 0.0), 1.0)
    luck = 0.0
    for q in range(N_QUERIES):
        clicks, left = day.clicks[a, q], day.weights[q]
        if clicks == 0 or left <= 0.0:
            continue
        rate = left * total / (weighted * day.expected_clicks[a, q])
        unsorted = binomial(day, clicks, rate * (1.0 - luck * feedback / (1.0 + feedback * rate * clicks)))
        day.conversions[a, q] = unsorted
        luck += unsorted - rate * clicks
        last = FIRST_CELL[q + 1] - 1
        for cell in range(FIRST_CELL[q], last + 1):
            if unsorted == 0:
                break
            sold = unsorted if cell == last else binomial(day, unsorted, day.expected_sales[a, cell] / left)
            left -= day.expected_sales[a, cell]
            unsorted -= sold
            day.bought[cell] += sold
            bonus = rules.manufacturer_bonus * (_CELL_MANUFACTURER[cell] == game.manufacturer[a])
            day.revenue[a, q] += sold * (rules.sales_profit[CELL_PRODUCT[cell]] * (1.0 + bonus))
