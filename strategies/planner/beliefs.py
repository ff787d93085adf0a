"""All that the planner believes about its markets, kept up to date from the daily reports."""

from typing import Any

import numpy as np

from protocol import FOCUS_LEVEL, BidBundle, DailyReports, GameInfo, Rules, boost_odds
from protocol.queries import Floats
from strategies.planner.clicks import ClickEstimator
from strategies.planner.curves import LADDER, Curves, predict_curves
from strategies.planner.reserves import ReserveEstimator
from strategies.planner.rivals import RivalTracker
from strategies.planner.schedule import HORIZON
from strategies.planner.users import UserTracker
from strategies.planner.yields import YieldModel, Yields
from strategies.valuation import value_per_click

_FORESIGHT = 20  # days; later ones are taken to be like the last of these


class Beliefs:
    def __init__(self, game: GameInfo, opening_share: Any) -> None:
        """Until they show otherwise, rivals are taken to bid `opening_share` of the value of a click."""
        self._game = game
        self._exact_positions = Rules.of(game.year).position_sample == 0
        value = np.maximum(value_per_click(game), 0.01)
        #: By query: the top of the ladder of bids.
        self.highest = 0.9 * value
        self.users = UserTracker(game, _FORESIGHT)
        self.clicks = ClickEstimator(game)
        self.reserves = ReserveEstimator(game)
        self._yields = YieldModel(game)
        self._reserves = self.reserves.estimate(self.clicks.effect)
        plain_value = game.conversion[FOCUS_LEVEL] * game.sales_profit.mean()
        self.rivals = RivalTracker(game, opening_share * plain_value + np.exp(self._reserves[0][:, 0]) / 2)

    @property
    def ladder(self) -> Floats:
        """By game, rung and query: the bids that `predict` gives curves for."""
        return LADDER[:, None] * self.highest[:, None]

    def update(self, reports: DailyReports, bundle: BidBundle) -> None:
        """`bundle` was in force on the reported day."""
        for _ in range(reports.missed):
            self.users.advance()
            self.rivals.skip()
        self.users.advance()
        if reports.day < 2:
            return
        share = self._learn_auctions(reports, bundle)
        self._learn_users(reports, bundle, share)
        searches, buyers = self.users.audience(0)
        yields = self._yields.predict(self.clicks.effect, searches, buyers).of(bundle.ads)
        rate = yields.clicks / (searches.sum(axis=-1) + 1e-9)
        lifted = reports.promoted_impressions / np.maximum(reports.impressions, 1)
        self.clicks.observe(reports, rate + lifted * (self._promoted(rate) - rate))

    def predict(self, ahead: int) -> tuple[Curves, Yields]:
        """For today (1) or tomorrow (2)."""
        game, clicks = self._game, self.clicks
        rate = boost_odds(clicks.effect, 1 + game.target_effect * (FOCUS_LEVEL == 2))
        promotion = (game.promoted_slots > 0) * self._promoted(rate) / rate
        rivals = self.rivals.forecast(ahead)
        curves = predict_curves(game, self.highest, rivals, self._reserves, clicks.onward, promotion)
        return curves, self._yields.predict(clicks.effect, *self.users.audience(ahead))

    def outlook(self, importance: Floats) -> tuple[Floats, Floats, Floats]:
        """By day from tomorrow, against tomorrow: the searches, and the rivals' log level and activity."""
        searches = self.users.outlook()[:, 1:] + 1
        volume = (searches * (importance / searches[:, 0])[:, None]).sum(axis=-1)
        level, activity = (s[:, 1:] - s[:, 1:2] for s in self.rivals.pressure(importance, _FORESIGHT + 1))
        days = np.minimum(np.arange(HORIZON), _FORESIGHT - 1)
        return volume.take(days, axis=1), level.take(days, axis=1), activity.take(days, axis=1)

    def _promoted(self, rate: Floats) -> Floats:
        return boost_odds(rate, 1 + self._game.promotion_bonus)

    def _learn_auctions(self, reports: DailyReports, bundle: BidBundle) -> Floats:
        self.reserves.observe(reports, bundle.bids, np.fmax.reduce(reports.positions, axis=1, initial=0.0))
        mean, deviation = self._reserves = self.reserves.estimate(self.clicks.effect)
        price = np.log(reports.cost_per_click + 1e-6)
        # In a promoted slot the price may be the reserve's, which says nothing about a rival.
        price[(reports.promoted_impressions > 0) & (price < mean[:, 1] + 1.5 * deviation[:, 1])] = np.nan
        return self.rivals.observe(reports, bundle.bids, price, mean[:, 0].copy())

    def _learn_users(self, reports: DailyReports, bundle: BidBundle, share: Floats) -> None:
        total_room = bundle.campaign_limit - reports.cost.sum(axis=-1, keepdims=True)
        stopped = np.minimum(bundle.query_limits - reports.cost, total_room) <= bundle.bids + 1e-9
        # Sampled positions are too rough to tell when our ad stopped.
        share = np.where(stopped, np.where((share > 0.3) & self._exact_positions, share, 0.0), 1.0)
        # An ad that began below the page was shown only once a rival had stopped.
        late = (reports.positions[:, 1:] <= reports.positions[:, :1]).sum(axis=1) >= self._game.slots
        self.users.observe(reports, share * ~late, 0.2 * stopped)
