"""The rule for Gaussian vectors, as a numeric classifier."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from symdecide.numeric.arrays import Floats, Numbers, as_array, unwrapped
from symdecide.numeric.evaluation import float_value
from symdecide.numeric.outcomes import numeric_outcome
from symdecide.numeric.thresholding import FloatRule
from symdecide.theory.engines.mvn.many_classes import float_rule
from symdecide.theory.solved import Solution


class VectorClassifier:
    """It works in floats, so a point within rounding of a boundary may go either way."""

    def __init__(self, solution: Solution) -> None:
        outcome, model = numeric_outcome(solution, "a classifier"), solution._model
        self.discriminants = float_rule(model)
        self.levels = FloatRule(outcome.regions) if len(model.laws) == 2 else None
        with np.errstate(divide="ignore"):
            self._log_priors = np.log([float_value(p.value) for p in model.priors])

    def predict(self, x: Any) -> Any:
        if self.levels is None:
            return unwrapped(self.discriminants.predict(_rows(x)))
        return unwrapped(self.levels.predict(self.discriminants.llr(_rows(x))))

    def predict_proba(self, x: Any) -> Floats:
        return special.softmax(
            self.discriminants.log_densities(_rows(x)) + self._log_priors, axis=-1
        )

    def llr(self, x: Any) -> Any:
        return unwrapped(self.discriminants.llr(_rows(x)))


def _rows(x: Any) -> NDArray[Any]:
    array = as_array(x, "x")
    return Numbers.of(array, "x").floats if array.dtype.kind == "O" else array
