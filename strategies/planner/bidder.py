"""The planner as a strategy."""

import math
from pathlib import Path

import numpy as np

from protocol import FOCUS_LEVEL, BidBundle, DailyReports, sales_from_demand
from protocol.queries import Floats
from strategies.base import Strategy
from strategies.parameters import Vector, param
from strategies.planner.beliefs import Beliefs
from strategies.planner.curves import Curves
from strategies.planner.orders import Order, best_ads, expected_demand, write_order
from strategies.planner.schedule import Outlook, Schedule
from strategies.planner.supply import OFF, at_rungs, buy, trace_supply
from strategies.planner.yields import Yields
from strategies.sales_window import SalesWindow
from strategies.valuation import choose_ads, revenue_per_sale


class Planner(Strategy):
    """Estimates the market, plans its sales to the game's end, and buys tomorrow's at the best margin."""

    batched = True
    genomes = Path(__file__).with_name("genomes")

    opening_share: float = param(0.12, "Rivals' assumed bids, over a click's value.", low=0.03, high=0.4)
    thrift: Vector = param(
        (1.0, 1.0, 1.0), "Weight of costs against revenue, by focus level.", low=0.5, high=1.5
    )
    usual_penalty: float = param(
        0.6, "The capacity penalty that later days' mix is chosen for.", low=0.3, high=1
    )
    later_price: float = param(1.0, "Factor on prices after tomorrow.", low=0.6, high=1.6)
    level_weight: float = param(0.8, "How far later prices follow rivals' cycles in bids.", low=0, high=2)
    activity_weight: float = param(0.3, "How far they follow rivals' cycles in limits.", low=0, high=2)
    today_factor: float = param(1.0, "Factor on today's unreported demand.", low=0.7, high=1.3)
    appetite: float = param(1.0, "Factor on the demand bought for tomorrow.", low=0.7, high=1.4)
    slack: float = param(2.5, "The campaign limit, over the expected spending.", low=0.8, high=4)
    probe: float = param(0.05, "A one-click bid on idle queries, over a click's value.", low=0, high=0.4)

    def start(self) -> None:
        self.beliefs = Beliefs(self.game, self.opening_share)
        self.window = SalesWindow(self.game)
        self.schedule = Schedule(self.game)
        self.best_sale = revenue_per_sale(self.game).max(axis=-1) + 1e-9
        self.usual_ads = choose_ads(self.game, "sorting")
        idle = Order(BidBundle(0.0).checked(len(self.usual_ads)), np.full(self.usual_ads.shape, OFF))
        self.yesterday = self.today = idle

    def bid(self, reports: DailyReports) -> BidBundle:
        self.window.update(reports)
        # After missed days, our last bundle has been standing since before the reported one.
        self.beliefs.update(reports, (self.today if reports.missed else self.yesterday).bundle)
        if reports.day + 1 < self.game.days:
            self.yesterday, self.today = self.today, self._order_for_tomorrow(reports.day)
        return self.today.bundle

    def sales_today(self, day: int) -> Floats:
        """Today's sales will count against tomorrow's, but are reported only then."""
        curves, by_ad = self.beliefs.predict(1)
        demand = self.today_factor * expected_demand(self.today, curves, by_ad.of(self.today.bundle.ads))
        excess = self.window.carried_into(day) - self.game.capacity
        return sales_from_demand(demand, excess, -math.log(self.game.discount))

    def _order_for_tomorrow(self, day: int) -> Order:
        true_curves, by_ad = self.beliefs.predict(2)
        curves = Curves(true_curves.reach, true_curves.spend * self.thrift[:, None, FOCUS_LEVEL])
        yields = by_ad.of(self.usual_ads)
        demand = self._plan(day, curves, yields)
        penalty = np.where(demand > 0, np.minimum(self.schedule.sales[:, 0] / (demand + 1e-9), 1), 0.5)
        wanted = demand * np.ravel(self.appetite)
        draft = buy(curves, yields, penalty, self.best_sale, wanted)
        ads = best_ads(curves, by_ad, draft, penalty, self.usual_ads)
        yields = by_ad.of(ads)
        purchase = buy(curves, yields, penalty, self.best_sale, wanted)
        clicks, spend = (at_rungs(table, purchase.rungs) * yields.clicks for table in true_curves)
        return write_order(purchase, clicks, spend, ads, self.beliefs.highest, self.probe, self.slack)

    def _plan(self, day: int, curves: Curves, yields: Yields) -> Floats:
        recent = [self.window.on(past) for past in range(day - self.game.window + 2, day)]
        supply = trace_supply(curves, yields, np.ravel(self.usual_penalty), self.best_sale)
        # Room in the window usually costs over half of the best sale, so that is what a query must clear.
        importance = np.maximum(yields.revenue - 0.55 * self.best_sale[:, None] * yields.demand, 1e-9)
        volume, level, activity = self.beliefs.outlook(importance / importance.sum(axis=-1, keepdims=True))
        price = np.exp(self.level_weight * level + self.activity_weight * activity)
        price[:, 1:] *= self.later_price
        sold = np.concatenate([*recent, self.sales_today(day)], axis=1)
        return self.schedule.plan(self.game.days - 1 - day, sold, supply, Outlook(volume, price))
