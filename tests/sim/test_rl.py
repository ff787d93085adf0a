import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import sim
from protocol import TOTALS, BidBundle, Rules, UserError
from sim.batch import play_out
from sim.capacities import rotated
from sim.self_play import line_up
from strategies import Encoding, Policy, Strategy

gymnasium = pytest.importorskip("gymnasium")
zoo_checks = pytest.importorskip("pettingzoo.test")
gym_checks = pytest.importorskip("gymnasium.utils.env_checker")

EXAMPLES = Path(__file__).parents[2] / "examples"
RIVALS = ["value", "fsm", str(EXAMPLES / "pacer.py")]
SHORT = Rules.of(2010, {"game.length": 80})


def act(observations):
    """Depends on every feature."""
    return np.sin(observations.sum(axis=-1, keepdims=True) + observations[..., :16]) / 2


class Wavy(Policy):
    def act(self, observations):
        return act(observations)


@pytest.mark.filterwarnings("error")
def test_gymnasium_checks():
    assert sim.AdAuctionEnv
    gym_checks.check_env(gymnasium.make("tacaa/AdAuction-v0", rivals=RIVALS).unwrapped)


@pytest.mark.filterwarnings("error")
def test_pettingzoo_checks():
    zoo_checks.parallel_api_test(sim.AdAuctionParallelEnv(), num_cycles=100)
    zoo_checks.parallel_seed_test(lambda: sim.AdAuctionParallelEnv(2, RIVALS, 2010))


def test_the_vector_env_plays_the_games_of_sim_through_an_autoreset():
    env = sim.AdAuctionVectorEnv(3, RIVALS)
    observations, _ = env.reset(seed=5)
    totals = []
    for _ in range(2):
        profit = 0
        for day in range(60):
            observations, rewards, ended, cut, info = env.step(act(observations))
            assert observations in env.observation_space
            assert ended.tolist() == [day == 59] * 3 and not cut.any()
            profit += rewards
        np.testing.assert_allclose(profit, info["profit"])
        totals += np.array([info[key] for key in TOTALS]).T.tolist()
        observations, rewards, ended, _, info = env.step(act(observations))
        assert not (rewards.any() or ended.any() or info)
    assert totals == [game.totals[0].tolist() for game in sim.play_games([Wavy, *RIVALS], 6, 5, workers=1)]


def test_the_single_and_parallel_envs_play_the_games_of_sim():
    (game,) = sim.play_games([Wavy, Wavy, "value"], 1, 7, SHORT, workers=1)
    env = sim.AdAuctionEnv([Wavy, "value"], SHORT)
    (observation, info), ended = env.reset(seed=7), False
    while not ended:
        observation, _, ended, _, info = env.step(act(observation))
    assert info["profit"] == game.profit[0] != 0
    env = sim.AdAuctionParallelEnv(2, ["value"], SHORT)
    observations, _ = env.reset(seed=7)
    while env.agents:
        observations, *_, infos = env.step({agent: act(seen) for agent, seen in observations.items()})
    assert [info["profit"] for info in infos.values()] == game.profit[:2].tolist()


@pytest.mark.filterwarnings("error")
def test_vector_wrappers_work():
    assert sim.AdAuctionVectorEnv
    env = gymnasium.make_vec("tacaa/AdAuction-v0", 2, rules=SHORT)
    assert isinstance(env, sim.AdAuctionVectorEnv)
    env = gymnasium.wrappers.vector.DictInfoToList(gymnasium.wrappers.vector.RecordEpisodeStatistics(env))
    env.reset(seed=1)
    infos = [env.step(env.action_space.sample())[-1] for _ in range(17)]
    for info in (*infos[7], *infos[16]):
        assert info["episode"]["l"] == 8 and info["episode"]["r"] == pytest.approx(info["profit"])


def test_an_own_encoding():
    class Budget(Encoding):
        observation_size = action_size = 1

        def features(self, reports):
            return reports.balance / 1e4

        def bundle(self, actions):
            return BidBundle(3.0, campaign_limit=50 * (actions + 1))

    env = sim.AdAuctionEnv(rules=SHORT, encoding=Budget)
    assert env.reset(seed=1)[0].shape == env.action_space.shape == (1,)
    assert 600 < [env.step([5.0])[-1] for _ in range(8)][-1]["cost"] < 700


def test_misuse_is_named():
    class Broken(Strategy):
        def bid(self, reports):
            return BidBundle(1 / (1 - reports.day))

    env = sim.AdAuctionEnv([Broken])
    with pytest.raises(UserError, match="call reset"):
        env.step(np.zeros(16))
    env.reset()
    for action, message in (
        (np.zeros(3), "shape"),
        (np.full(16, np.nan), "NaN"),
        (np.zeros(16), "rival Broken failed on day 1"),
        (np.zeros(16), "call reset"),
    ):
        with pytest.raises(UserError, match=message):
            env.step(action)
    with pytest.raises(UserError, match="8 seats"):
        sim.AdAuctionEnv(["dummy"] * 8)
    with pytest.raises(UserError, match="one seed"):
        sim.AdAuctionVectorEnv(2).reset(seed=[1, 2])


def test_a_policy_needs_no_extra_and_an_environment_names_it():
    code = (
        "import sys; sys.modules['gymnasium'] = None; from strategies import Policy; print('loaded');"
        "from sim import AdAuctionEnv"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "loaded\n" and ".[rl]" in result.stderr.splitlines()[-1]


def test_the_example_learns_and_plays_live(tmp_path):
    genome = tmp_path / "policy.json"
    subprocess.run([sys.executable, EXAMPLES / "train_policy.py", genome, "--rounds", "4"], check=True)
    plugin = str(EXAMPLES / "linear_policy.py")
    before, after = (
        sim.simulate([spec, *["value"] * 3, "constant:bid=0.5,ad=exact"], 16, 1, workers=1).profit[0]
        for spec in (plugin, f"{plugin}:genome={genome}")
    )
    assert after > 1.1 * before

    tacaa, spec = [sys.executable, "-c", "import agent; agent.main()"], f"{plugin}:genome={genome}"
    serve = [*tacaa, "serve", "--port=0", "--seed=3", "--timeout=120"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True, cwd=tmp_path) as server:
        try:
            port = next(found[1] for line in server.stderr if (found := re.search(r"127.0.0.1:(\d+)", line)))
            play = [*tacaa, "play", f"--port={port}", f"--strategy={spec}", "--json"]
            live = json.loads(subprocess.check_output(play, cwd=tmp_path))
        finally:
            server.kill()
    market = sim.Market(Rules(), 3, [0], rotated(Rules(), 3, 0))  # as the server deals it
    play_out(lambda: market, line_up([spec]), range(8))
    assert live["profit"] == pytest.approx(market.totals[0, 0, 0], abs=0.01)
