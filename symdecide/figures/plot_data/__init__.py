"""A solved problem in floats, along one axis: what the figures and the slider both draw."""

from symdecide.errors import UnsupportedError
from symdecide.figures.plot_data.bars import Bars
from symdecide.figures.plot_data.base import Scene
from symdecide.figures.plot_data.continuous import Curves
from symdecide.numeric.curves import roc
from symdecide.numeric.outcomes import numeric_outcome
from symdecide.theory.solved import Solution

__all__ = ["Bars", "Curves", "NoStatisticError", "Scene", "scene_of"]


class NoStatisticError(UnsupportedError):
    """The rule cuts no statistic whose distribution is known."""


def scene_of(solution: Solution) -> Scene:
    model, outcome = solution._model, numeric_outcome(solution, "a figure")
    statistic = outcome.statistic
    if model.is_vector and model.is_binary and model.rule != "region":  # its thresholds cut L
        statistic = roc(solution)._cases[0].sweep.statistic
    if not statistic.laws:
        raise NoStatisticError(
            "this figure needs one statistic of known distribution, and the problem has none"
        )
    return (Bars if statistic.is_discrete else Curves)(model, outcome, statistic)
