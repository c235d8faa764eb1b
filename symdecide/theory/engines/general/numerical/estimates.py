"""What a method in floats finds: a confusion table, with how far each entry may be off."""

from typing import NamedTuple

from symdecide.formula.floats import float_of
from symdecide.mvn.covariances import Floats
from symdecide.theory.criteria.rate_equation import RateCriterion


class OutOfReachError(Exception):
    """The method cannot give this result."""


class Estimate(NamedTuple):
    table: Floats  # by action and truth
    errors: Floats
    method: str  # a sentence
    near_ties: Floats | float = 0.0  # the part of the errors that lies on the border of two actions
    gamma: float = 0.0  # of a Neyman-Pearson or minimax test
    gamma_error: float = 0.0
    rho: float = 0.0  # of deciding H1 on gamma
    rho_error: float = 0.0


class RateEquation(NamedTuple):
    """A Neyman-Pearson or minimax test has alarm P_FA = miss P_MD + offset."""

    alarm: float
    miss: float
    offset: float
    slack: float  # alarm - offset, with all its digits

    def excess(self, p_fa: float, p_quiet: float, p_md: float) -> float:
        """The equation's left side less its right. `p_quiet` is 1 - P_FA."""
        is_small = p_fa < 0.5
        lead = self.alarm * p_fa - self.offset if is_small else self.slack - self.alarm * p_quiet
        return lead - self.miss * p_md


def target_of(criterion: RateCriterion) -> RateEquation:
    alarm, miss, offset = criterion.coefficients()
    return RateEquation(*map(float_of, (alarm, miss, offset, alarm - offset)))
