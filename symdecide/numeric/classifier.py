"""The derived rule as a numeric classifier."""

from typing import Any

from symdecide.numeric.arrays import Floats
from symdecide.numeric.scalar_classifier import ScalarClassifier
from symdecide.theory.solution import Solution, require_solution


class Classifier:
    """A solution's rule, for numbers and arrays. NaN is refused, and never given a class.

    The last axis of x holds the samples, or a vector's components, where there are several.
    """

    def __init__(self, solution: Solution) -> None:
        require_solution(solution)
        self._rule: Any
        if solution._model.is_vector:
            from symdecide.numeric.vector_classifier import VectorClassifier

            self._rule = VectorClassifier(solution)
        else:
            self._rule = ScalarClassifier(solution)

    def predict(self, x: Any) -> Any:
        """The index of the action; in an array, as int8."""
        return self._rule.predict(x)

    def predict_proba(self, x: Any) -> Floats:
        """The posterior of each hypothesis, along a new last axis."""
        return self._rule.predict_proba(x)

    def llr(self, x: Any) -> Any:
        """ln p(x | H1) / p(x | H0)"""
        return self._rule.llr(x)
