"""Train linear_policy.py in the vector environment, by random search with opposite changes.

python examples/train_policy.py policy.json
"""

import argparse
from pathlib import Path

import numpy as np
from linear_policy import WEIGHTS, linear

from protocol import Rules
from sim import AdAuctionVectorEnv
from strategies import write_genome

RIVALS = ["value", "value", "value", "constant:bid=0.5,ad=exact"]
GAMES, SPREAD, STEP = 32, 0.03, 0.03


def profits(env: AdAuctionVectorEnv, weights: np.ndarray, seed: int) -> np.ndarray:
    """Play a game with each row of weights."""
    observations, _ = env.reset(seed=seed)
    total, over = np.zeros(env.num_envs), np.zeros(env.num_envs, bool)
    while not over.all():
        observations, rewards, over, _, _ = env.step(linear(weights, observations))
        total += rewards
    return total


def train(rounds: int, seed: int) -> np.ndarray:
    env, rng, weights = AdAuctionVectorEnv(GAMES, RIVALS), np.random.default_rng(seed), np.zeros(WEIGHTS)
    for number in range(1, rounds + 1):
        # Opposite changes meet the same markets, so their difference owes little to luck.
        changes, markets = rng.standard_normal((GAMES, WEIGHTS)), int(rng.integers(2**32))
        up, down = (profits(env, weights + sign * SPREAD * changes, markets) for sign in (1, -1))
        weights += STEP * (up - down) @ changes / (GAMES * np.std(up - down))
        if number == 1 or number % 5 == 0:
            print(f"round {number}: mean profit {np.mean([up, down]):,.0f}")
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train the linear policy.")
    parser.add_argument("out", type=Path, help="the genome file to write")
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.out.exists():
        parser.error(f"{args.out} already exists")
    record = {"seed": args.seed, "rounds": args.rounds, "rules": Rules().as_json(), "rivals": RIVALS}
    write_genome(args.out, "linear_policy.py", {"weights": train(args.rounds, args.seed)}, **record)
