"""The paper's three measures of error."""

import numpy as np

from protocol.queries import Floats

METRICS = ("mse", "mae", "mape")


def losses(prices: Floats, predicted: Floats) -> dict[str, Floats]:
    """Per metric, each row's term in it."""
    miss = np.abs(prices - predicted)
    return {"mse": miss**2, "mae": miss, "mape": miss / prices}


def errors(prices: Floats, predicted: Floats) -> dict[str, float]:
    """The number of rows, and METRICS. MAPE is a fraction."""
    return {
        "rows": len(prices),
        **{name: float(loss.mean()) for name, loss in losses(prices, predicted).items()},
    }


def shown(scores: dict[str, float]) -> list[str]:
    """METRICS with the paper's four decimals."""
    return [f"{scores[name]:.4f}" for name in METRICS]
