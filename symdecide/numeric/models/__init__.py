"""What each engine's solutions are in floats, and the one place that chooses among those."""

from importlib import import_module
from typing import Any, Protocol, cast

import numpy as np

from symdecide.numeric.experiment import Experiment
from symdecide.numeric.guards import numeric_case
from symdecide.numeric.roc import Tracer
from symdecide.theory.solved import SolvedProblem
from symdecide.theory.threshold_family import Characteristic


class Predictor(Protocol):
    """A detector on arrays. The last axis holds the samples or components, if there are several."""

    def predict(self, x: Any) -> Any: ...
    def predict_proba(self, x: Any) -> Any: ...
    def llr(self, x: Any) -> Any: ...


class NumericModel(Protocol):
    """A module of this package."""

    def classifier(self, solved: SolvedProblem, seed: int | None) -> Predictor: ...
    def experiment(self, solved: SolvedProblem, random: np.random.Generator) -> Experiment: ...
    def tracer(self, solved: SolvedProblem, roc: Characteristic) -> Tracer: ...


def numeric_model(solved: SolvedProblem) -> NumericModel:
    """The module that has the name of the problem's engine."""
    return cast(NumericModel, import_module(f"{__name__}.{solved.engine}"))


def classifier_for(solved: SolvedProblem, seed: int | None = 0) -> Predictor:
    numeric_case(solved, "a classifier")
    return numeric_model(solved).classifier(solved, seed)
