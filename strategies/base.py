"""The strategy interface."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, ClassVar

from protocol import BidBundle, DailyReports, GameInfo


class Strategy:
    """A bidder. It is built afresh for each game, and `bid` is called once a day, never re-entered.

    Every annotated class attribute is a parameter, which users set in a SPEC or a config file.

    With `batched = True` one instance plays many games. Reports, `game`, numeric parameters and the draws
    of `rng` then have a leading axis of games, with single numbers as columns of shape (games, 1). No row
    may depend on another.
    """

    batched: ClassVar[bool] = False
    #: A folder of genome files named by year, such as `2009.json`, whose values replace the defaults.
    genomes: ClassVar[Path | None] = None

    def __init__(self, game: GameInfo, rng: Any, **parameters: Any) -> None:
        self.game = game
        self.rng = rng
        vars(self).update(parameters)
        self.start()

    @classmethod
    def parameters_in_use(cls, values: Mapping[str, Any]) -> Collection[str]:
        """The names that matter under these values. A strategy with modes narrows them for training."""
        return values

    def start(self) -> None:
        """Set up the game's memory. `game`, `rng` and the parameters are in place."""

    def bid(self, reports: DailyReports) -> BidBundle:
        """Answer the reports on yesterday with the bundle for tomorrow."""
        raise NotImplementedError(f"{type(self).__name__} has no bid method")
