"""What a server is to play, and who sits where."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from numpy.typing import ArrayLike

from protocol import Rules, UserError
from protocol.queries import N_SEATS
from sim.capacities import BLOCK, rotated
from sim.seeds import fresh_seed
from strategies.spec import SpecLike

MAX_REMOTE = 200
MAX_DAY_SECONDS = 3600


@dataclass(frozen=True)
class Deal:
    """One game's line-up, by seat. What is None is drawn from the seed.

    An entrant's number counts the remote agents in order of name, then the local seats. A number past them
    all stands for a dummy.
    """

    entrants: Sequence[int]
    capacities: ArrayLike | None = None
    manufacturers: ArrayLike | None = None
    components: ArrayLike | None = None


@dataclass(frozen=True, kw_only=True)
class ServerPlan:
    """A series of games between `remote` agents and the strategies in `seats`."""

    remote: int = 1
    seats: Sequence[SpecLike] = ()
    games: int = 1
    seed: int = field(default_factory=fresh_seed)
    rules: Rules = field(default_factory=Rules)
    timeout: float | None = None  # the longest wait for an answer; by default the rules' day
    seconds_per_day: float | None = None  # a fixed clock that waits for nobody
    log_dir: Path | None = None
    out: Path | None = None  # a folder for results like those of a tournament
    overwrite: bool = False
    dealer: Callable[[ServerPlan, int], Deal] | None = None  # replaces `rotation`

    def __post_init__(self) -> None:
        if not 0 <= self.remote <= MAX_REMOTE:
            raise UserError(f"the number of remote agents must be 0 to {MAX_REMOTE}, not {self.remote}")
        if self.games < 1:
            raise UserError(f"the number of games must be at least 1, not {self.games}")
        for name, seconds in (("timeout", self.timeout), ("seconds per day", self.seconds_per_day)):
            if seconds is not None and not 0 < seconds <= MAX_DAY_SECONDS:
                raise UserError(f"the {name} must be above 0 and at most {MAX_DAY_SECONDS}, not {seconds:g}")

    @property
    def entrants(self) -> int:
        return self.remote + len(self.seats)

    @property
    def patience(self) -> float:
        """The seconds that one answer may take."""
        return self.timeout or max(self.rules.seconds_per_day, self.seconds_per_day or 0)

    @property
    def announced_day(self) -> int:
        """No day lasts longer, or the Java client's watchdog would abandon the game."""
        return math.ceil(self.seconds_per_day or self.patience)

    def deal(self, game: int) -> Deal:
        return (self.dealer or rotation)(self, game)


def rotation(plan: ServerPlan, game: int) -> Deal:
    """As in the competition, a line-up stays for a block of four games while its capacities rotate.

    A series too short to give everyone a block changes the line-up after each game instead.
    """
    pool = max(plan.entrants, N_SEATS)
    span = BLOCK if plan.games >= BLOCK * math.ceil(pool / N_SEATS) else 1
    first = N_SEATS * (game // span)
    return Deal([(first + seat) % pool for seat in range(N_SEATS)], rotated(plan.rules, plan.seed, game))
