"""The official server's game settings: their names, each release's values and their legal ranges."""

from typing import NamedTuple

from protocol.queries import N_SEATS

LEVELS = ("FOCUS_LEVEL_ZERO", "FOCUS_LEVEL_ONE", "FOCUS_LEVEL_TWO")
USER_STATES = ("NON_SEARCHING", "INFORMATIONAL_SEARCH", *LEVELS, "TRANSACTED")
MOVES = "users.usermanager.usertransitionmanager"

#: Each user state's daily moves, in the order of USER_STATES. A burst changes the first row only.
_DAILY_MOVES = (
    (0.99, 0.01, 0, 0, 0, 0),
    (0.05, 0.20, 0.60, 0.10, 0.05, 0),
    (0.10, 0, 0.70, 0.20, 0, 0),
    (0.10, 0, 0, 0.70, 0.20, 0),
    (0.10, 0, 0, 0, 0.90, 0),
    (0.80, 0, 0, 0, 0, 0.20),
)
_BURST_MOVES = ((0.80, 0.20, 0, 0, 0, 0), *_DAILY_MOVES[1:])


class Setting(NamedTuple):
    """Its value in each release (None where that release lacks it), and what may replace it."""

    in_2009: float | None
    in_2010: float | None
    low: float
    high: float
    whole: bool = False

    def value(self, year: int) -> float | None:
        return self.in_2009 if year == 2009 else self.in_2010


def _numeric_settings() -> dict[str, Setting]:
    table = {
        "game.secret": Setting(1111111, 1111111, -(2**31), 2**31 - 1, True),
        "game.secondsPerDay": Setting(10, 10, 1, 3600, True),
        "game.length": Setting(600, 600, 1, 36_000_000, True),
        "game.numberOfAdvertisers": Setting(N_SEATS, N_SEATS, N_SEATS, N_SEATS, True),
        "advertiser.capacity.distribution_capacity_discounter": Setting(0.995, 0.996, 0.01, 1),
        "advertiser.capacity.window": Setting(5, 5, 1, 60, True),
        "advertiser.specialization.manufacturerBonus": Setting(0.5, 0.4, 0, 100),
        "advertiser.specialization.componentBonus": Setting(0.5, 0.6, 0, 100),
        "advertiser.targeteffect": Setting(0.5, 0.5, 0, 100),
        "users.virtual_days": Setting(5, 5, 0, 1000, True),
        "users.usermanager.populationsize": Setting(10_000, 10_000, 0, 10_000_000, True),
        f"{MOVES}.burstprobability": Setting(0.1, 0.1, 0, 1),
        f"{MOVES}.successiveburstprobability": Setting(None, 0.2, 0, 1),
        f"{MOVES}.bursteffectlength": Setting(None, 3, 0, 1000, True),
        "publisher.squashing.min": Setting(0, 0, 0, 1),
        "publisher.squashing.max": Setting(1, 1, 0, 1),
        "publisher.squashing.power": Setting(4, 4, 1e-3, 1e300),
        "publisher.regular.slots": Setting(5, 5, 1, N_SEATS, True),
        "publisher.promoted.slots.min": Setting(0, 0, 0, N_SEATS, True),
        "publisher.promoted.slots.max": Setting(2, 2, 0, N_SEATS + 1, True),
        "publisher.promoted.slotbonus": Setting(0.5, 0.5, 0, 100),
        "publisher.regular.reserve.min": Setting(0.02, None, 0, 1000),
        "publisher.regular.reserve.max": Setting(0.05, None, 0, 1000),
        "publisher.promoted.reserve.max": Setting(0.4, None, 0, 1000),
        "publisher.promoted.reserve.boost": Setting(None, 0.5, 0, 1000),
    }
    for size, capacities, count in (("low", (300, 300), 2), ("med", (400, 450), 4), ("high", (500, 600), 2)):
        table[f"advertiser.capacity.{size}"] = Setting(*capacities, 0, 10**9, True)
        table[f"advertiser.capacity.{size}Count"] = Setting(count, count, 0, N_SEATS, True)
    by_level = zip(
        LEVELS,
        ((0.10, 0.11), (0.20, 0.23), (0.30, 0.36)),
        ((0.2, 0.3), (0.3, 0.4), (0.4, 0.5)),
        ((0.2, 0.5), (0.3, 0.6), (0.4, 0.7)),
        ((0.08, 0.29), (0.29, 0.46), (0.46, 0.60)),
        strict=True,
    )
    for level, conversion, effect, continuation, reserve in by_level:
        table[f"advertiser.focuseffect.{level}"] = Setting(*conversion, 0, 1)
        for end, e, c in zip(("low", "high"), effect, continuation, strict=True):
            table[f"users.clickbehavior.advertisereffect.{level}.{end}"] = Setting(e, e, 1e-6, 1)
            table[f"users.clickbehavior.continuationprobability.{level}.{end}"] = Setting(c, c, 0, 1)
        for end, r in zip(("min", "max"), reserve, strict=True):
            table[f"publisher.regular.reserve.{level}.{end}"] = Setting(None, r, 0, 1000)
    for kind, moves in (("standard", _DAILY_MOVES), ("burst", _BURST_MOVES)):
        for source, row in zip(USER_STATES, moves, strict=True):
            for target, p in zip(USER_STATES, row, strict=True):
                table[f"{MOVES}.probability.{kind}.{source}.{target}"] = Setting(p, p, 0, 1)
    for sku in range(1, 10):
        table[f"catalog.{sku}.salesProfit"] = Setting(10, 10, 0, 1e6)
    return table


SETTINGS = _numeric_settings()
