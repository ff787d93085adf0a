"""The paper's Table II: how often advertisers hold each position, by specialty match."""

from collections.abc import Callable

import numpy as np

from protocol.queries import N_SEATS, Floats
from sim.batch import play_out
from sim.evolve.arena import Fixtures
from sim.market import Market
from strategies.fsm.encoding import POSITIONS, position_row
from strategies.valuation import Match, specialty_match


def count_positions(fixtures: Fixtures) -> Floats:
    """By `Match` and position: a count over every seat, query and trading day."""
    counts = np.zeros((len(Match), len(POSITIONS)))

    def watch(market: Market) -> Callable[[], None]:
        places = np.arange(N_SEATS * len(market.games))
        match = specialty_match(market.info(places))

        def count() -> None:
            if market.day >= 2:  # earlier reports cover no trading
                np.add.at(counts, (match, position_row(market.reports(places))), 1)

        return count

    play_out(fixtures.market, fixtures.specs, fixtures.seating, watch=watch)
    return counts
