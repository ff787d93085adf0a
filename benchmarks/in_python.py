"""The cases that `run.py` times through the Python API. Each returns one number."""

import os
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
from harness import TACAA

import sim
from protocol import BidBundle, DailyReports, Rules
from sim.batch import OUTSIDE, Batch
from strategies import Player, Spec, Strategy, choose_ads, value_per_click

SEED = 31
RIVALS = ["value", "fsm", "constant", "value", "fsm", "dummy", "dummy"]
ACTION, SHARE = -0.15, 0.425**2  # the environments' action, and the share of a click's value that it bids


class SameBids(Strategy):
    batched = True

    def start(self) -> None:
        self.bundle = BidBundle(SHARE * value_per_click(self.game), choose_ads(self.game, "sorting"))

    def bid(self, reports: DailyReports) -> BidBundle:
        return self.bundle


def _warm_seconds(job: Callable[[], object], repeats: int = 3) -> float:
    job()
    began = time.perf_counter()
    for _ in range(repeats):
        job()
    return (time.perf_counter() - began) / repeats


def simulate(games: int) -> float:
    """Seconds a game."""
    return _warm_seconds(lambda: sim.simulate([SameBids, *RIVALS], games, SEED, workers=1)) / games


def vector_env(games: int) -> float:
    """Its rate over that of `simulate` with the same bids."""
    env, actions = sim.AdAuctionVectorEnv(games, RIVALS), np.full((games, 16), ACTION, np.float32)

    def episode() -> None:
        env.reset(seed=SEED)
        for _ in range(60):
            env.step(actions)

    return simulate(512) * games / _warm_seconds(episode, 1024 // games)


def single_env() -> float:
    """Seconds a game."""
    env = sim.AdAuctionEnv(RIVALS)

    def episode() -> None:
        env.reset(seed=SEED)
        while not env.step(np.full(16, ACTION, np.float32))[2]:
            pass

    return _warm_seconds(episode, 20)


def parallel_env() -> float:
    """Seconds a game."""
    env = sim.AdAuctionParallelEnv()

    def episode() -> None:
        env.reset(seed=SEED)
        while env.agents:
            env.step({agent: np.full(16, ACTION, np.float32) for agent in env.agents})

    return _warm_seconds(episode, 20)


def planner_days(longest: int) -> float:
    """Seconds that a lone `planner` thinks: in a game, or on its longest day."""

    seat = np.zeros(1, np.int64)
    for game in range(2):  # the first loads the compiled code, as a live agent does before it logs in
        market = sim.Market(Rules(), SEED, [game])
        batch = Batch(market, [*map(Spec.parse, sim.SPARRING_FIELD)], [OUTSIDE, *range(7)])
        began = time.perf_counter()
        player, days = Player("planner", market.info(seat).row(0)), []
        for _ in range(market.rules.days):
            days.append(time.perf_counter() - began)
            batch.step()
            began = time.perf_counter()
            market.apply(seat, player.bid(market.reports(seat).row(0)))
    return max(days) if longest else sum(days)


def live_latency() -> float:
    """The 99th percentile, in milliseconds."""
    from live_latency import latencies

    return float(np.percentile(next(iter(latencies("fsm", 10).values())), 99))


def hosted_games(games: int) -> float:
    """Seconds a game, with the live agent's start-up."""
    server = sim.Server(sim.ServerPlan(seats=RIVALS, games=games, seed=SEED), port=0)
    play = ("play", "--port", server.port, "--name", "timed", "--strategy", "fsm", "--games", games)
    began = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        [*TACAA, *map(str, play)], env={**os.environ, "TACAA_PASSWORD": "timed"}, stdout=quiet, stderr=quiet
    ):
        server.run()
    return (time.perf_counter() - began) / games


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*map(int, sys.argv[2:])))
