"""The formulas of the rules. They serve numbers, arrays and compiled code."""

from typing import Any

import numpy as np


def boost_odds(probability: Any, factor: Any) -> Any:
    """The probability whose odds are `factor` times those of `probability`."""
    return probability * factor / (probability * factor + 1.0 - probability)


def capacity_penalty(window_sales: Any, capacity: Any, discount: Any) -> Any:
    """What multiplies the conversion rate after `window_sales` sales in the window, today's included."""
    return discount ** ((window_sales - capacity) * (window_sales > capacity))


def sales_from_demand(demand: Any, excess: Any, decay: Any) -> Any:
    """The sales expected from a `demand` that would all buy but for the penalty: the penalty's integral.

    `excess` is the window's sales so far less capacity, and `decay` is `-log(discount)`.
    """
    free = np.minimum(np.maximum(-excess, 0.0), demand)
    decay = np.maximum(decay, 1e-200)
    return free + np.log1p(decay * np.exp(-decay * np.maximum(excess, 0.0)) * (demand - free)) / decay
