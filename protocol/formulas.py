"""The formulas of the rules. They use arithmetic alone, so they serve numbers, arrays and compiled code."""

from typing import Any


def boost_odds(probability: Any, factor: Any) -> Any:
    """The probability whose odds are `factor` times those of `probability`."""
    return probability * factor / (probability * factor + 1.0 - probability)


def capacity_penalty(window_sales: Any, capacity: Any, discount: Any) -> Any:
    """What multiplies the conversion rate after `window_sales` sales in the window, today's included."""
    return discount ** ((window_sales - capacity) * (window_sales > capacity))
