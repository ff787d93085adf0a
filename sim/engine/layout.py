"""The engine's records. Their fixed shapes let compiled code address every field directly.

By convention `rules` is a RULES record, `game` a GAME record and `day` a DAY record; `a` is a seat, `q` a
query and `cell` a pair of a query and a product that is sought with it. Time runs from 0 to 1 in a day.
"""

from typing import Any

import numpy as np

from protocol.queries import N_PRODUCTS, N_QUERIES, N_SEATS, SEARCHERS

State = Any  # one of the records below
NON_SEARCHING, BROWSING, FOCUSED, TRANSACTED, N_STATES = 0, 1, 2, 5, 6  # FOCUSED + level is a user's state
MAX_WINDOW = 60
NEVER = np.inf

CELL_QUERY, CELL_PRODUCT = (np.ascontiguousarray(index) for index in np.nonzero(SEARCHERS))
N_CELLS = len(CELL_QUERY)
# Unsigned, like `ranking` and `shown` below, because such an index needs no wrap-around test.
FIRST_CELL = np.searchsorted(CELL_QUERY, np.arange(N_QUERIES + 1)).astype(np.uint8)
#: Per product: its cells under the F0, manufacturer, component and F2 query.
PRODUCT_CELLS = np.array([np.flatnonzero(product == CELL_PRODUCT) for product in range(N_PRODUCTS)])

_BY_AD = (N_SEATS, N_QUERIES)


def _record(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


RULES = _record(
    moves=("f8", (2, N_STATES, N_STATES)),  # each move's share of the users that earlier ones left
    burst="f8",
    successive_burst="f8",
    burst_memory="i8",
    browsers_buy="?",
    position_sample="i8",
    slots="i8",
    window="i8",
    discount="f8",
    decay="f8",  # -log(discount)
    manufacturer_bonus="f8",
    component_bonus="f8",
    target_effect="f8",
    promotion_bonus="f8",
    conversion=("f8", 3),
    sales_profit=("f8", N_PRODUCTS),
)

GAME = _record(
    key="u8",  # all of the game's daily draws stem from it
    squashing="f8",
    promoted_slots="i8",
    effect=("f8", _BY_AD),
    weight=("f8", _BY_AD),
    continuation=("f8", N_QUERIES),
    regular_reserve=("f8", N_QUERIES),
    promoted_reserve=("f8", N_QUERIES),
    capacity=("i8", N_SEATS),
    manufacturer=("i8", N_SEATS),
    component=("i8", N_SEATS),
    users=("i8", (N_PRODUCTS, N_STATES)),
    burst_days_left=("i8", N_PRODUCTS),
    recent_sales=("i8", (MAX_WINDOW, N_SEATS)),  # a ring over the window's days
    totals=("f8", (N_SEATS, 6)),
)

#: What starts each day at zero.
_TALLIES = {
    "impressions": ("i8", _BY_AD),
    "promoted_impressions": ("i8", _BY_AD),
    "position_sum": ("f8", _BY_AD),
    "clicks": ("i8", _BY_AD),
    "cost": ("f8", _BY_AD),
    "conversions": ("i8", _BY_AD),
    "revenue": ("f8", _BY_AD),
    "spent": ("f8", N_SEATS),
    "bought": ("i8", N_CELLS),
    # The auctions as they stand.
    "shown": ("u1", N_QUERIES),
    "promoted": ("i8", N_QUERIES),
    "running": ("i1", _BY_AD),  # still in the ranking
    "pages": ("i8", N_QUERIES),
    "served": ("i8", N_QUERIES),  # searches whose impressions are counted
    # Flows, per unit of time.
    "click_rate": ("f8", _BY_AD),
    "spend_rate": ("f8", _BY_AD),
    "demand_rate": ("f8", _BY_AD),
    "demand_flow": ("f8", N_SEATS),
    "click_flow": ("f8", N_SEATS),
    "spend_flow": ("f8", N_SEATS),
    "accrued_to": ("f8", N_QUERIES),
    "progress": ("f8", N_QUERIES),  # the share of the query's searches made by then
    # What the flows add up to.
    "expected_clicks": ("f8", _BY_AD),
    "expected_sales": ("f8", (N_SEATS, N_CELLS)),
    "demand": ("f8", N_SEATS),  # sales that there would be without a capacity penalty
    # Expected clicks that have not been drawn yet.
    "open_clicks": ("f8", _BY_AD),
    "open_cost": ("f8", _BY_AD),
    "open_searches": ("f8", _BY_AD),
    "quota": ("i8", _BY_AD),  # clicks left before the query limit, or 0 if it is out of reach
    "click_by_click": ("i1", N_SEATS),
}

DAY = _record(
    **_TALLIES,
    stream="u8",
    decay="f8",  # as in RULES
    bid=("f8", _BY_AD),
    ad=("i8", _BY_AD),
    query_limit=("f8", _BY_AD),
    campaign_limit=("f8", N_SEATS),
    searches=("i8", N_QUERIES),
    browsers=("i8", N_CELLS),
    focused=("i8", N_CELLS),
    buyers=("f8", N_CELLS),  # those who could buy and are still reading, in the cascade
    phase=("f8", N_QUERIES),  # where in its share of the day the first search falls
    pace=("f8", N_QUERIES),  # its progress per unit of time
    candidates=("i8", N_QUERIES),
    ranking=("u1", (N_QUERIES, N_SEATS)),
    score=("f8", (N_QUERIES, N_SEATS)),
    price=("f8", _BY_AD),  # negative while not shown
    hit=("f8", _BY_AD),  # click probability of a user whose product the ad names
    miss=("f8", _BY_AD),  # and of any other
    cell_demand=("f8", (N_SEATS, N_CELLS)),  # per unit of time
    demand_then=("f8", _BY_AD),  # the advertiser's demand when the query was last accrued
    excess=("f8", N_SEATS),  # window sales over capacity when the day opened
    opening_penalty=("f8", N_SEATS),
    penalty=("f8", N_SEATS),  # its mean over the present stretch
    sold=("f8", N_SEATS),
    conversion=("f8", (N_SEATS, 3, 3)),  # before the penalty, by focus level and the user's component
    quota_clock=("f8", _BY_AD),  # the expected clicks after which the quota is used up
    quota_step=("f8", _BY_AD),  # the click probability that the clock allows for
    quota_variance=("f8", _BY_AD),
    due=("f8", N_QUERIES),  # when the query's next quota runs out
    top_bid=("f8", N_SEATS),  # among the ads that ran when the alarm was set
    alarm_rate=("f8", N_SEATS),
    due_seat=("i8", N_QUERIES),
    alarm=("f8", N_SEATS),  # expected spending, or clicks, until the campaign limit is next looked at
    page_searches=("i8", (N_QUERIES, N_SEATS + 1)),
    page_length=("i8", (N_QUERIES, N_SEATS + 1)),
    page_seats=("i1", (N_QUERIES, N_SEATS + 1, N_SEATS)),
    position=("f8", _BY_AD),
    sampled=("i8", N_SEATS),
    weights=("f8", N_QUERIES),
    moved=("i8", N_STATES),
)
TALLY_BYTES = _record(**_TALLIES).itemsize
