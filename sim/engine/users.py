"""The user population: counts by product and state, which search and move in groups."""

from protocol.queries import FOCUS_LEVEL, N_PRODUCTS, N_QUERIES
from sim.engine.draws import BURSTS, MOVES, SEARCHES, binomial, open_stream, uniform
from sim.engine.layout import (
    BROWSING,
    CELL_PRODUCT,
    CELL_QUERY,
    FOCUSED,
    N_CELLS,
    N_STATES,
    PRODUCT_CELLS,
    TRANSACTED,
    State,
)
from strategies.compiled import kernel

#: A browser's four queries, each as a share of those that the earlier ones left: 1/3, 1/6, 1/6 and 1/3.
_BROWSER_SHARES = (1 / 3, 1 / 4, 1 / 3, 1.0)


@kernel
def choose_queries(day: State, game: State, date: int) -> None:
    open_stream(day, game, date, SEARCHES)
    for product in range(N_PRODUCTS):
        left = game.users[product, BROWSING]
        for kind in range(4):
            taken = binomial(day, left, _BROWSER_SHARES[kind])
            day.browsers[PRODUCT_CELLS[product, kind]] = taken
            left -= taken
        by_manufacturer = binomial(day, game.users[product, FOCUSED + 1], 0.5)
        day.focused[PRODUCT_CELLS[product, 0]] = game.users[product, FOCUSED]
        day.focused[PRODUCT_CELLS[product, 1]] = by_manufacturer
        day.focused[PRODUCT_CELLS[product, 2]] = game.users[product, FOCUSED + 1] - by_manufacturer
        day.focused[PRODUCT_CELLS[product, 3]] = game.users[product, FOCUSED + 2]
    for q in range(N_QUERIES):
        day.searches[q] = 0
        day.phase[q] = uniform(day)
        day.pace[q] = 1.0
    for cell in range(N_CELLS):
        day.searches[CELL_QUERY[cell]] += day.browsers[cell] + day.focused[cell]


@kernel
def scatter_searches(day: State, now: float, end: float) -> None:
    """Searches come in random order, so a query can run ahead of the clock. Draw its pace until `end`."""
    for q in range(N_QUERIES):
        ahead = max(1.0 - day.progress[q], 0.0)
        left = int(ahead * day.searches[q]) + 1
        day.pace[q] = ahead * binomial(day, left, (end - now) / (1.0 - now)) / (left * (end - now))


@kernel
def remove_buyers(day: State, game: State, rules: State) -> None:
    """Take the day's buyers out of their states, and leave the number taken in `day.bought`."""
    for cell in range(N_CELLS):
        browsers = day.browsers[cell] if rules.browsers_buy else 0
        able = browsers + day.focused[cell]
        bought = day.bought[cell] = min(day.bought[cell], able)
        browsing = int(bought * browsers / max(able, 1) + uniform(day))
        game.users[CELL_PRODUCT[cell], BROWSING] -= browsing
        game.users[CELL_PRODUCT[cell], FOCUSED + FOCUS_LEVEL[CELL_QUERY[cell]]] -= bought - browsing


@kernel
def move_users(day: State, game: State, rules: State, date: int) -> None:
    """Draw the day's bursts and move everyone who did not buy."""
    open_stream(day, game, date, BURSTS)
    bursts = 0
    for product in range(N_PRODUCTS):
        recent = game.burst_days_left[product] > 0
        game.burst_days_left[product] -= 1
        if uniform(day) < (rules.successive_burst if recent else rules.burst):
            bursts |= 1 << product
            game.burst_days_left[product] = rules.burst_memory
    open_stream(day, game, date, MOVES)
    for product in range(N_PRODUCTS):
        burst = (bursts >> product) & 1
        for target in range(N_STATES):
            day.moved[target] = 0
        for source in range(N_STATES):
            left = game.users[product, source]
            for target in range(N_STATES):
                share = rules.moves[burst, source, target]
                if share > 0.0:
                    taken = left if share == 1.0 else binomial(day, left, share)
                    day.moved[target] += taken
                    left -= taken
        for kind in range(4):
            day.moved[TRANSACTED] += day.bought[PRODUCT_CELLS[product, kind]]
        for target in range(N_STATES):
            game.users[product, target] = day.moved[target]
