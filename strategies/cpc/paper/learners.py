"""The paper's eight learners (its section 4.2), as one estimator over KeywordFeatures' output."""

import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import ConvergenceWarning
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import FeatureUnion, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR, LinearSVR
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.validation import check_is_fitted

from protocol.errors import unknown
from protocol.queries import Floats
from strategies.cpc.paper.soft_computing import GeneticProgramming, NeuroFuzzy

LEARNERS = ("LR", "PR2", "PR3", "RT", "GP", "NF", "BPN", "SVR")
EXACT_SVR_ROWS = 20_000
_GRID_ROWS = 1_500
_LANDMARKS = 500


class PaperRegressor(RegressorMixin, BaseEstimator):
    """One of LEARNERS. Predictions stay within the range of the training prices.

    The paper fits prices as they are; `log_prices` fits their logs. `quick` shrinks the genetic search.
    """

    def __init__(
        self, learner: str = "SVR", log_prices: bool = False, quick: bool = False, random_state: int = 0
    ) -> None:
        self.learner = learner
        self.log_prices = log_prices
        self.quick = quick
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike) -> Self:
        if self.learner not in LEARNERS:
            raise unknown("learner", self.learner, LEARNERS)
        target = np.log(y) if self.log_prices else np.asarray(y, float)
        self.range_ = target.min(), target.max()
        # Only the length exceeds 1. Left as it is, it would swamp every distance.
        self.scale_ = 1 / np.maximum(X.max(axis=0).toarray().ravel(), 1)
        X = self._scaled(X)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # the iteration limits are deliberate
            self.regressor_ = self._build(X, target).fit(X, target)
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        target = np.clip(self.regressor_.predict(self._scaled(X)), *self.range_)
        return np.exp(target) if self.log_prices else target

    def _scaled(self, X: Any) -> Any:
        return X.multiply(self.scale_).tocsr()

    def _build(self, X: Any, target: Floats) -> Any:
        seed = self.random_state

        def reduced(dimensions: int, regressor: Any) -> Any:
            return make_pipeline(
                TruncatedSVD(min(dimensions, *X.shape), random_state=seed), StandardScaler(), regressor
            )

        def with_kernel(regressor: Any, **kernel: Any) -> Any:
            # A few hundred landmarks miss most rare words, so the features also pass through as they are.
            landmarks = Nystroem(n_components=min(_LANDMARKS, len(target)), random_state=seed, **kernel)
            return make_pipeline(FeatureUnion([("plain", "passthrough"), ("kernel", landmarks)]), regressor)

        def svr() -> Any:
            best = _search_grid(X, target, seed)
            if len(target) <= EXACT_SVR_ROWS:
                return SVR(**best)
            gamma = best.pop("gamma")
            return with_kernel(LinearSVR(**best, random_state=seed), kernel="rbf", gamma=gamma)

        population, generations = (100, 5) if self.quick else (2000, 25)
        network = MLPRegressor(
            hidden_layer_sizes=(4,),  # with more units, the paper's learning rate diverges
            activation="logistic",
            solver="sgd",
            learning_rate_init=0.8,
            learning_rate="adaptive",  # held at 0.8, the last few batches would decide the fit
            n_iter_no_change=1,
            momentum=0.2,
            nesterovs_momentum=False,
            max_iter=40,
            random_state=seed,
        )
        builders: dict[str, Callable[[], Any]] = {
            "LR": Ridge,  # features outnumber keywords, so plain least squares has no single answer
            "PR2": lambda: with_kernel(Ridge(), kernel="poly", degree=2, gamma=1),
            "PR3": lambda: with_kernel(Ridge(), kernel="poly", degree=3, gamma=1),
            "RT": lambda: DecisionTreeRegressor(min_samples_split=10, random_state=seed),
            "GP": lambda: reduced(16, GeneticProgramming(population, generations, not self.log_prices, seed)),
            "NF": lambda: reduced(5, NeuroFuzzy(random_state=seed)),
            "BPN": lambda: TransformedTargetRegressor(network, transformer=StandardScaler()),
            "SVR": svr,
        }
        return builders[self.learner]()


def _search_grid(X: Any, target: Floats, seed: int) -> dict[str, float]:
    """C, gamma and epsilon, cross-validated on a sample. C and epsilon scale with the prices' spread."""
    rows = np.random.default_rng(seed).permutation(len(target))[:_GRID_ROWS]
    spread = float(np.mean(np.abs(target - np.median(target)))) or 1.0
    grid = {"C": spread * np.array([0.5, 2, 8, 32]), "epsilon": spread * np.array([0.03, 0.2])}

    def best_at(gamma: float) -> tuple[float, dict[str, float]]:
        # One kernel matrix serves every C and epsilon; libsvm would recompute it for each.
        search = GridSearchCV(
            SVR(kernel="precomputed"), grid, scoring="neg_mean_absolute_error", cv=3, refit=False
        )
        search.fit(rbf_kernel(X[rows], gamma=gamma), target[rows])
        return search.best_score_, {"gamma": gamma, **search.best_params_}

    return max(map(best_at, (0.01, 0.03, 0.1, 0.3)), key=lambda found: found[0])[1]
