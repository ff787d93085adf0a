"""Opening bids from predicted prices, for the two days that are bid without market data."""

from pathlib import Path
from typing import Any

import numpy as np

from protocol import GameInfo
from protocol.queries import Floats
from strategies.cpc.game.model import predicted_prices
from strategies.valuation import value_per_click

#: A bid over the price that it is meant to pay: an advertiser pays only what it takes to beat the next one.
MARKUP = 1.2
#: Past capacity a click brings far less than its full value, so a price above this share of it is declined.
MAX_SHARE = 0.25


def opening_bids(game: GameInfo, model: Path | None = None, markup: Any = MARKUP) -> Floats:
    """A bid for each query, in one game or a batch. Without `model`, the year's shipped one is used."""
    return np.minimum(markup * predicted_prices(game, model), MAX_SHARE * value_per_click(game))
