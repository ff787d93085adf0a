"""The engine against the rules taken literally: one auction for each search.

The official measurements cover mild limits only. Here the two meet on the same searches, under the tight and
uneven limits, promoted slots and steep penalties where the engine's shortcuts are most likely to show.
"""

import numba
import numpy as np
import pytest

from protocol import FOCUS_LEVEL, SEARCHERS, BidBundle, Rules
from sim import Market

FIGURES = ("impressions", "promoted_impressions", "clicks", "cost", "position_sum", "conversions", "revenue")
GAMES = 700
USERS = np.array([7000, 150, 450, 350, 450, 0])
TYPED = np.array([np.flatnonzero(SEARCHERS[:, product]) for product in range(9)])


@numba.njit
def odds(p, factor):
    return p * factor / (p * factor + 1 - p)


@numba.njit
def search_by_search(rng, game, bids, ads, limits, total, carried, discount, rates, bonuses, browsers_buy):
    out = np.zeros((7, 8, 16))
    spent, sold, score = np.zeros(8), carried.copy(), np.zeros(8)
    users = np.array([9 * state + p for state in range(1, 5) for p in range(9) for _ in range(USERS[state])])
    rng.shuffle(users)
    for user in users:
        state, product = divmod(user, 9)
        level = int(3 * rng.random()) if state == 1 else state - 2
        q = TYPED[product, 1 + (rng.random() < 0.5) if level == 1 else 3 * level // 2]
        for a in range(8):
            stopped = bids[a, q] >= min(limits[a, q] - out[3, a, q], total[a, 0] - spent[a])
            score[a] = 0.0 if stopped else bids[a, q] * game.weight[a, q]
        reading = True
        for slot in range(5):
            a = score.argmax()
            own, score[a] = score[a], 0.0
            if own < game.regular_reserve[q]:
                break
            promoted = slot < game.promoted_slots and own >= game.promoted_reserve[q]
            out[0, a, q] += 1
            out[1, a, q] += promoted
            out[4, a, q] += slot + 1
            targeting = 1.0 if ads[a, q] < 0 else 1.5 if ads[a, q] == product else 1 / 1.5
            if reading and rng.random() < odds(game.effect[a, q], targeting * (1.5 if promoted else 1.0)):
                reserve = game.promoted_reserve[q] if promoted else game.regular_reserve[q]
                price = max(score.max(), reserve) / game.weight[a, q]
                out[2, a, q] += 1
                out[3, a, q] += price
                spent[a] += price
                p = rates[FOCUS_LEVEL[q]] * discount ** max(0, sold[a] - game.capacity[a])
                p = odds(p, 1 + bonuses[1]) if product % 3 == game.component[a] else p
                if (browsers_buy or state > 1) and rng.random() < p:
                    sold[a] += 1
                    out[5, a, q] += 1
                    out[6, a, q] += 10 * (1 + bonuses[0] * (product // 3 == game.manufacturer[a]))
                    reading = False
            reading = reading and rng.random() < game.continuation[q]
    return out


def random_bundle(rng, query_limits, campaign_limits):
    return BidBundle(
        bids=rng.uniform(0.7, 2.5, (8, 16)),
        ads=rng.integers(-1, 9, (8, 16)),
        query_limits=rng.choice(query_limits, (8, 1)) * rng.uniform(0.7, 1.3, (8, 16)),
        campaign_limit=rng.choice(campaign_limits, (8, 1)) * 1.0,
    ).checked(8)


def both(year, overrides, query_limits, campaign_limits, games=GAMES):
    """Each model's figures, by trial, figure, seat and query."""
    two_promoted = {"publisher.promoted.slots.min": 2, "publisher.promoted.slots.max": 2}
    rules, rng = Rules.of(year, two_promoted | overrides), np.random.default_rng(1)
    bundle = random_bundle(rng, query_limits, campaign_limits)
    market = Market(rules, 1, range(games))
    keys = market.hidden.key.copy()
    market.hidden[:] = market.hidden[0]
    market.hidden.key, market.hidden.users = keys, USERS
    market.hidden.recent_sales[:, : rules.window] = market.hidden.capacity[:, None] // 4
    places = np.arange(8 * games)
    market.apply(places, BidBundle(*(np.tile(values, (games, 1)) for values in vars(bundle).values())))
    market.tick()
    market.tick()
    reports = market.reports(places)
    ours = np.stack([getattr(reports, name).reshape(games, 8, 16) for name in FIGURES], axis=1)
    game = market.hidden[0]
    bonuses = (rules.manufacturer_bonus, rules.component_bonus)
    settings = (game.capacity // 4 * 4, rules.discount, rules.conversion, bonuses, rules.browsers_buy)
    return ours, np.array(
        [search_by_search(rng, game, *vars(bundle).values(), *settings) for _ in range(games)]
    )


CASES = {
    "no limits": (2009, {}, [np.inf], [np.inf]),
    "tight query limits": (2009, {}, [3, 6, 12, np.inf], [np.inf]),
    "tight campaign limits": (2009, {}, [np.inf], [4, 15, 60, 400, np.inf]),
    "both limits": (2010, {}, [8, 30, 100, np.inf], [40, 200, 600, np.inf]),
    "steep penalty": (
        2009,
        {"advertiser.capacity.distribution_capacity_discounter": 0.95},
        [40, np.inf],
        [np.inf],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_day_has_the_same_means_and_spread(case):
    ours, literal = (trials.sum(axis=-1) for trials in both(*CASES[case]))
    error = np.sqrt((ours.var(axis=0) + literal.var(axis=0)) / GAMES)
    mean = literal.mean(axis=0)
    assert (np.abs(ours.mean(axis=0) - mean) <= 4 * error + 0.005 * mean).all()
    varied = literal.std(axis=0) > 2
    assert np.median(ours.std(axis=0)[varied] / literal.std(axis=0)[varied]) == pytest.approx(1, abs=0.15)
