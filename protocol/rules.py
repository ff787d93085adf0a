"""A game's rules: one release's settings with any overrides, checked and offered in the game's own terms."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from protocol.errors import UserError, unknown
from protocol.queries import N_PRODUCTS, N_SEATS, Floats
from protocol.settings import LEVELS, MOVES, SETTINGS, USER_STATES

YEARS = (2009, 2010)
MAX_DAYS = 10_000
_SIZES = ("low", "med", "high")


@dataclass(frozen=True)
class Rules:
    """Build with `Rules.of` or `read_rules`. `rules[key]` gives any setting by its official name."""

    year: int = 2009
    overrides: tuple[tuple[str, float], ...] = ()

    @classmethod
    def of(cls, year: int = 2009, overrides: Mapping[str, float] | None = None) -> Rules:
        """A year's rules, with some settings replaced under their official names."""
        if year not in YEARS:
            raise UserError(f"there are no rules for {year}; choose 2009 or 2010")
        checked = {key: _checked(year, key, value) for key, value in (overrides or {}).items()}
        changed = {key: value for key, value in checked.items() if value != SETTINGS[key].value(year)}
        rules = cls(year, tuple(sorted(changed.items())))
        if changed:
            rules._check_together()
        return rules

    def as_json(self) -> dict[str, object]:
        """What result files record. `Rules.of(**recorded)` restores it."""
        return {"year": self.year, "overrides": dict(self.overrides)}

    @cached_property
    def settings(self) -> dict[str, float]:
        """Every setting of this year, under its official name."""
        shipped = {key: setting.value(self.year) for key, setting in SETTINGS.items()}
        return {key: value for key, value in shipped.items() if value is not None} | dict(self.overrides)

    def __getitem__(self, key: str) -> float:
        return self.settings[key]

    def by_level(self, pattern: str) -> Floats:
        """The three settings whose names have the focus level in place of `{}`."""
        return np.array([self[pattern.format(level)] for level in LEVELS], np.float64)

    @property
    def seconds_per_day(self) -> int:
        return int(self["game.secondsPerDay"])

    @property
    def days(self) -> int:
        return int(self["game.length"]) // self.seconds_per_day

    @property
    def capacities(self) -> tuple[int, ...]:
        """The eight capacities that a game deals out, low ones first."""
        return tuple(
            int(self[f"advertiser.capacity.{size}"])
            for size in _SIZES
            for _ in range(int(self[f"advertiser.capacity.{size}Count"]))
        )

    @property
    def window(self) -> int:
        return int(self["advertiser.capacity.window"])

    @property
    def discount(self) -> float:
        return self["advertiser.capacity.distribution_capacity_discounter"]

    @property
    def manufacturer_bonus(self) -> float:
        return self["advertiser.specialization.manufacturerBonus"]

    @property
    def component_bonus(self) -> float:
        return self["advertiser.specialization.componentBonus"]

    @property
    def target_effect(self) -> float:
        return self["advertiser.targeteffect"]

    @property
    def promotion_bonus(self) -> float:
        return self["publisher.promoted.slotbonus"]

    @property
    def slots(self) -> int:
        return int(self["publisher.regular.slots"])

    @property
    def conversion(self) -> Floats:
        return self.by_level("advertiser.focuseffect.{}")

    @property
    def sales_profit(self) -> Floats:
        return np.array([self[f"catalog.{sku + 1}.salesProfit"] for sku in range(N_PRODUCTS)], np.float64)

    @property
    def population(self) -> int:
        """Users per product."""
        return int(self["users.usermanager.populationsize"])

    @property
    def warm_up_days(self) -> int:
        return int(self["users.virtual_days"])

    @property
    def moves(self) -> Floats:
        """Users' daily transition probabilities, by [burst, from, to] in the order of USER_STATES."""
        return np.array(
            [
                [[self[f"{MOVES}.probability.{kind}.{a}.{b}"] for b in USER_STATES] for a in USER_STATES]
                for kind in ("standard", "burst")
            ],
            np.float64,
        )

    @property
    def burst_probability(self) -> float:
        return self[f"{MOVES}.burstprobability"]

    @property
    def successive_burst_probability(self) -> float:
        """The chance of a burst within `burst_memory` days of the product's last one."""
        return self.settings.get(f"{MOVES}.successiveburstprobability", self.burst_probability)

    @property
    def burst_memory(self) -> int:
        return int(self.settings.get(f"{MOVES}.bursteffectlength", 0))

    @property
    def browsers_buy(self) -> bool:
        """Whether users in informational search can convert."""
        return self.year == 2009

    @property
    def position_sample(self) -> int:
        """How many searches a reported position is averaged over; 0 means all."""
        return 0 if self.year == 2009 else 10

    def _check_together(self) -> None:
        if not 1 <= self.days <= MAX_DAYS:
            raise UserError(
                f"game.length / game.secondsPerDay gives {self.days} days; allowed: 1 to {MAX_DAYS}"
            )
        if len(self.capacities) != N_SEATS:
            raise UserError(f"the advertiser.capacity counts add up to {len(self.capacities)}, not {N_SEATS}")
        ranges = [("publisher.promoted.slots.min", "publisher.regular.slots")]
        if self.year == 2009:
            ranges.append(("publisher.regular.reserve.max", "publisher.promoted.reserve.max"))
        for key in self.settings:
            stem, _, end = key.rpartition(".")
            if end in ("min", "low") and stem != "advertiser.capacity":
                ranges.append((key, f"{stem}.{'max' if end == 'min' else 'high'}"))
        for low, high in ranges:
            if self[low] > self[high]:
                raise UserError(f"{low} ({self[low]:g}) is above {high} ({self[high]:g})")
        for kind, sums in zip(("standard", "burst"), self.moves.sum(axis=2), strict=True):
            for state, total in zip(USER_STATES, sums, strict=True):
                if abs(total - 1) > 1e-6:
                    raise UserError(
                        f"the {MOVES}.probability.{kind}.{state} moves add up to {total:g}, not 1"
                    )


def _checked(year: int, key: str, value: float) -> float:
    if key not in SETTINGS:
        raise unknown("setting", key, SETTINGS)
    setting = SETTINGS[key]
    if setting.value(year) is None:
        raise UserError(f"the setting {key} is not part of the {year} rules")
    if not setting.low <= value <= setting.high or (setting.whole and value != int(value)):
        kind = "a whole number" if setting.whole else "a number"
        allowed = f"{kind} from {setting.low:g} to {setting.high:g}"
        raise UserError(
            f"{key} is {value:g}; it must be {allowed if setting.low < setting.high else setting.low}"
        )
    return int(value) if setting.whole else float(value)
