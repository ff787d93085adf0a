"""How a hosted game ended."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class HostedSeat:
    name: str  # a remote agent's login name, or else the SPEC
    entrant: int  # as numbered in the Deal
    remote: bool
    capacity: int
    manufacturer: str
    component: str
    totals: dict[str, float]  # under the TOTALS keys
    missed_days: int  # those that ended without its answer
    forfeit: str | None  # why a local strategy stopped bidding

    def as_json(self) -> dict[str, object]:
        facts = {key: value for key, value in vars(self).items() if key not in ("totals", "entrant")}
        return {**facts, **self.totals}


@dataclass(frozen=True, kw_only=True)
class HostedGame:
    game: int
    seed: int
    advertisers: tuple[HostedSeat, ...]  # by seat
    log: Path | None

    def as_json(self) -> dict[str, object]:
        return {"game": self.game, "seed": self.seed, "advertisers": [a.as_json() for a in self.advertisers]}
