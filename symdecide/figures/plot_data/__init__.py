"""A solved problem in floats, along one axis: what the figures and the slider both draw."""

from symdecide.errors import UnsupportedError
from symdecide.figures.plot_data.bars import Bars
from symdecide.figures.plot_data.base import Scene
from symdecide.figures.plot_data.continuous import Curves
from symdecide.numeric.guards import numeric_outcome
from symdecide.theory.detector import DiscriminantTest, ThresholdTest
from symdecide.theory.solved import SolvedProblem
from symdecide.theory.solver import derive_roc

__all__ = ["Bars", "Curves", "NoStatisticError", "Scene", "scene_of"]


class NoStatisticError(UnsupportedError):
    """The rule cuts no statistic whose distribution is known."""


def scene_of(solution: SolvedProblem) -> Scene:
    model, outcome = solution.model, numeric_outcome(solution, "a figure")
    statistic = None
    match test := outcome.detector:
        case ThresholdTest():
            statistic = test.statistic
        case DiscriminantTest() if model.is_binary:  # L is Gaussian if the covariances agree
            sweep = derive_roc(solution, "lrt")[1][0].sweep
            statistic = sweep.statistic if sweep else None
    if statistic is None:
        raise NoStatisticError(
            "this figure needs one statistic of known distribution, and the problem has none"
        )
    return (Bars if statistic.is_discrete else Curves)(model, outcome, statistic)
