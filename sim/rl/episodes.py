"""What all environments share: a run of games in which learners hold the first seats."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protocol import TOTALS, Rules, UserError
from protocol.queries import N_SEATS, Floats
from sim.batch import OUTSIDE, Batch
from sim.market import Market
from sim.seeds import fresh_seed
from sim.self_play import line_up
from strategies.policy import Encoding
from strategies.spec import SpecLike

MAX_GAMES = 16_384
Observations = NDArray[np.float32]


class Episodes:
    """Steps `games` games together. Arrays have a row per learner, game by game.

    A seed starts at game 0, and each further `reset` takes the next numbers: the games are those of `sim`.
    """

    def __init__(
        self,
        games: int,
        learners: int,
        rivals: Sequence[SpecLike],
        rules: Rules | int,
        encoding: type[Encoding],
    ) -> None:
        if not 1 <= games <= MAX_GAMES:
            raise UserError(f"num_envs is {games}; it must be from 1 to {MAX_GAMES:,}")
        rivals = [rivals] if isinstance(rivals, str) else list(rivals)
        if not 1 <= learners <= N_SEATS - len(rivals):
            raise UserError(f"a game has {N_SEATS} seats, not {learners} learning and {len(rivals)} rivals")
        self.rules = rules if isinstance(rules, Rules) else Rules.of(rules)
        self.seed = fresh_seed()
        self._rivals = line_up(rivals)[: N_SEATS - learners]
        self._seating = [OUTSIDE] * learners + list(range(N_SEATS - learners))
        self._places = (N_SEATS * np.arange(games)[:, None] + np.arange(learners)).ravel()
        self._games, self._next_game = games, 0
        self._encoding_type = encoding
        self._batch: Batch | None = None

    @property
    def over(self) -> bool:
        return self._batch is not None and self._batch.market.over

    def reset(self, seed: int | None = None) -> Observations:
        if seed is not None:
            self.seed, self._next_game = int(seed), 0
        market = Market(self.rules, self.seed, range(self._next_game, self._next_game + self._games))
        self._next_game += self._games
        self._encoding = self._encoding_type(market.info(self._places))
        self._balance = np.zeros(len(self._places))
        self._batch = Batch(market, self._rivals, self._seating)
        return self._next_day(self._batch)[0]

    def step(self, actions: Any) -> tuple[Observations, Floats]:
        """Send tomorrow's bundles, and return the next observations and today's profits."""
        if self._batch is None or self.over:
            raise UserError("no game is running; call reset() first")
        self._batch.market.apply(self._places, self._encoding.decide(actions))
        return self._next_day(self._batch)

    def totals(self) -> dict[str, Floats]:
        """The learners' TOTALS once the games are over, and nothing before."""
        if self._batch is None or not self.over:
            return {}
        table = self._batch.market.totals[np.divmod(self._places, N_SEATS)]
        return dict(zip(TOTALS, table.T, strict=True))

    def _next_day(self, batch: Batch) -> tuple[Observations, Floats]:
        self._batch = None  # a game that a rival broke cannot go on
        batch.step()
        for failure in batch.forfeits:
            rival = self._rivals[self._seating[failure.seat]]
            raise UserError(
                f"the rival {rival.text} failed on day {failure.day} of game {failure.game} "
                f"with seed {self.seed}: {failure.cause}"
            )
        self._batch = batch
        reports = batch.market.reports(self._places)
        before, self._balance = self._balance, reports.balance[:, 0].copy()
        return self._encoding.observe(reports), self._balance - before
