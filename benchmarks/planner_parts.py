"""What each part of `planner` is worth, and what knowing the hidden state would add.

Every variant plays the same markets against the sparring field.
Usage: python benchmarks/planner_parts.py [GAMES [SEED]]
"""

import math
import sys
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import numpy as np

from protocol import EXACT_ADS, FOCUS_LEVEL, Rules
from protocol.queries import N_SEATS, Floats
from sim import SPARRING_FIELD, Market
from sim.batch import Batch
from strategies import Spec
from strategies.planner import bidder
from strategies.planner.clicks import SOLD_ABOVE
from strategies.planner.rivals import Thresholds

BATCH = 128
STEADY_LOAD = 1.55
Change = Callable[[Any, Market], object]


def steady_sales(planner: Any, market: Market) -> None:
    game, decay = planner.game, -math.log(planner.game.discount)
    sales = STEADY_LOAD * game.capacity[:, 0] / game.window

    def demand_to(level: Floats) -> Floats:
        over = level - game.capacity[:, 0]
        return np.minimum(over, 0) + np.expm1(decay * np.maximum(over, 0)) / decay

    def plan(days_left: int, recent: Floats, *_: object) -> Floats:
        planner.schedule.sales[:, 0] = sales
        return demand_to(recent.sum(axis=1) + sales) - demand_to(recent.sum(axis=1))

    planner.schedule.plan = plan


def no_estimate_of_today(planner: Any, market: Market) -> None:
    planner.sales_today = planner.window.on


def plain_ads(planner: Any, market: Market) -> None:
    planner.usual_ads = ads = np.broadcast_to(EXACT_ADS, planner.usual_ads.shape)
    patch.object(bidder, "best_ads", lambda *_: ads).start()


def blind_to_users(planner: Any, market: Market) -> None:
    planner.beliefs.users.observe = lambda *_: None


def blind_to_clicks(planner: Any, market: Market) -> None:
    planner.beliefs.clicks.observe = planner.beliefs.reserves.observe = lambda *_: None


def blind_to_rivals(planner: Any, market: Market) -> None:
    planner.beliefs.rivals.observe = lambda reports, bids, *_: np.zeros_like(bids)


def told_users(planner: Any, market: Market) -> None:
    users, tick = planner.beliefs.users, market.tick
    searching = market.users.copy()

    def remember_and_tick() -> None:
        searching[:] = market.users
        tick()

    def observe(*_: object) -> None:
        users._mean[:, :-1, 0] = searching[:, :, 1:5].reshape(len(searching), -1)

    patch.object(market, "tick", remember_and_tick).start()
    users.observe = observe


def told_clicks(planner: Any, market: Market) -> None:
    blind_to_clicks(planner, market)
    beliefs, hidden = planner.beliefs, market.hidden
    beliefs.clicks.effect = hidden.effect[:, 0].copy()
    beliefs.clicks.onward = hidden.continuation * (1 - SOLD_ABOVE[FOCUS_LEVEL])
    least = np.log(np.stack([hidden.regular_reserve, hidden.promoted_reserve], axis=1) / hidden.weight[:, :1])
    beliefs.reserves.estimate = lambda _: (least, np.full_like(least, 0.02))


def told_rivals(planner: Any, market: Market) -> None:
    beliefs, weight = planner.beliefs, market.hidden.weight
    predict, places = beliefs.predict, np.arange(weight.size // weight.shape[-1])

    def truth(ahead: int) -> Thresholds:
        bundle = (market.in_force if ahead == 1 else market.standing)(places)
        bids, limits = (table.reshape(weight.shape)[:, 1:] for table in (bundle.bids, bundle.query_limits))
        mean = np.log(bids * weight[:, 1:] / weight[:, :1] + 1e-9)
        return Thresholds(mean, np.full_like(mean, 0.002), np.where(limits > 2 * bids, 0.98, 0.02))

    def predict_from_truth(ahead: int) -> Any:
        with patch.object(beliefs.rivals, "forecast", truth):
            return predict(ahead)

    beliefs.predict = predict_from_truth


VARIANTS: dict[str, tuple[str, list[Change]]] = {
    "As shipped": ("planner", []),
    "Steady sales in place of a plan": ("planner:appetite=1", [steady_sales]),
    "Today's sales taken as the recent mean": ("planner", [no_estimate_of_today]),
    "Generic ads on F0 and F1": ("planner", [plain_ads]),
    "No tracking of users": ("planner", [blind_to_users]),
    "No estimates of click rates and reserves": ("planner", [blind_to_clicks]),
    "No tracking of rivals": ("planner", [blind_to_rivals]),
    "No forecast of rivals' cycles": ("planner:level_weight=0,activity_weight=0", []),
    "No probes": ("planner:probe=0", []),
    "Parameters not evolved": ("untuned", []),
    "Told the users": ("planner", [told_users]),
    "Told the click rates and reserves": ("planner", [told_clicks]),
    "Told the rivals' bids for today and tomorrow": ("planner", [told_rivals]),
    "Told all of that": ("planner", [told_users, told_clicks, told_rivals]),
    "value, for comparison": ("value", []),
}


Untuned = type("Untuned", (bidder.Planner,), {"genomes": None})


def profits(spec: str, changes: list[Change], games: int, seed: int) -> Floats:
    specs = [Spec.parse(Untuned if spec == "untuned" else spec), *map(Spec.parse, SPARRING_FIELD)]
    results = []
    for first in range(0, games, BATCH):
        market = Market(Rules(), seed, range(first, min(first + BATCH, games)))
        batch = Batch(market, specs, np.arange(N_SEATS))
        # Our seat answers last, so that the rivals' bids for tomorrow can be looked up.
        batch.players.append(batch.players.pop(0))
        ours: Any = batch.players[-1][1]
        for change in changes:
            change(ours.strategy, market)
        while not market.over:
            batch.step()
        patch.stopall()
        results.append(market.totals[:, 0, 0])
    return np.concatenate(results)


def main(games: int = 384, seed: int = 2027) -> None:
    print("| Variant | Profit | Against the first row (95%) |\n|---|---|---|")
    shipped = None
    for name, (spec, changes) in VARIANTS.items():
        earned = profits(spec, changes, games, seed)
        shipped = earned if shipped is None else shipped
        gain = earned - shipped
        change = f"{gain.mean():+,.0f} ± {1.96 * gain.std(ddof=1) / games**0.5:,.0f}" if gain.any() else ""
        print(f"| {name} | {earned.mean():,.0f} | {change} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
