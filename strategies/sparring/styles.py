"""Four ways to play, set so that together they trade like the 2009 finalists.

Tuples by kind of query run over the manufacturer (none, ours, another) and, within each, the component.
"""

from dataclasses import dataclass

_ALL = (1.0,) * 9
_F2_ONLY = (0, 0, 0, 0, 1, 1, 0, 1, 1)


@dataclass(frozen=True)
class Style:
    bids: tuple[float, ...]  # typical bids by kind of query; 0 stays out
    targeted: tuple[float, ...]  # by kind of query: the chance of a targeted ad
    load: float  # sales aimed at, over a capacity of 400
    steering: float  # lasting change in log bids for each 100 daily sales off that aim
    reaction: tuple[float, ...] = ()  # passing change, for the sales of 2, 3, 4, ... days before
    opening: tuple[float, ...] = ()  # factors on the first days' bids
    opening_limit: float = float("inf")  # campaign limit on those days
    spread: float = 0.0  # deviation of a query's log bid, fixed for the game
    noise: float = 0.0  # and of its daily noise
    persistence: float = 0.0  # that noise's correlation from day to day
    pulse: tuple[float, ...] = (
        1.0,
    )  # a cycle of days: how likely a query is to be bought and not just probed
    appetite: tuple[float, ...] = _ALL  # scales that chance, by kind of query
    click_limit: float = float("inf")  # a bought query's limit, in bids


STYLES = {
    # High, calm bids on the queries that can bring its own manufacturer's sales.
    "steady": Style(
        bids=(0, 0.48, 0.24, 0.51, 0.91, 0.63, 0, 0, 0),
        targeted=(0, 1, 0, 1, 1, 1, 0, 1, 1),
        load=1.55,
        steering=0.07,
        reaction=(0.05, 0.05, 0.05, 0.05),
        opening=(2.4, 1.9, 3.5, 2.6, 1.7, 1.45, 1.2, 1.3, 1.3, 1.3),
        opening_limit=900,
        spread=0.3,
        noise=0.1,
        persistence=0.9,
    ),
    # Low bids everywhere, each query drifting on its own.
    "thrifty": Style(
        bids=(0.09, 0.29, 0.22, 0.30, 0.52, 0.36, 0.22, 0.35, 0.25),
        targeted=_F2_ONLY,
        load=1.48,
        steering=0.06,
        reaction=(0.04, 0.06, 0.05, 0.04),
        opening=(1.15, 1.15, 1.25, 1.35, 1.4, 1.35, 1.3, 1.2, 1.15, 1.15, 1.2, 1.2, 1.15),
        spread=0.1,
        noise=0.19,
        persistence=0.9,
    ),
    # Bids follow its last known capacity penalty, so they swing with a period of five or six days.
    "swinging": Style(
        bids=(0.09, 0.335, 0.23, 0.345, 0.63, 0.455, 0.23, 0.42, 0.31),
        targeted=(0, 1, 1, 1, 1, 1, 1, 1, 1),
        load=1.65,
        steering=0.0,
        reaction=(0.165, 0.25, 0.175),
        noise=0.03,
    ),
    # Buys in pulses under tight limits, and probes with erratic bids in between.
    "pulsing": Style(
        bids=(0.14, 0.33, 0.29, 0.41, 0.61, 0.53, 0.22, 0.31, 0.29),
        targeted=(0.8, 0.6, 0.4, 0.8, 0.9, 0.9, 0.15, 0.2, 0.15),
        load=1.45,
        steering=0.01,
        opening=(1.8, 2.0, 1.9, 1.2),
        spread=0.15,
        noise=0.3,
        persistence=0.1,
        pulse=(1.0, 1.0, 0.25, 0.05, 0.6),
        appetite=(1.0, 0.65, 0.4, 1.3, 1.6, 1.4, 0.1, 0.18, 0.12),
        click_limit=700,
    ),
}
