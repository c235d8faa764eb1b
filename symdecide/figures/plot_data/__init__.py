"""A solved problem in floats, along one axis: what the figures and the slider both draw."""

from symdecide.errors import UnsupportedError
from symdecide.figures.plot_data.bars import Bars
from symdecide.figures.plot_data.base import PlotData
from symdecide.figures.plot_data.continuous import Curves
from symdecide.numeric.guards import numeric_case
from symdecide.theory.detector import DiscriminantTest, ThresholdTest
from symdecide.theory.solved import SolvedProblem
from symdecide.theory.solver import derive_roc

__all__ = ["Bars", "Curves", "NoStatisticError", "PlotData", "plot_data_of"]


class NoStatisticError(UnsupportedError):
    """The rule cuts no statistic whose distribution is known."""


def plot_data_of(solution: SolvedProblem) -> PlotData:
    model, case = solution.model, numeric_case(solution, "a figure")
    statistic = None
    match test := case.detector:
        case ThresholdTest():
            statistic = test.statistic
        case DiscriminantTest() if model.is_binary:  # L is Gaussian if the covariances agree
            family = derive_roc(solution, "lrt")[1][0].family
            statistic = family.statistic if family else None
    if statistic is None:
        raise NoStatisticError(
            "this figure needs one statistic of known distribution, and the problem has none"
        )
    return (Bars if statistic.is_discrete else Curves)(model, case, statistic)
