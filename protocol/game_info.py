"""What an advertiser is told when a game starts."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from protocol.queries import Floats
from protocol.records import Record
from protocol.rules import YEARS, Rules


@dataclass(frozen=True, kw_only=True, eq=False)
class GameInfo(Record):
    """A game's public facts and the advertiser's own. In a batch, the first five are columns."""

    PER_GAME = ("capacity", "manufacturer", "component", "squashing", "promoted_slots")

    capacity: Any  # sales that a window holds before conversion suffers
    manufacturer: Any  # the specialty, as an index into MANUFACTURERS
    component: Any  # the specialty, as an index into COMPONENTS
    squashing: Any
    promoted_slots: Any

    days: int
    seconds_per_day: int
    slots: int  # promoted ones included
    window: int
    discount: float  # conversion is multiplied by this for each sale past capacity
    manufacturer_bonus: float
    component_bonus: float
    target_effect: float
    promotion_bonus: float
    conversion: Floats  # base rate per focus level
    sales_profit: Floats  # per product

    @classmethod
    def under(cls, rules: Rules, **per_game: Any) -> Self:
        """What these rules make public, with the fields of PER_GAME as given."""
        return cls(
            **per_game,
            days=rules.days,
            seconds_per_day=rules.seconds_per_day,
            slots=rules.slots,
            window=rules.window,
            discount=float(rules.discount),
            manufacturer_bonus=float(rules.manufacturer_bonus),
            component_bonus=float(rules.component_bonus),
            target_effect=float(rules.target_effect),
            promotion_bonus=float(rules.promotion_bonus),
            conversion=rules.conversion,
            sales_profit=rules.sales_profit,
        )

    @property
    def year(self) -> int:
        """The release whose settings these facts share most, since the server does not name it."""
        return _likeliest_year(_marks(self))


def _marks(facts: GameInfo | Rules) -> tuple[float, ...]:
    return (facts.discount, facts.manufacturer_bonus, facts.component_bonus, *facts.conversion)


@lru_cache
def _likeliest_year(marks: tuple[float, ...]) -> int:
    def shared(year: int) -> int:
        return sum(abs(a - b) < 1e-6 for a, b in zip(marks, _marks(Rules.of(year)), strict=True))

    return max(YEARS, key=shared)
