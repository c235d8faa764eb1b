"""The exponential distribution: p(x) = rate exp(-rate x), x ≥ 0. It is gamma, with shape 1."""

from typing import Any

from symdecide.families.gamma import GammaLaw
from symdecide.families.scalar import ScalarFamily, positive
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ONE


class Exponential(ScalarFamily):
    """Exponential(rate=...) or Exponential(mean=...). Books differ, so the keyword is needed."""

    spellings = ("Exponential", "Exp")
    usage = "Exponential(rate=...) or Exponential(mean=...)"
    _needs_keyword = True

    def __init__(self, *, rate: Any = None, mean: Any = None) -> None:
        (given,) = self._read(rate=rate, mean=mean)
        self._law = GammaLaw(ONE, tidy(1 / given) if rate is None else given)
        self._requirements = (positive(given, f"an exponential {next(iter(self._keywords))}"),)
