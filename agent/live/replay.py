"""Feeds a recorded game to a strategy again, in this process, where a debugger can reach it."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from agent.live.bidder import Bidder
from protocol import BidBundle, UserError
from protocol.recording import RecordedDay, Recording
from strategies.lookup import installed
from strategies.players import StrategyFault
from strategies.spec import Spec


@dataclass(frozen=True)
class ReplayedDay:
    recorded: RecordedDay
    bundle: BidBundle | None
    fault: StrategyFault | None

    @property
    def differences(self) -> list[str] | None:
        """The fields in which the two bundles differ; None unless the strategy gave one both times."""
        sent = self.recorded.bundle
        if self.bundle is None or sent is None or self.recorded.fault is not None:
            return None
        return [key for key, value in vars(self.bundle).items() if not np.array_equal(value, vars(sent)[key])]


def recorded_spec(recording: Recording) -> Spec:
    """The strategy that played, if it is an installed one. A data file may not name code to run."""
    if recording.strategy.partition(":")[0].strip().lower() not in installed():
        raise UserError(
            f"the game was played by the plugin {recording.strategy!r:.80}; name it with --strategy"
        )
    return Spec.parse(recording.strategy)


def replay(recording: Recording, spec: Spec) -> Iterator[ReplayedDay]:
    """Give the strategy the seed and the days that the live one got."""
    bidder = Bidder(spec, recording.info, recording.strategy_seed)
    for day in recording.days:
        if day.asked:
            try:
                yield ReplayedDay(day, bidder.bid(deepcopy(day.reports)), None)
            except StrategyFault as fault:
                yield ReplayedDay(day, None, fault)
