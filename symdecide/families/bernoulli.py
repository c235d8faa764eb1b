"""The Bernoulli distribution: 1 with probability p, and otherwise 0. It is binomial, with n = 1."""

from typing import Any

from symdecide.families.binomial import trials
from symdecide.families.scalar import ScalarFamily
from symdecide.formula.tree import ONE


class Bernoulli(ScalarFamily):
    """One trial: 1 for a success, and 0 for a failure.

    Args:
        p: the probability of a success.

    Example:
        >>> sd.solve(sd.Problem(sd.Bernoulli(0.2), sd.Bernoulli(0.7))).p_error
        1/4
    """

    spellings = ("Bernoulli",)

    def __init__(self, p: Any = None) -> None:
        self._law, self._requirements = trials(ONE, *self._read(p))
