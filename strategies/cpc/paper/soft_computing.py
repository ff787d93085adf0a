"""The paper's two learners that scikit-learn lacks: genetic programming and the neuro-fuzzy system."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

from protocol.queries import Floats
from strategies.cpc.extra import library


class GeneticProgramming(RegressorMixin, BaseEstimator):
    """Evolves a formula with gplearn. Fitness is MAPE, or the absolute error for log prices."""

    def __init__(
        self, population: int = 2000, generations: int = 25, relative: bool = True, random_state: int = 0
    ) -> None:
        self.population = population
        self.generations = generations
        self.relative = relative
        self.random_state = random_state

    def fit(self, X: Floats, y: Floats) -> Self:
        search = library("gplearn.genetic").SymbolicRegressor(
            population_size=self.population, warm_start=True, low_memory=True, random_state=self.random_state
        )
        # Its constants lie between -1 and 1, so the targets are brought there. Neither fitness minds.
        middle = float(np.median(y))
        self.scale_, self.offset_ = (middle, 0.0) if self.relative else (1.0, middle)
        y = (y - self.offset_) / self.scale_
        elite = None
        for generation in range(1, self.generations + 1):
            # The absolute error weighted by 1 / price is proportional to MAPE.
            search.set_params(generations=generation).fit(X, y, 1 / y if self.relative else None)
            # gplearn has no elitism, so the best program is carried over by hand.
            programs = search._programs[-1]
            if elite is not None:
                programs[np.argmax([program.raw_fitness_ for program in programs])] = elite
            elite = min(programs, key=lambda program: program.raw_fitness_)
        self.program_: Any = elite
        return self

    def predict(self, X: Floats) -> Floats:
        return self.program_.execute(X) * self.scale_ + self.offset_


class NeuroFuzzy(RegressorMixin, BaseEstimator):
    """An adaptive neuro-fuzzy inference system, with two fuzzy sets per input and a rule per combination."""

    def __init__(self, epochs: int = 10, max_rows: int = 20_000, random_state: int = 0) -> None:
        self.epochs = epochs
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: Floats, y: Floats) -> Self:
        rows = np.random.default_rng(self.random_state).permutation(len(y))[: self.max_rows]
        system = library("anfis_toolbox").ANFISRegressor(
            n_mfs=2, epochs=self.epochs, random_state=self.random_state
        )
        self.system_ = system.fit(X[rows], y[rows])
        return self

    def predict(self, X: Floats) -> Floats:
        return np.ravel(self.system_.predict(X))
