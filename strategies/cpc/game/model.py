"""A fitted price model of the 16 queries. It is a table of coefficients, so playing needs only numpy."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from protocol import FOCUS_LEVEL, QUERY_COMPONENT, QUERY_MANUFACTURER, GameInfo, Query, UserError
from protocol.queries import Floats
from protocol.storage import read_document, write_document
from strategies.valuation import Match, specialty_match

KIND, FORMAT_VERSION = "query-prices", 1
SHIPPED = Path(__file__).with_name("models")
#: The names of what `facts_of` gives.
FACTS = (
    *(f"match={match.name.lower()}" for match in Match),
    *(f"F{level}{fact}" for level in range(3) for fact in ("", " squashing", " promoted slots")),
    "own manufacturer",
    "own component",
    "capacity",
)
_MAX_COEFFICIENT = 20


def facts_of(game: GameInfo) -> list[Any]:
    """What an advertiser knows of each query besides its words, for one game or a batch."""
    match = specialty_match(game)
    squashing, promoted = np.clip(game.squashing, 0, 1), np.minimum(game.promoted_slots, 2)
    return [
        *(match == kind for kind in Match),
        *((level == FOCUS_LEVEL) * fact for level in range(3) for fact in (1, squashing, promoted)),
        game.manufacturer == QUERY_MANUFACTURER,
        game.component == QUERY_COMPONENT,
        # Bounded, so that unusual settings do not carry the fit far from the games that it saw.
        np.log(np.clip(game.capacity, 200, 800) / 400),
    ]


@dataclass(frozen=True, eq=False)
class QueryPrices:
    """The log of a query's price is its words' part plus a weighted sum of the facts."""

    year: int
    by_words: Floats  # per query
    by_fact: Floats  # in the order of FACTS

    def predict(self, game: GameInfo) -> Floats:
        """Each query's cost per click over a whole game."""
        return self.from_facts(facts_of(game))

    def from_facts(self, facts: Any) -> Floats:
        # Not a matrix product, whose rounding would vary with the size of the batch.
        return np.exp(sum((w * fact for w, fact in zip(self.by_fact, facts, strict=True)), self.by_words))

    def save(self, path: Path, provenance: Mapping[str, Any]) -> None:
        tables = {
            "by_words": dict(zip((query.label for query in Query), self.by_words.tolist(), strict=True)),
            "by_fact": dict(zip(FACTS, self.by_fact.tolist(), strict=True)),
        }
        write_document(path, KIND, FORMAT_VERSION, {"year": self.year, **provenance, **tables})

    @classmethod
    def load(cls, path: Path) -> Self:
        document = read_document(path, KIND, FORMAT_VERSION)
        try:
            by_words = np.array([float(document["by_words"][query.label]) for query in Query])
            by_fact = np.array([float(document["by_fact"][name]) for name in FACTS])
            if not (np.abs([*by_words, *by_fact]) <= _MAX_COEFFICIENT).all():
                raise ValueError("a coefficient is out of range")
            return cls(int(document["year"]), by_words, by_fact)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise UserError(f"the price model {path} is damaged ({error!r:.60})") from None


@cache
def _shipped(year: int) -> QueryPrices:
    return QueryPrices.load(SHIPPED / f"{year}.json")


def predicted_prices(game: GameInfo, model: Path | None = None) -> Floats:
    """Each query's cost per click, by the model in that file or else the one shipped for the game's year."""
    year = game.year
    prices = _shipped(year) if model is None else QueryPrices.load(Path(model))
    if prices.year != year:
        raise UserError(
            f"the price model {model} was fitted under {prices.year} rules, but this game has {year}'s"
        )
    return prices.predict(game)
