"""What the server draws once per game and keeps to itself, and the rules in the engine's form."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protocol import FOCUS_LEVEL, Rules
from protocol.queries import N_QUERIES, N_SEATS, Floats
from sim.engine.layout import GAME, NON_SEARCHING, RULES
from sim.seeds import derive

_DRAWS = {
    "effect": N_SEATS * N_QUERIES,
    "continuation": N_QUERIES,
    "squashing": 1,
    "promoted_slots": 1,
    "regular_reserve": 3,
    "promoted_reserve": 3,
    "capacity": N_SEATS,
    "manufacturer": N_SEATS,
    "component": N_SEATS,
    "key": 1,
}


def pack_rules(rules: Rules) -> NDArray[Any]:
    packed = np.zeros(1, RULES)
    moves = rules.moves
    remaining = moves[..., ::-1].cumsum(axis=-1)[..., ::-1]
    derived = {
        "moves": np.divide(moves, remaining, out=np.zeros_like(moves), where=moves > 0),
        "burst": rules.burst_probability,
        "successive_burst": rules.successive_burst_probability,
        "decay": abs(math.log(rules.discount)),
    }
    for name in RULES.names or ():
        packed[name] = derived[name] if name in derived else getattr(rules, name)
    return packed


def draw_games(rules: Rules, seed: int, numbers: Sequence[int]) -> np.recarray[Any, Any]:
    """A GAME record for each game number. Each quantity has its own draws, whatever the rules."""
    sizes = list(_DRAWS.values())
    uniforms = np.array(
        [np.random.default_rng(derive(seed, n, "market")).random(sum(sizes)) for n in numbers]
    )
    u = dict(zip(_DRAWS, np.split(uniforms, np.cumsum(sizes)[:-1], axis=1), strict=True))

    def by_query(draws: Floats, pattern: str, low: str, high: str) -> Floats:
        ends = (rules.by_level(f"{pattern}.{{}}.{end}")[FOCUS_LEVEL] for end in (low, high))
        return _between(draws, *ends)

    games = np.zeros(len(numbers), GAME).view(np.recarray)
    games.key = (u["key"][:, 0] * 2.0**53).astype(np.uint64) << np.uint64(11)
    effects = u["effect"].reshape(-1, N_SEATS, N_QUERIES)
    games.effect = by_query(effects, "users.clickbehavior.advertisereffect", "low", "high")
    games.continuation = by_query(
        u["continuation"], "users.clickbehavior.continuationprobability", "low", "high"
    )
    squashing = _between(
        u["squashing"][:, 0], rules["publisher.squashing.min"], rules["publisher.squashing.max"]
    )
    games.squashing = squashing ** (1 / rules["publisher.squashing.power"])
    games.weight = games.effect ** games.squashing[:, None, None]
    # The server's draw excludes the upper bound, unless the two bounds are equal.
    games.promoted_slots = _between(
        u["promoted_slots"][:, 0],
        rules["publisher.promoted.slots.min"],
        rules["publisher.promoted.slots.max"],
    ).astype(np.int64)
    if rules.year == 2009:
        low, high = rules["publisher.regular.reserve.min"], rules["publisher.regular.reserve.max"]
        games.regular_reserve = _between(u["regular_reserve"][:, :1], low, high)
        top = rules["publisher.promoted.reserve.max"]
        games.promoted_reserve = _between(u["promoted_reserve"][:, :1], games.regular_reserve, top)
    else:
        games.regular_reserve = by_query(
            u["regular_reserve"][:, FOCUS_LEVEL], "publisher.regular.reserve", "min", "max"
        )
        boost = rules["publisher.promoted.reserve.boost"]
        games.promoted_reserve = games.regular_reserve + boost * u["promoted_reserve"][:, FOCUS_LEVEL]
    games.capacity = np.array(rules.capacities)[u["capacity"].argsort(axis=1)]
    games.manufacturer = (3 * u["manufacturer"]).astype(np.int64)
    games.component = (3 * u["component"]).astype(np.int64)
    games.users[:, :, NON_SEARCHING] = rules.population
    return games


def _between(draws: Floats, low: Any, high: Any) -> Floats:
    return low + draws * (high - low)
