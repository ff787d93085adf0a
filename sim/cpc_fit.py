"""Simulated games for fitting the price model of the `cpc` strategy."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from protocol import Rules, UserError
from protocol.queries import N_QUERIES, N_SEATS
from sim.batch import batch_size, play_out, split
from sim.market import Market
from sim.self_play import line_up
from sim.sparring import SPARRING_FIELD
from sim.workers import Workers
from strategies.cpc.game.fit import PaidPrices
from strategies.spec import Spec, SpecLike

MAX_GAMES = 20_000
#: The bidders behind the shipped models: stand-ins for the 2009 finalists, none of which uses those models.
FIELD = (*SPARRING_FIELD, "sparring:style=steady")


def simulated_prices(
    seats: Sequence[SpecLike], games: int, seed: int, rules: Rules, workers: int | None = None
) -> Iterator[PaidPrices]:
    """Yield what was paid in games 0, 1, 2, ... Empty seats get `dummy`."""
    specs = line_up(seats)
    if not 1 <= games <= MAX_GAMES:
        raise UserError(f"games is {games}; it must be from 1 to {MAX_GAMES:,}")
    with Workers(workers) as pool:
        for played in pool.map(
            partial(_play_batch, specs, rules, seed), split(range(games), batch_size(specs))
        ):
            yield from played


def _play_batch(specs: list[Spec], rules: Rules, seed: int, games: range) -> list[PaidPrices]:
    places = np.arange(N_SEATS * len(games))
    sums = np.zeros((2, len(places), N_QUERIES))

    def add_up(market: Market) -> Callable[[], object]:
        sums.fill(0)

        def add_day() -> None:
            reports = market.reports(places)
            sums[0] += reports.cost
            sums[1] += reports.clicks

        return add_day

    market = play_out(partial(Market, rules, seed, games), specs, np.arange(N_SEATS), watch=add_up).market
    info = market.info(places)
    return [
        PaidPrices.of([info.row(place) for place in seats], *sums[:, seats])
        for seats in places.reshape(-1, N_SEATS)
    ]
