"""Playing some games of a tournament or a comparison. This is what workers run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from protocol import Rules
from protocol.queries import N_SEATS, Ints
from sim.batch import play_out
from sim.market import Market
from sim.tournament.outcome import Outcome, Tally
from sim.tournament.schedule import Deal, deal
from strategies.spec import Spec


@dataclass(frozen=True, eq=False)
class Contest:
    """With a `field` of seven, every entrant plays every game in turn, in the one seat left free."""

    entrants: Sequence[Spec]
    field: Sequence[Spec]
    names: Sequence[str]  # of the entrants, then of the field
    rules: Rules
    seed: int

    @property
    def round(self) -> int:
        return N_SEATS if self.field else len(self.entrants)

    def __call__(self, games: range) -> Outcome:
        dealt = deal(self.round, self.rules, self.seed, games)
        if not self.field:
            return self._play(games, dealt, dealt.entrant)
        count = len(self.entrants)
        turns = [
            self._play(games, dealt, np.where(dealt.entrant == 0, entrant, count + dealt.entrant - 1))
            for entrant in range(count)
        ]
        order = np.arange(count * len(games)).reshape(count, -1).T.ravel()
        return Outcome(
            len(games),
            {name: np.concatenate([turn.seats[name] for turn in turns])[order] for name in turns[0].seats},
            np.sum([turn.queries for turn in turns], axis=0),
            sorted(forfeit for turn in turns for forfeit in turn.forfeits),
        )

    def _play(self, games: range, dealt: Deal, seating: Ints) -> Outcome:
        tallies: list[Tally] = []

        def watch(market: Market) -> Tally:
            tallies.append(Tally(market))
            return tallies[-1]

        open_market = partial(Market, self.rules, self.seed, games, *dealt[1:])
        forfeits = play_out(open_market, [*self.entrants, *self.field], seating, True, watch).forfeits
        return tallies[-1].outcome(seating, self.names, len(self.entrants), forfeits)
