"""All that the planner believes about its markets, kept up to date from the daily reports."""

from typing import Any

import numpy as np

from protocol import BidBundle, DailyReports, GameInfo, boost_odds
from protocol.queries import Floats
from strategies.planner.clicks import ClickEstimator
from strategies.planner.curves import Curves, predict_curves
from strategies.planner.reserves import ReserveEstimator
from strategies.planner.rivals import RivalTracker
from strategies.planner.schedule import HORIZON
from strategies.planner.users import UserTracker
from strategies.planner.yields import YieldModel, Yields
from strategies.valuation import value_per_click


class Beliefs:
    def __init__(self, game: GameInfo, opening_share: Any, drift: Any) -> None:
        """Until they show otherwise, rivals are taken to bid `opening_share` of the value of a click."""
        self._game = game
        value = np.maximum(value_per_click(game), 0.01)
        #: By query: the top of the ladder of bids.
        self.highest = 0.9 * value
        self.users = UserTracker(game, HORIZON)
        self.clicks = ClickEstimator(game)
        self.reserves = ReserveEstimator(game)
        typical = np.sqrt(value * game.conversion[1] * game.sales_profit.mean() + 1e-6)
        self.rivals = RivalTracker(game, opening_share * typical, drift)
        self._yields = YieldModel(game)
        self._reserves = self.reserves.estimate(self.clicks.effect)

    def update(self, reports: DailyReports, bundle: BidBundle) -> None:
        """`bundle` was in force on the reported day."""
        for _ in range(reports.missed):
            self.users.advance()
            self.rivals.skip()
        self.users.advance()
        if reports.day < 2:
            return
        last = np.fmax.reduce(reports.positions, axis=1, initial=0.0)
        self.reserves.observe(reports, bundle.bids, last)
        self._reserves = self.reserves.estimate(self.clicks.effect)
        regular, promoted = self._reserves[0].swapaxes(0, 1)
        price = np.log(reports.cost_per_click + 1e-6)
        # In a promoted slot the price may be the reserve's, which says nothing about a rival.
        price[(reports.promoted_impressions > 0) & (price < promoted + 1.5 * self._reserves[1][:, 1])] = (
            np.nan
        )
        share = self.rivals.observe(reports, bundle.bids, price, regular.copy())
        room = np.minimum(
            bundle.query_limits - reports.cost,
            bundle.campaign_limit - reports.cost.sum(axis=-1, keepdims=True),
        )
        stopped = room <= bundle.bids + 1e-9
        if self._game.year == 2009:
            share = np.where(stopped, np.where(share > 0.3, share, 0.0), 1.0)
        else:
            share = 1.0 * ~stopped
        self.users.observe(reports, share, 0.2 * stopped)
        searches, buyers = self.users.audience(0)
        yields = self._yields.predict(self.clicks.effect, searches, buyers).of(bundle.ads)
        rate = yields.clicks / (searches.sum(axis=-1) + 1e-9)
        lifted = reports.promoted_impressions / np.maximum(reports.impressions, 1)
        self.clicks.observe(
            reports, rate + lifted * (boost_odds(rate, 1 + self._game.promotion_bonus) - rate)
        )

    def predict(self, ahead: int) -> tuple[Curves, Yields]:
        """For today (1) or tomorrow (2)."""
        game, effect = self._game, self.clicks.effect
        promotion = (game.promoted_slots > 0) * self._promotion(effect)
        curves = predict_curves(
            game, self.highest, self.rivals.forecast(ahead), self._reserves, self.clicks.onward, promotion
        )
        return curves, self._yields.predict(effect, *self.users.audience(ahead))

    def _promotion(self, effect: Floats) -> Floats:
        from protocol import FOCUS_LEVEL

        rate = boost_odds(effect, 1 + self._game.target_effect * (FOCUS_LEVEL == 2))
        return boost_odds(rate, 1 + self._game.promotion_bonus) / rate
