"""The `fsm` strategy: either encoding, behind one name."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from protocol import BidBundle, DailyReports, UserError
from strategies.fsm.paper import PaperMachine
from strategies.fsm.rich import RichMachine
from strategies.parameters import param, parameters_of

_MACHINES: dict[str, Any] = {"paper": PaperMachine, "rich": RichMachine}


class StateMachine(PaperMachine, RichMachine):
    """An evolved state machine: that of Munsey et al. (2010), or one with richer states."""

    genomes = Path(__file__).parent / "genomes"

    encoding: Literal["paper", "rich"] = param("paper", "Which machine plays; each has its own tables.")
    opening: Literal["fixed", "cpc"] = param("fixed", "cpc: bid predicted prices on days 1 and 2.")
    model: Path | None = param(None, "The price model for opening=cpc. Default: the year's shipped one.")

    @classmethod
    def parameters_in_use(cls, values: Mapping[str, Any]) -> Collection[str]:
        return parameters_of(_MACHINES[values["encoding"]])

    def start(self) -> None:
        for name, parameter in parameters_of(PaperMachine).items():
            if self.encoding != "paper" and np.any(getattr(self, name) != parameter.default):
                raise UserError(f"{name} has no effect on the {self.encoding} encoding; add encoding=paper")
        self.machine = _MACHINES[self.encoding]
        self.machine.start(self)
        if self.opening == "cpc":
            from strategies.cpc.opening import opening_bids

            self.bids = opening_bids(self.game, self.model)

    def bid(self, reports: DailyReports) -> BidBundle:
        bundle = self.machine.bid(self, reports)
        return replace(bundle, bids=self.bids) if self.opening == "cpc" and reports.day < 2 else bundle
