"""Estimation: how many users search for each product, from our impressions."""

import numpy as np

from protocol import FOCUS_LEVEL, SEARCHERS, DailyReports, GameInfo, Rules
from protocol.queries import N_PRODUCTS, N_QUERIES, Floats

_SEARCHING = 4  # states per product: browsing, then the three focus levels
_SIZE = N_PRODUCTS * _SEARCHING + 1  # the last entry is the number of users per product
#: The share of each state that buys on a day, in a market of competent bidders.
_BUYING = np.array([0.07, 0.02, 0.06, 0.15])
#: By query, product and state: the chance that a user types the query.
_TYPING = (
    SEARCHERS[:, :, None]
    * np.array([[1 / 3, 1, 0, 0], [1 / 6, 0, 1 / 2, 0], [1 / 3, 0, 0, 1]])[FOCUS_LEVEL][:, None]
)
_OBSERVED = np.pad(_TYPING.reshape(N_QUERIES, -1), ((0, 0), (0, 1)))
_DIAGONAL = np.arange(_SIZE - 1)


class UserTracker:
    """A Kalman filter over every product's users. A burst is a large surprise in the browsing state."""

    def __init__(self, game: GameInfo, horizon: int) -> None:
        rules, games = Rules.of(game.year), len(game.capacity)
        calm, burst = rules.moves[:, 0, 1]
        chance = 0.75 * rules.burst_probability + 0.25 * rules.successive_burst_probability
        self._burst_variance = chance * (1 - chance) * (burst - calm) ** 2
        self._buy = np.array([rules.browsers_buy, 1, 1, 1])
        arriving = np.array([calm + chance * (burst - calm), 0, 0, 0])
        within = rules.moves[0, 1:5, 1:5].T * (1 - _BUYING * self._buy) - arriving[:, None]
        self._step = np.eye(_SIZE)
        self._step[:-1, :-1] = np.kron(np.eye(N_PRODUCTS), within)
        self._step[:-1, -1] = np.tile(arriving, N_PRODUCTS)
        powers = [np.linalg.matrix_power(self._step, ahead) for ahead in range(1, horizon + 2)]
        self._searches_ahead = np.concatenate([_OBSERVED @ power for power in powers])
        self._mean = np.zeros((1, _SIZE, 1))
        self._mean[:, -1] = rules.population
        self._covariance = np.zeros((1, _SIZE, _SIZE))
        self._covariance[:, -1, -1] = (0.05 * rules.population) ** 2
        for _ in range(rules.warm_up_days - 1):
            self.advance()
        self._mean, self._covariance = (
            state.repeat(games, axis=0) for state in (self._mean, self._covariance)
        )

    def advance(self) -> None:
        """Move on by one day."""
        users = self._users(self._mean)
        noise = 0.3 * users + (0.02 * users) ** 2 + 1
        noise[..., 0] += self._burst_variance * (self._mean[:, -1] - users.sum(axis=-1)) ** 2
        self._mean = self._step @ self._mean
        self._covariance = self._step @ self._covariance @ self._step.T
        self._covariance[:, _DIAGONAL, _DIAGONAL] += noise.reshape(len(noise), -1)

    def observe(self, reports: DailyReports, share: Floats, doubt: Floats) -> None:
        """Our ads ran for `share` of the reported day, give or take the fraction `doubt`."""
        expected = (_OBSERVED @ self._mean)[..., 0]
        seen = (reports.impressions > 0) & (share > 0)
        searches = np.where(seen, reports.impressions / np.maximum(share, 1e-3), expected)
        noise = np.where(seen, 20 + 0.15 * searches + (doubt * searches) ** 2, 1e14)
        cross = _OBSERVED @ self._covariance
        spread = cross @ _OBSERVED.T + noise[..., None] * np.eye(N_QUERIES)
        gain = cross.swapaxes(1, 2) @ np.linalg.inv(spread)
        self._mean = np.maximum(self._mean + gain @ (searches - expected)[..., None], 0)
        shrunk = self._covariance - gain @ cross
        self._covariance = (shrunk + shrunk.swapaxes(1, 2)) / 2

    def audience(self, ahead: int) -> tuple[Floats, Floats]:
        """By query and product: the searches `ahead` days after the reported one, and those that can buy."""
        mean = self._mean
        for _ in range(ahead):
            mean = self._step @ mean
        users = self._users(mean).swapaxes(1, 2)
        browsing = users[:, :1] * _TYPING[..., 0]
        focused = users[:, 1 + FOCUS_LEVEL] * _TYPING[np.arange(N_QUERIES), :, 1 + FOCUS_LEVEL]
        searches = browsing + focused
        return searches, searches if self._buy[0] else focused

    def outlook(self) -> Floats:
        """By day from today, and by query: the expected searches."""
        return (self._searches_ahead @ self._mean).reshape(len(self._mean), -1, N_QUERIES)

    @staticmethod
    def _users(mean: Floats) -> Floats:
        return np.maximum(mean[:, :-1, 0], 0).reshape(len(mean), N_PRODUCTS, _SEARCHING)
