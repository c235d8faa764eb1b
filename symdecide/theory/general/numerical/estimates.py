"""What a method in floats finds: a confusion table, with how far each entry may be off."""

from typing import NamedTuple

from symdecide.formula.floats import float_of
from symdecide.problems.model import Model
from symdecide.vectors.covariances import Floats

TIE = 1e-10  # losses or levels that are this near each other, relatively, are equal


class OutOfReachError(Exception):
    """The method cannot give this result."""


class Estimate(NamedTuple):
    table: Floats  # by action and truth
    errors: Floats
    method: str  # a sentence
    level: float = 0.0  # of a Neyman-Pearson or minimax test
    level_error: float = 0.0
    chance: float = 0.0  # of deciding H1 on that level
    chance_error: float = 0.0


def goal_of(model: Model) -> tuple[float, float, float]:
    """(a, m, c): a Neyman-Pearson or minimax test has a P_FA = m P_MD + c."""
    if model.alpha is not None:
        return 1.0, 0.0, float_of(model.alpha)
    alarm, miss = map(float_of, model.stakes)
    return alarm, miss, float_of(model.costs[1][1] - model.costs[0][0])
