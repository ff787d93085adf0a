"""The planner as a strategy."""

import math

import numpy as np

from protocol import BidBundle, DailyReports
from protocol.queries import Floats, Ints
from strategies.base import Strategy
from strategies.parameters import param
from strategies.planner.beliefs import Beliefs
from strategies.planner.curves import LADDER, Curves
from strategies.planner.schedule import HORIZON, Outlook, Schedule
from strategies.planner.supply import OFF, buy, trace_supply
from strategies.sales_window import SalesWindow
from strategies.valuation import choose_ads, conversion_rate, revenue_per_sale


def _at(table: Floats, rungs: Ints) -> Floats:
    return np.take_along_axis(table, rungs[:, None], axis=1)[:, 0] * (rungs != OFF)


class Planner(Strategy):
    """Estimates the market, plans its sales over the coming days, and buys tomorrow's at the best margin."""

    batched = True

    opening_share: float = param(0.2, "", low=0.03, high=0.8)
    drift: float = param(0.003, "", low=0.0002, high=0.03)
    usual_penalty: float = param(0.6, "", low=0.2, high=1)
    later_price: float = param(1.0, "", low=0.6, high=1.6)
    later_volume: float = param(1.0, "", low=0.6, high=1.6)
    level_weight: float = param(0.8, "", low=0, high=2)
    activity_weight: float = param(0.3, "", low=0, high=2)
    cost_factor: float = param(1.0, "", low=0.5, high=2)
    today_factor: float = param(1.0, "", low=0.6, high=1.5)
    appetite: float = param(1.0, "", low=0.6, high=2)
    query_slack: float = param(4.0, "", low=0.8, high=8)
    margin_slack: float = param(0.0, "", low=0, high=5)
    campaign_slack: float = param(3.0, "", low=0.7, high=4)
    probe: float = param(0.0, "", low=0, high=0.6)

    def start(self) -> None:
        self.beliefs = Beliefs(self.game, self.opening_share, self.drift)
        self.window = SalesWindow(self.game)
        self.schedule = Schedule(self.game)
        self.best_sale = revenue_per_sale(self.game).max(axis=-1) + 1e-9
        self.ads = choose_ads(self.game, "sorting")
        idle = BidBundle(0.0).checked(len(self.ads))
        self.sent = {0: idle}
        self.rungs = np.full(self.ads.shape, OFF)
        self.rate = conversion_rate(self.game)

    def bid(self, reports: DailyReports) -> BidBundle:
        game, day = self.game, reports.day
        self.window.update(reports)
        self.sent = {k: self.sent[k] for k in sorted(self.sent)[-2:]}
        self.beliefs.update(
            reports, self.sent[max((k for k in self.sent if k < day), default=min(self.sent))]
        )
        today = self.sent[max(self.sent)]
        if day + 1 >= game.days:
            return today
        recent = [self.window.on(past) for past in range(day - game.window + 2, day)]
        recent = np.concatenate([*recent, self._sales_today(day, today)], axis=1)
        curves, by_ad = self.beliefs.predict(2)
        curves = Curves(curves.reach, curves.spend * self.cost_factor[..., None])
        yields = by_ad.of(self.ads)
        supply = trace_supply(curves, yields, self.usual_penalty[:, 0], self.best_sale)
        importance = np.maximum(yields.revenue - 0.55 * self.best_sale[:, None] * yields.demand, 0) + 1e-9
        importance /= importance.sum(axis=-1, keepdims=True)
        demand = self.schedule.plan(game.days - 1 - day, recent, supply, self._outlook(importance))
        penalty = np.minimum((self.schedule.sales[:, 0] + 1e-6) / (demand + 1e-6), 1)
        resting = demand <= 0
        penalty[resting] = 0.5
        wanted = demand * self.appetite[:, 0]
        first = buy(curves, yields, penalty, self.best_sale, wanted)
        reach, spend = _at(curves.reach, first.rungs), _at(curves.spend, first.rungs)
        gain = penalty[:, None, None] * by_ad.revenue - first.room_price[:, None, None] * by_ad.demand
        profit = gain * reach[..., None] - by_ad.clicks * spend[..., None]
        ads = profit.argmax(axis=-1)
        ads = np.where(first.rungs == OFF, self.ads, np.where(ads == 9, -1, ads))
        yields = by_ad.of(ads)
        final = buy(curves, yields, penalty, self.best_sale, wanted)
        rungs = final.rungs
        reach = _at(curves.reach, rungs)
        spend = _at(curves.spend, rungs) * yields.clicks / self.cost_factor
        probing = reach * yields.clicks * final.share < 1
        bids = self.beliefs.highest * np.where(probing, self.probe, LADDER[rungs])
        margin = (yields.revenue / (yields.demand + 1e-9) / self.best_sale[:, None]) ** 4
        slack = np.where(final.share < 0.7, 1.0, self.query_slack + self.margin_slack * margin)
        budget = np.where(probing, 0.0, spend * final.share)
        limits = bids * 1.01 + budget * slack
        total = (
            (budget.sum(axis=-1, keepdims=True) + 0.0) * self.campaign_slack
            + (bids * probing).sum(axis=-1, keepdims=True)
            + 2 * bids.max(axis=-1, keepdims=True)
        )
        self.rungs = np.where(probing, OFF, rungs)
        self.sent[day + 1] = bundle = BidBundle(bids, ads, limits, total)
        return bundle

    def _sales_today(self, day: int, bundle: BidBundle) -> Floats:
        curves, by_ad = self.beliefs.predict(1)
        yields = by_ad.of(bundle.ads)
        spend = _at(curves.spend, self.rungs) * yields.clicks
        share = (1 + (spend / np.maximum(bundle.query_limits - bundle.bids, 1e-9)) ** 3) ** (-1 / 3)
        overall = (
            1 + ((spend * share).sum(axis=-1, keepdims=True) / np.maximum(bundle.campaign_limit, 1e-9)) ** 5
        ) ** (-1 / 5)
        demand = (
            _at(curves.reach, self.rungs) * yields.demand * share * overall
            + (self.rungs == OFF) * (bundle.bids > 0) * self.rate * 0.7
        )
        demand = demand.sum(axis=-1, keepdims=True) * self.today_factor
        excess = self.window.carried_into(day) - self.game.capacity
        free = np.minimum(np.maximum(-excess, 0), demand)
        decay = max(-math.log(self.game.discount), 1e-12)
        self.expected = (
            free + np.log1p(decay * self.game.discount ** np.maximum(excess, 0) * (demand - free)) / decay
        )
        return self.expected

    def _outlook(self, importance: Floats) -> Outlook:
        searches = self.beliefs.users.outlook()[:, 1:] + 1
        volume = (searches * (importance / searches[:, 0])[:, None]).sum(axis=-1)
        level, activity = (
            series[:, 1:] - series[:, 1:2] for series in self.beliefs.rivals.pressure(importance, HORIZON + 1)
        )
        price = np.exp(self.level_weight * level + self.activity_weight * activity)
        volume[:, 1:] *= self.later_volume
        price[:, 1:] *= self.later_price
        return Outlook(volume, np.ascontiguousarray(price))
