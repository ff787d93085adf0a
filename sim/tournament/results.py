"""A ranking, and the tables behind it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from protocol import TOTALS, VERSION, Query
from protocol.errors import unknown
from protocol.queries import Floats
from sim.tournament.estimates import Estimate, Fit
from sim.tournament.export import records
from sim.tournament.luck import Luck, Scores
from sim.tournament.manifest import Entrant
from sim.tournament.outcome import BY_QUERY
from sim.tournament.part import Part
from sim.tournament.tables import FORFEITS, SEATS
from sim.tournament.wording import MATCHES


class Results:
    """What `run_tournament`, `compare` and `read_results` return. Profits are per game and seat."""

    def __init__(
        self,
        parts: Sequence[Part],
        entrants: Sequence[Entrant],
        luck: Luck,
        fit: Fit,
        scores: Scores,
        sums: Floats,
        queries: Floats,
    ) -> None:
        self.parts, self.luck = parts, luck
        first = parts[0].manifest
        self.mode, self.seed, self.rules = first.mode, first.seed, first.game_rules
        self.field = [rival.strategy for rival in first.field]
        self.games = sum(part.manifest.games for part in parts)
        self._entrants, self._fit, self._scores = entrants, fit, scores
        self._sums, self._queries = sums, queries
        self._names = np.array([entrant.name for entrant in entrants], object)
        self._order = np.argsort(-fit.profit, kind="stable")

    @property
    def title(self) -> str:
        planned = sum(part.manifest.planned or part.manifest.games for part in self.parts)
        games = f"{self.games:,}" + (f" of {planned:,}" if planned > self.games else "")
        seeds = ", ".join(str(part.manifest.seed) for part in self.parts)
        rules = f"{'changed ' if self.rules.overrides else ''}{self.rules.year} rules"
        noun = "game" if games == "1" else "games"
        return f"{self.mode.capitalize()}: {games} {noun} under {rules}, seed {seeds}"

    def profit(self, name: str) -> Estimate:
        """The entrant's expected profit with average luck."""
        return self._fit.mean(self._number(name))

    def difference(self, name: str, other: str) -> Estimate:
        """How much more `name` earns than `other`."""
        return self._fit.difference(self._number(name), self._number(other))

    def ratio(self, name: str, other: str) -> Estimate:
        """What `name` earns as a share of what `other` earns: 0.95 is 95%."""
        return self._fit.ratio(self._number(name), self._number(other))

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """Best first. `profit` is adjusted for luck; `raw_profit` and the later totals are plain means."""
        seats = self._sums[:, 0]
        table = pd.DataFrame(map(self._fit.mean, range(len(seats))), columns=["profit", "low", "high"])
        table.insert(0, "name", self._names)
        table.insert(1, "strategy", [entrant.strategy for entrant in self._entrants])
        table[["seats", "forfeits", "missed_days"]] = self._sums[:, :3].astype(np.int64)
        table[["raw_profit", *TOTALS[1:]]] = self._sums[:, 3:] / seats[:, None]
        table[["per_capacity", "per_rival"]] = self._fit.slopes
        table = table.iloc[self._order].reset_index(drop=True)
        table.insert(0, "rank", table.index + 1)
        return table

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Every pair once, the better one as `name`."""
        return self._pairs(combinations(self._order, 2))

    def versus(self, other: str) -> pd.DataFrame:
        """Like `differences`, but every entrant is set against this one."""
        b = self._number(other)
        return self._pairs((a, b) for a in self._order if a != b)

    @cached_property
    def capacities(self) -> pd.DataFrame:
        """Plain mean profit by entrant and capacity."""
        scores, rows = self._scores, []
        for capacity in sorted(set(self.rules.capacities)):
            dealt = scores.capacity == capacity
            entrant = scores.entrant[dealt]
            seats, sums = (np.bincount(entrant, w, len(self._names)) for w in (None, scores.profit[dealt]))
            rows += [
                (self._names[e], capacity, seats[e], sums[e] / seats[e]) for e in self._order if seats[e]
            ]
        return pd.DataFrame(rows, columns=["name", "capacity", "seats", "profit"])

    @cached_property
    def queries(self) -> pd.DataFrame:
        """By entrant, query and specialty match. An entrant's rows add up to its books in a mean game."""
        means = (self._queries / self._sums[:, :1, None, None])[self._order].reshape(-1, len(BY_QUERY))
        keys = product(self._names[self._order], [query.label for query in Query], MATCHES)
        table = pd.DataFrame(keys, columns=["name", "query", "match"])
        table[list(BY_QUERY)] = means
        table["profit"] = table.revenue - table.cost
        return table[means.any(axis=1)].reset_index(drop=True)

    def seats(self) -> pd.DataFrame:
        """The whole of `seats.csv`, with the entrants' names as in the ranking."""
        tables = [part.table(SEATS, part.manifest.seats.rows) for part in self.parts]
        for part, table in zip(self.parts, tables, strict=True):
            numbers = part.numbers[table.entrant - 1]
            table["entrant"], table["name"] = numbers + 1, self._names[numbers]
        return pd.concat(tables, ignore_index=True)

    @property
    def forfeit_count(self) -> int:
        """How many seats were forfeited, those of a comparison's field included."""
        return sum(part.manifest.forfeits.rows for part in self.parts)

    def forfeits(self, limit: int | None = None) -> pd.DataFrame:
        """Who failed when and why: all of `forfeits.csv`, or its first rows."""
        most = self.forfeit_count if limit is None else limit
        tables = [part.table(FORFEITS, min(part.manifest.forfeits.rows, most)) for part in self.parts]
        return pd.concat(tables, ignore_index=True).head(most)

    def as_json(self, versus: str | None = None) -> dict[str, Any]:
        about: dict[str, Any] = {"mode": self.mode, "games": self.games, "seed": self.seed}
        about |= {
            "rules": self.rules.as_json(),
            "tacaa_version": VERSION,
            "luck": self.luck,
            "field": self.field,
        }
        about |= {"seeds": [part.manifest.seed for part in self.parts], "forfeits": self.forfeit_count}
        pairs = self.differences if versus is None else self.versus(versus)
        return about | {"ranking": records(self.ranking), "differences": records(pairs)}

    def __repr__(self) -> str:
        columns = ["rank", "name", "profit", "low", "high", "seats", "forfeits"]
        return self.ranking[columns].to_string(index=False, float_format="{:,.0f}".format)

    def _pairs(self, pairs: Iterable[tuple[int, int]]) -> pd.DataFrame:
        fit, names = self._fit, self._names
        rows = [(names[a], names[b], *fit.difference(a, b), *fit.ratio(a, b)) for a, b in pairs]
        columns = ["name", "other", "difference", "low", "high", "ratio", "ratio_low", "ratio_high"]
        return pd.DataFrame(rows, columns=columns)

    def _number(self, name: str) -> int:
        if name not in self._names:
            raise unknown("entrant", name, self._names)
        return self._names.tolist().index(name)
