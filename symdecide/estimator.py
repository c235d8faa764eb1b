"""The plug-in rule as a scikit-learn classifier. It needs the `sklearn` extra."""

from typing import Any, Self

import numpy as np

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "symdecide.estimator needs scikit-learn 1.6 or later: pip install 'symdecide[sklearn]'"
    ) from error

from symdecide.errors import InputError
from symdecide.learning.plug_in import Method, estimate
from symdecide.learning.samples import Samples
from symdecide.learning.scoring import Stakes
from symdecide.numeric.arrays import Floats
from symdecide.problems.problem import Problem
from symdecide.theory.solved import Solution

__all__ = ["GaussianClassifier"]

MOST_CLASSES = 127  # a decision takes one byte


class GaussianClassifier(ClassifierMixin, BaseEstimator):
    """Fits a Gaussian to each class, and decides by the least expected cost.

    The parameters are those of `symdecide.fit`. `priors` and `costs[decision][truth]` follow the
    order of `classes_`. With costs, `predict` need not give the most probable class.

    After `fit` it has `classes_`, `priors_`, `means_` and `covariances_`; `problem_`; and
    `solution_`, which is derived when it is first asked for.
    """

    def __init__(
        self,
        variance: str = "pooled",
        *,
        priors: Any = None,
        costs: Any = None,
        unbiased: bool = False,
        shrinkage: float = 0.0,
    ) -> None:
        self.variance = variance
        self.priors = priors
        self.costs = costs
        self.unbiased = unbiased
        self.shrinkage = shrinkage

    def fit(self, X: Any, y: Any) -> Self:
        method = Method(self.variance, self.unbiased, self.shrinkage)
        x, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise InputError("a rule needs samples of two classes or more, but y has one class")
        if len(classes) > MOST_CLASSES:
            raise InputError(f"y has {len(classes):,} classes, and the limit is {MOST_CLASSES}")
        stakes = Stakes.read(self.priors, self.costs, len(classes))
        if len(stakes.costs_for(len(classes))) > len(classes):
            raise InputError(
                "costs: this classifier can only answer with a class, so give one row for "
                "each. For a reject option, use symdecide.fit."
            )
        features = tuple(getattr(self, "feature_names_in_", ()))
        self._fitted = estimate(
            Samples(x, codes, tuple(classes.tolist()), features), method, stakes
        )
        self.classes_, self.priors_ = classes, self._fitted.priors
        self.means_, self.covariances_ = self._fitted.means, self._fitted.covariances
        return self

    def _rows(self, X: Any) -> Floats:
        check_is_fitted(self, "classes_")
        return validate_data(self, X, dtype=np.float64, reset=False)

    def predict(self, X: Any) -> Any:
        rows = self._rows(X)
        return self.classes_[self._fitted.discriminants.predict(rows)]

    def predict_proba(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self._fitted.discriminants.predict_proba(rows)

    def predict_log_proba(self, X: Any) -> Floats:
        from scipy.special import log_softmax

        rows = self._rows(X)
        with np.errstate(divide="ignore"):
            joint = self._fitted.discriminants.log_densities(rows) + np.log(self.priors_)
        return log_softmax(joint, axis=1)

    @property
    def problem_(self) -> Problem:
        check_is_fitted(self, "classes_")
        return self._fitted.problem

    @property
    def solution_(self) -> Solution:
        check_is_fitted(self, "classes_")
        return self._fitted.solution
