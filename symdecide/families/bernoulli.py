"""The Bernoulli distribution: 1 with probability p, and otherwise 0. It is binomial, with n = 1."""

from typing import Any

from symdecide.families.binomial import trials
from symdecide.families.scalar import ScalarFamily
from symdecide.formula.tree import ONE


class Bernoulli(ScalarFamily):
    """Bernoulli(p)"""

    spellings = ("Bernoulli",)
    usage = "Bernoulli(p)"

    def __init__(self, p: Any = None) -> None:
        self._law, self._requirements = trials(ONE, *self._read(p))
