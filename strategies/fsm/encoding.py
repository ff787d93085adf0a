"""The paper's chromosome: for each of 7 backorder states, a table of 6 positions by 6 specialty matches."""

import numpy as np

from protocol import DailyReports, GameInfo
from protocol.queries import Floats, Ints
from strategies.sales_window import SalesWindow

SHAPE = (7, 6, 6)
N_GENES = 252
#: Genes lie in ]-1, 1]: at -1 a bid would fall to 0, from where no factor could raise it.
LOWEST_GENE = float(np.nextafter(-1.0, 0.0))
#: Equation 2: the highest backorder of each state but the last.
STATE_BOUNDS = np.array([-101, -51, -26, -11, 0, 10])
POSITIONS = ("1", "2", "3", "4", "5", "> 5")


def backorder(window: SalesWindow, game: GameInfo, day: int) -> Floats:
    """Equation 1, for the bids that govern `day`: sales on days `day - W` to `day - 2`, less capacity.

    As printed, it counts no sales before day 1, although the server assumes some.
    """
    return window.total(max(day - game.window, 1), day - 2) - game.capacity


def state_of(backorders: Floats) -> Ints:
    return np.searchsorted(STATE_BOUNDS, backorders)


def position_row(reports: DailyReports) -> Ints:
    """The action table's row for each query: the average slot rounded half up, or the last if not shown."""
    # fmin passes over the NaN of an ad that was not shown.
    return np.fmin(reports.position - 0.5, len(POSITIONS) - 1).astype(np.int64)


def with_trends(genes: Floats, by_state: Floats, by_position: Floats, by_match: Floats) -> Floats:
    """The action tables, by state, position and match. Takes one chromosome or a batch."""
    trend = by_state[..., :, None, None] + by_position[..., None, :, None] + by_match[..., None, None, :]
    return np.clip(genes.reshape(trend.shape) + trend, LOWEST_GENE, 1)
