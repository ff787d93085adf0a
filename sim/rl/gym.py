"""Gymnasium environments: the first seat learns, against chosen strategies."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from protocol import Rules, UserError
from protocol.extras import needs_extra
from sim.rl.episodes import Episodes, Observations
from strategies.policy import FEATURE_LIMIT, Encoding
from strategies.spec import SpecLike

with needs_extra("rl"):
    import gymnasium
    from gymnasium.spaces import Box
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space

#: Raise the version with any change to the default encoding, the rewards or the engine's results.
ENV_ID = "tacaa/AdAuction-v0"


def spaces(encoding: type[Encoding]) -> tuple[Box, Box]:
    """One learner's observation space and action space."""
    return (
        Box(-FEATURE_LIMIT, FEATURE_LIMIT, (encoding.observation_size,), np.float32),
        Box(-1.0, 1.0, (encoding.action_size,), np.float32),
    )


class AdAuctionEnv(gymnasium.Env[Any, Any]):
    """An episode is a game and a step is a day. Seats that `rivals` leaves empty get `dummy`."""

    def __init__(
        self,
        rivals: Sequence[SpecLike] = (),
        rules: Rules | int = 2009,
        encoding: type[Encoding] = Encoding,
        render_mode: None = None,
    ) -> None:
        self._episodes = Episodes(1, 1, rivals, rules, encoding)
        self.observation_space, self.action_space = spaces(encoding)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        super().reset(seed=seed)
        return self._episodes.reset(seed)[0], {}

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        observations, rewards = self._episodes.step(np.asarray(action)[None])
        info = {key: values.item() for key, values in self._episodes.totals().items()}
        return observations[0], rewards.item(), self._episodes.over, False, info


class AdAuctionVectorEnv(VectorEnv[Any, Any, Any]):
    """`num_envs` games in one batch. They end together, and the step after that starts the next ones."""

    def __init__(
        self,
        num_envs: int = 128,
        rivals: Sequence[SpecLike] = (),
        rules: Rules | int = 2009,
        encoding: type[Encoding] = Encoding,
        render_mode: None = None,
    ) -> None:
        self._episodes = Episodes(num_envs, 1, rivals, rules, encoding)
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.single_observation_space, self.single_action_space = spaces(encoding)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        if np.ndim(seed):  # type: ignore[arg-type]
            raise UserError("give one seed, not a list: each game's draws follow from it and its number")
        if not np.all((options or {}).get("reset_mask", True)):
            raise UserError("the games of a batch start together, so reset_mask must select them all")
        super().reset(seed=seed)
        return self._episodes.reset(seed), {}

    def step(self, actions: Any) -> tuple[Observations, Any, Any, Any, dict[str, Any]]:
        if self._episodes.over:
            observations, rewards = self._episodes.reset(), np.zeros(self.num_envs)
        else:
            observations, rewards = self._episodes.step(actions)
        ended = np.full(self.num_envs, self._episodes.over)
        totals = self._episodes.totals()
        info = totals | {f"_{key}": ended.copy() for key in totals}
        return observations, rewards, ended, np.zeros(self.num_envs, bool), info


gymnasium.register(
    ENV_ID, entry_point=f"{__name__}:AdAuctionEnv", vector_entry_point=f"{__name__}:AdAuctionVectorEnv"
)
