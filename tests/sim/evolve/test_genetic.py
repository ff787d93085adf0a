"""The operators of the paper's section III-B."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.evolve.genetic import crossover, first_population, mutate, next_population, roulette
from sim.evolve.paper_search import draw_seating


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def test_the_first_population_has_one_constant_bidder_and_uniform_others(rng):
    population = first_population(16, rng)
    assert population.shape == (16, 252)
    assert population.any(axis=1).tolist() == [False] + [True] * 15
    assert np.quantile(population[1:], [0, 0.25, 0.5, 1]) == pytest.approx([-1, -0.5, 0, 1], abs=0.05)


@pytest.mark.parametrize(
    ("fitness", "shares"), [([10, 30, 0, -50], [0.25, 0.75, 0, 0]), ([-1, -9, 0, -3], [0.25] * 4)]
)
def test_roulette_follows_profit_and_counts_a_loss_as_nothing(fitness, shares, rng):
    picks = roulette(np.array(fitness, float), (20_000,), rng)
    assert np.bincount(picks, minlength=4) / 20_000 == pytest.approx(shares, abs=0.01)


@pytest.mark.parametrize(
    ("parents", "low", "high"), [((0.4, 0.0), -0.1, 0.5), ((0.3, 0.3), 0.3, 0.3), ((-0.9, 0.3), -1, 0.6)]
)
def test_crossover_is_uniform_on_the_widened_interval(parents, low, high, rng):
    children = crossover(*(np.full(20_000, allele) for allele in parents), rng)
    assert np.quantile(children, np.linspace(0, 1, 21)) == pytest.approx(
        np.linspace(low, high, 21), abs=0.015
    )


def test_mutation_replaces_one_gene_in_fifty(rng):
    genes = mutate(np.full(100_000, 0.9), rng)
    fresh = genes[genes != 0.9]
    assert len(fresh) == pytest.approx(2000, abs=130)
    assert np.quantile(fresh, [0, 0.5, 1]) == pytest.approx([-1, 0, 1], abs=0.06)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.floats(-1e6, 1e6), min_size=16, max_size=16), st.integers(0, 2**32))
def test_one_elite_survives_and_genes_stay_in_range(fitness, seed):
    rng = np.random.default_rng(seed)
    parents = rng.choice([np.nextafter(-1, 0), 0.0, 1.0], (16, 252))
    children = next_population(parents, np.array(fitness), rng)
    assert children.shape == parents.shape
    assert (children[0] == parents[np.argmax(fitness)]).all()
    assert children.min() > -1 and children.max() <= 1


def test_sixteen_chromosomes_play_two_of_four_games_each(rng):
    seating = draw_seating(16, 2, rng)
    assert seating.shape == (4, 8)
    assert np.bincount(seating.ravel()).tolist() == [2] * 16
    assert all(len(set(game)) == 8 for game in seating)
