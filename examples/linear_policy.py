"""A small learned bidder. train_policy.py fits its weights, and `linear_policy.py:genome=FILE` plays them."""

import numpy as np

from strategies import Encoding, Policy, Vector, param

QUERIES = Encoding.action_size
OWN = len(Encoding.QUERY_FEATURES)
WEIGHTS = OWN + len(Encoding.GAME_FEATURES) + 1


def linear(weights: np.ndarray, observations: np.ndarray) -> np.ndarray:
    """Each query's action, from its own features and the game's. Both arguments have a row per game."""
    own = observations[:, : OWN * QUERIES].reshape(-1, OWN, QUERIES)
    common = observations[:, OWN * QUERIES :]
    level = (weights[:, OWN:-1] * common).sum(axis=1, keepdims=True) + weights[:, -1:]
    return np.tanh((weights[:, :OWN, None] * own).sum(axis=1) + level)


class LinearPolicy(Policy):
    """One linear rule for all queries."""

    weights: Vector = param((0.0,) * WEIGHTS, "By feature, then a constant.", low=-5, high=5)

    def act(self, observations: np.ndarray) -> np.ndarray:
        return linear(self.weights, observations)
