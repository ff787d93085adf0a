"""The genetic operators of Munsey et al., section III-B. A population has a row per chromosome."""

import numpy as np
from numpy.random import Generator

from protocol.queries import Floats, Ints
from strategies.fsm.encoding import LOWEST_GENE, N_GENES

ALPHA = 0.25
MUTATION_RATE = 0.02


def first_population(size: int, rng: Generator) -> Floats:
    """Random chromosomes, and one constant bidder."""
    return np.vstack([np.zeros(N_GENES), _between(-1.0, 1.0, rng.random((size - 1, N_GENES)))])


def next_population(population: Floats, fitness: Floats, rng: Generator) -> Floats:
    """The fittest chromosome, then a child of each selected pair."""
    first, second = population[roulette(fitness, (2, len(population) - 1), rng)]
    return np.vstack([population[fitness.argmax()], mutate(crossover(first, second, rng), rng)])


def roulette(fitness: Floats, shape: tuple[int, ...], rng: Generator) -> Ints:
    """Picks in proportion to profit. A loss counts as no profit; if nobody has any, all are equal."""
    weights = np.maximum(fitness, 0)
    return rng.choice(len(fitness), shape, p=weights / weights.sum() if weights.any() else None)


def crossover(first: Floats, second: Floats, rng: Generator) -> Floats:
    """BLX-alpha, equation 4. The interval is cut to ]-1, 1] first, so no genes pile up at the ends."""
    margin = ALPHA * abs(first - second)
    low = np.maximum(np.minimum(first, second) - margin, -1)
    high = np.minimum(np.maximum(first, second) + margin, 1)
    return _between(low, high, rng.random(first.shape))


def mutate(children: Floats, rng: Generator) -> Floats:
    fresh = _between(-1.0, 1.0, rng.random(children.shape))
    return np.where(rng.random(children.shape) < MUTATION_RATE, fresh, children)


def diversity(population: Floats) -> float:
    return float(population.std(axis=0).mean())


def _between(low: Floats | float, high: Floats | float, draws: Floats) -> Floats:
    return np.maximum(high - draws * (high - low), LOWEST_GENE)
