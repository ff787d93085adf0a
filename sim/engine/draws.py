"""Random draws at a few nanoseconds each. Each uses one number of the stream, and rises with it, so that
two strategies on the same market meet nearly the same luck."""

import math
from statistics import NormalDist

import numpy as np

from sim.engine.layout import State
from strategies.compiled import inlined, kernel

BURSTS, SEARCHES, CLICKS, MOVES = range(4)

_BITS = 11
_QUANTILES = (np.arange(1 << _BITS) + 0.5) / (1 << _BITS)
_NORMAL = np.array([NormalDist().inv_cdf(quantile) for quantile in _QUANTILES])
_NORMAL /= _NORMAL.std()
_EXPONENTIAL = np.log1p(-_QUANTILES) / np.log1p(-_QUANTILES).mean()
_BIT = np.array([0.0, 1.0])
#: From this variance on, the skew-corrected normal curve gives a binomial's mean to within 0.1%.
_SMOOTH_VARIANCE = 3.0


@kernel
def _next_bits(day: State) -> np.uint64:
    """SplitMix64 (Steele, Lea and Flood, 2014)."""
    day.stream += np.uint64(0x9E3779B97F4A7C15)
    z = day.stream
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@kernel
def open_stream(day: State, game: State, date: int, purpose: int) -> None:
    """Start the stream for one purpose on one day, whatever was drawn before."""
    day.stream = game.key + np.uint64(4 * date + purpose)
    day.stream = _next_bits(day)


@kernel
def uniform(day: State) -> float:
    return float(np.int64(_next_bits(day) >> np.uint64(11))) * 2.0**-53


@kernel
def exponential(day: State) -> float:
    return _EXPONENTIAL[_next_bits(day) >> np.uint64(64 - _BITS)]


@inlined
def _either(bit: int, one: float, zero: float) -> float:
    """Choose between finite numbers. Without AVX-512, an `if` here compiles to a branch."""
    return _BIT[bit] * one + _BIT[1 - bit] * zero


@inlined
def _power(base: float, exponent: int) -> float:
    """Squaring with a fixed number of steps, which has no branch to mispredict."""
    if exponent >= 1 << 12:
        return math.exp(exponent * math.log(base))
    result = 1.0
    for bit in range(6):
        result *= _either(exponent >> bit & 1, base, 1.0)
        base *= base
    if exponent >= 1 << 6:
        for bit in range(6, 12):
            result *= _either(exponent >> bit & 1, base, 1.0)
            base *= base
    return result


@inlined
def binomial(day: State, trials: int, p: float) -> int:
    u = uniform(day)
    variance = trials * p * (1.0 - p)
    if variance >= _SMOOTH_VARIANCE:
        z = _NORMAL[np.uint64(np.int64(u * (1 << _BITS)))]
        # Rounding adds 1/12 to the variance.
        value = trials * p + math.sqrt(variance - 1 / 12) * z + (1.0 - 2.0 * p) * (z * z - 1.0) * (1 / 6)
        return min(max(int(value + 0.5), 0), trials)
    if not variance > 0.0:
        return trials if p >= 1.0 else 0
    flip = p > 0.5
    if flip:
        p, u = 1.0 - p, 1.0 - u
    odds = p / (1.0 - p)
    mass = _power(1.0 - p, trials)
    count = 0
    while u > mass > 0.0 and count < trials:
        u -= mass
        mass *= odds * (trials - count) / (count + 1)
        count += 1
    return trials - count if flip else count


@inlined
def gamma(day: State, mean: float) -> float:
    """A gamma variable whose variance equals its mean (Wilson and Hilferty, 1931); below 1, exponential."""
    spread = 1.0 / (9.0 * max(mean, 1.0))
    root = max(1.0 - spread + math.sqrt(spread) * _NORMAL[_next_bits(day) >> np.uint64(64 - _BITS)], 0.01)
    return mean * root * root * root
