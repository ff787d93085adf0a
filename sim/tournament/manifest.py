"""`tournament.json`: what a results folder is about, and how much of its tables is complete."""

import math
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, Field, ValidationError, model_validator

from protocol import Rules, UserError
from protocol.queries import Floats
from protocol.storage import read_document, write_document
from sim.tournament.outcome import QUERY_SHAPE

MANIFEST = "tournament.json"
_KIND, _VERSION = "tournament", 1


class Entrant(BaseModel):
    name: str
    strategy: str  # the SPEC as typed, or a remote agent's name
    fingerprint: str = ""  # of its code and parameters, so that a resumed run is the same run


class RulesRecord(BaseModel):
    year: int
    overrides: dict[str, float]


class Written(BaseModel):
    """The part of a table that is safely on disk. Whatever follows it was cut off by a kill."""

    rows: int = 0
    size: int = 0
    crc32: int = 0


class Manifest(BaseModel):
    mode: Literal["tournament", "comparison", "series"]
    seed: int
    rules: RulesRecord
    entrants: list[Entrant] = []
    field: list[Entrant] = []
    #: Games in a row that are balanced together, and so not independent of each other.
    round: int = Field(1, ge=1)
    planned: int | None = None
    games: int = 0
    seats: Written = Written()
    forfeits: Written = Written()
    #: `Outcome.queries` summed over all games, flattened.
    queries: list[int] = []

    @model_validator(mode="after")
    def _fits_entrants(self) -> Self:
        if self.games and len(self.queries) != len(self.entrants) * math.prod(QUERY_SHAPE):
            raise ValueError("the sums by query do not fit the entrants")
        return self

    @property
    def query_sums(self) -> Floats:
        return np.array(self.queries, float).reshape(-1, *QUERY_SHAPE)

    @property
    def game_rules(self) -> Rules:
        return Rules.of(self.rules.year, self.rules.overrides)

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / MANIFEST
        if not path.is_file():
            raise UserError(f"{folder} is not a results folder: it has no {MANIFEST}")
        try:
            return cls.model_validate(read_document(path, _KIND, _VERSION))
        except ValidationError as error:
            first = error.errors()[0]
            raise UserError(
                f"{path} is damaged: {'.'.join(map(str, first['loc']))}: {first['msg']}"
            ) from None

    def write(self, folder: Path) -> None:
        write_document(folder / MANIFEST, _KIND, _VERSION, self.model_dump())
