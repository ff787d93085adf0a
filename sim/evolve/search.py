"""What the two presets have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from protocol.queries import Floats
from strategies.spec import Spec


class Generation(NamedTuple):
    """A row of history.csv. Fitness is mean profit."""

    run: int
    generation: int
    games: int  # played so far, in all runs
    best_fitness: float
    mean_fitness: float
    start_fitness: float | None  # default preset: the untrained SPEC on the same markets
    diversity: float  # the population's standard deviation, averaged over the coordinates


class Search(ABC):
    #: Games played so far.
    games = 0
    #: Paper preset: its Table II, in percent, by specialty match and position.
    positions: Floats | None = None

    @abstractmethod
    def generations(self) -> Iterator[list[Generation]]:
        """Train, yielding after each generation a row for each run that is still going."""

    @abstractmethod
    def leader(self) -> Spec:
        """The best guess so far. It costs no games."""

    @abstractmethod
    def winner(self) -> tuple[Spec, float]:
        """The run's result and its fitness."""
