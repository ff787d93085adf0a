"""Ranking and pricing. Bids hold all day, so each query is ranked once and then only loses ads."""

from protocol.formulas import boost_odds
from protocol.queries import N_SEATS, Ad
from sim.engine.clicks import settle
from sim.engine.layout import NEVER, State
from sim.engine.query_limits import set_quota
from strategies.compiled import inlined, kernel

_GENERIC = Ad.GENERIC.value


@kernel
def rank(day: State, game: State, q: int) -> None:
    """Order the ads that pass the spend-limit test and the reserve; a tie goes to the lower seat."""
    candidates = 0
    for a in range(N_SEATS):
        bid = day.bid[a, q]
        score = bid * game.weight[a, q]
        within_limits = (bid > 0.0) & (bid < day.query_limit[a, q]) & (bid < day.campaign_limit[a])
        running = within_limits & (score >= game.regular_reserve[q])
        day.running[a, q] = running
        day.score[q, a] = score if running else -1.0
        day.price[a, q] = -1.0
        candidates += running
    # Counting, unlike a sort, has no branch for the processor to mispredict.
    for a in range(N_SEATS):
        place = 0
        for b in range(N_SEATS):
            place += (day.score[q, b] > day.score[q, a]) | ((day.score[q, b] == day.score[q, a]) & (b < a))
        day.ranking[q, place] = a
    day.candidates[q] = candidates


@inlined
def withdraw(day: State, a: int, q: int) -> None:
    """Take an ad out of the ranking for the rest of the day."""
    kept = 0
    for place in range(day.candidates[q]):
        b = day.ranking[q, place]
        day.ranking[q, kept] = b
        kept += b != a
    day.candidates[q] = kept
    day.running[a, q] = False
    day.price[a, q] = -1.0
    day.quota[a, q] = 0
    day.click_flow[a] -= day.click_rate[a, q]
    day.spend_flow[a] -= day.spend_rate[a, q]
    day.demand_flow[a] -= day.demand_rate[a, q]
    day.click_rate[a, q] = day.spend_rate[a, q] = day.demand_rate[a, q] = 0.0


@kernel
def fill_slots(day: State, game: State, rules: State, q: int) -> None:
    """Set each shown ad's price and click probabilities."""
    shown = day.shown[q] = min(day.candidates[q], rules.slots)
    promoted = 0
    for slot in range(shown):
        a = day.ranking[q, slot]
        is_promoted = slot < game.promoted_slots and day.score[q, a] >= game.promoted_reserve[q]
        promoted += is_promoted
        floor = game.promoted_reserve[q] if is_promoted else game.regular_reserve[q]
        below = day.score[q, day.ranking[q, slot + 1]] if slot + 1 < day.candidates[q] else 0.0
        price = min(max(below, floor) / game.weight[a, q], day.bid[a, q])
        if is_promoted or day.price[a, q] < 0.0:
            promotion = 1.0 + rules.promotion_bonus * is_promoted
            targeting = 1.0 + rules.target_effect * (day.ad[a, q] != _GENERIC)
            day.hit[a, q] = boost_odds(game.effect[a, q], promotion * targeting)
            day.miss[a, q] = boost_odds(game.effect[a, q], promotion / targeting)
        if price != day.price[a, q]:
            # A quota counts clicks at one price, so those at the old one are drawn first.
            if day.query_limit[a, q] < NEVER:
                settle(day, a, q)
                day.price[a, q] = price
                set_quota(day, a, q)
            day.price[a, q] = price
    day.promoted[q] = promoted
