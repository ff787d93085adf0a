"""Learned bidders: one encoding of reports and actions serves both training and play."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from protocol import Ad, BidBundle, DailyReports, GameInfo, UserError
from protocol.queries import N_QUERIES, N_SEATS, Floats
from strategies.base import Strategy
from strategies.sales_window import SalesWindow
from strategies.valuation import choose_ads, value_per_click

#: Every feature is clipped to this distance from 0, and every action to 1.
FEATURE_LIMIT = 10.0


class Encoding:
    """Turns a batch of games' reports into features, and actions into bundles. One instance lasts a game.

    To change either, subclass it, override `features` or `bundle`, and set the sizes to match.
    """

    #: Each is a run of 16 values, by query. GAME_FEATURES follow them.
    QUERY_FEATURES = ("value", "last_action", "rank", "impressions", "clicks", "price", "sales", "rivals")
    GAME_FEATURES = ("time", "capacity", "load", "pace")

    observation_size: ClassVar[int] = len(QUERY_FEATURES) * N_QUERIES + len(GAME_FEATURES)
    action_size: ClassVar[int] = N_QUERIES

    def __init__(self, game: GameInfo) -> None:
        self.game = game
        self.value = value_per_click(game)
        self.ads = choose_ads(game, "sorting")
        self.window = SalesWindow(game)
        self.last_action = np.full((len(game.capacity), self.action_size), -1.0)
        self._capacity = np.maximum(game.capacity, 1)
        self._per_day = game.window / self._capacity

    def features(self, reports: DailyReports) -> Floats:
        """Shape (games, observation_size), mostly between 0 and 2."""
        game, day = self.game, reports.day
        shown = reports.impressions
        rank = ((game.slots + 1) * shown - reports.position_sum) / np.maximum(game.slots * shown, 1)
        rivals = np.einsum("gsq->gq", (reports.ads[:, 1:] != Ad.NONE.value).view(np.int8))
        return np.concatenate(
            [
                self.value / 5,
                self.last_action[:, :N_QUERIES],
                rank,
                np.sqrt(shown) / 30,
                np.sqrt(reports.clicks) / 10,
                reports.cost / np.maximum(reports.clicks, 1),
                reports.conversions * self._per_day,
                rivals / (N_SEATS - 1),
                np.full_like(self._per_day, day / game.days),
                game.capacity / 500,
                self.window.carried_into(day + 1) / self._capacity,
                self.window.on(day - 1) * self._per_day,
            ],
            axis=1,
        )

    def bundle(self, actions: Floats) -> BidBundle:
        """From -1, which bids nothing, over 0, a quarter of a click's value, to 1, all of it."""
        return BidBundle(bids=((actions[:, :N_QUERIES] + 1) / 2) ** 2 * self.value, ads=self.ads)

    def observe(self, reports: DailyReports) -> NDArray[np.float32]:
        """Take in the day's reports, and return what the policy sees."""
        self.window.update(reports)
        features = np.asarray(self.features(reports), np.float32)
        if features.shape != (len(self.last_action), self.observation_size):
            raise UserError(f"features has shape {features.shape}, not (games, {self.observation_size})")
        return features.clip(-FEATURE_LIMIT, FEATURE_LIMIT)

    def decide(self, actions: Any) -> BidBundle:
        """Take in the policy's answer, and return the checked bundle for tomorrow."""
        actions = np.asarray(actions, float)
        if actions.shape != self.last_action.shape:
            raise UserError(f"expected actions of shape {self.last_action.shape}, not {actions.shape}")
        if np.isnan(actions).any():
            raise UserError("an action is NaN")
        self.last_action = actions.clip(-1, 1)
        return self.bundle(self.last_action).checked(len(actions))


class Policy(Strategy):
    """A strategy that sees and acts as in the RL environments. Subclasses write `act`."""

    batched = True
    encoding: ClassVar[type[Encoding]] = Encoding

    def __init__(self, game: GameInfo, rng: Any, **parameters: Any) -> None:
        self._encoding = self.encoding(game)
        super().__init__(game, rng, **parameters)

    def act(self, observations: NDArray[np.float32]) -> Any:
        """Actions of shape (games, action_size) for observations of shape (games, observation_size)."""
        raise NotImplementedError(f"{type(self).__name__} has no act method")

    def bid(self, reports: DailyReports) -> BidBundle:
        return self._encoding.decide(self.act(self._encoding.observe(reports)))
