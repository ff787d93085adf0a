"""The PettingZoo environment: several seats learn at once."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from protocol import Rules, UserError
from protocol.extras import needs_extra
from protocol.queries import N_SEATS
from sim.rl.episodes import Episodes, Observations
from sim.rl.gym import Box, spaces
from strategies.policy import Encoding
from strategies.spec import SpecLike

with needs_extra("rl"):
    from pettingzoo import ParallelEnv


class AdAuctionParallelEnv(ParallelEnv[str, Observations, Any]):
    """`learners` take the first seats, by default all that `rivals` leaves. Empty seats get `dummy`."""

    def __init__(
        self,
        learners: int | None = None,
        rivals: Sequence[SpecLike] = (),
        rules: Rules | int = 2009,
        encoding: type[Encoding] = Encoding,
        render_mode: None = None,
    ) -> None:
        if learners is None:
            learners = max(1, N_SEATS - (1 if isinstance(rivals, str) else len(rivals)))
        self._episodes = Episodes(1, learners, rivals, rules, encoding)
        self.metadata = {"name": "ad_auction_v0", "render_modes": []}
        self.render_mode = None
        self.possible_agents = [f"advertiser_{seat}" for seat in range(learners)]
        self.agents: list[str] = []
        self._spaces = {agent: spaces(encoding) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> Box:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Box:
        return self._spaces[agent][1]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observations], dict[str, Any]]:
        observations = self._episodes.reset(seed)
        self.agents = list(self.possible_agents)
        return self._by_agent(observations), {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, Any]) -> tuple[Any, Any, Any, Any, Any]:
        if not self.agents:
            raise UserError("no game is running; call reset() first")
        for agent in self.agents:
            if agent not in actions or np.shape(actions[agent]) != self.action_space(agent).shape:
                raise UserError(f"{agent} needs an action of shape {self.action_space(agent).shape}")
        observations, rewards = self._episodes.step([actions[agent] for agent in self.agents])
        seats, over, totals = range(len(self.agents)), self._episodes.over, self._episodes.totals()
        if over:
            self.agents = []
        return (
            self._by_agent(observations),
            self._by_agent(rewards.tolist()),
            dict.fromkeys(self.possible_agents, over),
            dict.fromkeys(self.possible_agents, False),
            self._by_agent({key: values.item(seat) for key, values in totals.items()} for seat in seats),
        )

    def _by_agent(self, values: Any) -> dict[str, Any]:
        return dict(zip(self.possible_agents, values, strict=True))
