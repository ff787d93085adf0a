"""Seeds. Every stream stems from the run's seed and the game's number alone, through a one-way hash, so
that a strategy's generator does not lead to the market's."""

import hashlib
import secrets


def fresh_seed() -> int:
    return secrets.randbelow(2**32)


def derive(seed: int, *labels: object) -> int:
    """The seed of the stream that `labels` name."""
    text = ":".join(map(str, (seed, *labels)))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=16).digest(), "big")


def strategy_seed(seed: int, game: int, seat: int) -> int:
    return derive(seed, game, "seat", seat)
