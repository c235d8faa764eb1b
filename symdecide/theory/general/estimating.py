"""Former addresses."""

from symdecide.theory.general.numerical.estimates import TIE
from symdecide.theory.general.numerical.sampling import best_actions

__all__ = ["TIE", "best_actions"]
