"""The derived rule as a numeric classifier."""

from typing import Any

from symdecide.errors import UnsupportedError
from symdecide.numeric.arrays import Floats, require_seed
from symdecide.numeric.classifier.gaussian import ScalarClassifier
from symdecide.numeric.classifier.general import GeneralClassifier
from symdecide.numeric.outcomes import numeric_outcome
from symdecide.theory.solved import Solution


class Classifier:
    """A solution's rule, for numbers and arrays. NaN is refused, and never given a class.

    The last axis of x holds the samples, or a vector's components, where there are several.
    A randomised rule tosses its coins from `seed`; with None they are new in each classifier.
    """

    def __init__(self, solution: Solution, *, seed: int | None = 0) -> None:
        require_seed(seed)
        outcome, model = numeric_outcome(solution, "a classifier"), solution._model
        self._hypotheses = len(model.laws)
        self._rule: Any
        if model.is_vector:
            from symdecide.numeric.classifier.vector import VectorClassifier  # slow to import

            self._rule = VectorClassifier(solution)
        elif model.is_gaussian:
            self._rule = ScalarClassifier(model, outcome)
        else:
            self._rule = GeneralClassifier(model, outcome, seed)

    def predict(self, x: Any) -> Any:
        """The index of the action; in an array, as int8."""
        return self._rule.predict(x)

    def predict_proba(self, x: Any) -> Floats:
        """The posterior of each hypothesis, along a new last axis."""
        return self._rule.predict_proba(x)

    def llr(self, x: Any) -> Any:
        """ln p(x | H1) / p(x | H0)"""
        if self._hypotheses != 2:
            raise UnsupportedError("llr compares two hypotheses; with more, use predict_proba")
        return self._rule.llr(x)
