"""Scoring the default model's estimates against true prices."""

from typing import Any

import numpy as np

from protocol.queries import Floats
from strategies.cpc.blend.judge import FAMILIAR
from strategies.cpc.blend.regressor import Estimates
from strategies.cpc.metrics import errors


def evaluate_cpc(estimates: Estimates, prices: Floats) -> dict[str, Any]:
    """Errors and intervals over all rows, and under `groups` by how near the training keywords come.

    `width` is the median of an interval's high end over its low end.
    """

    def scores(rows: Any) -> dict[str, float]:
        low, high, true = estimates.low[rows], estimates.high[rows], prices[rows]
        return {
            **errors(true, estimates.cpc[rows]),
            "coverage": float(np.mean((low <= true) & (true <= high))),
            "width": float(np.median(high / low)),
        }

    groups = {"twin": estimates.twin, "no_twin": ~estimates.twin, "strange": estimates.similarity < FAMILIAR}
    return {
        **scores(slice(None)),
        "groups": {name: scores(rows) for name, rows in groups.items() if rows.any()},
    }
