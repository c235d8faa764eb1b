"""Former addresses, kept until their importers have moved."""

from symdecide.theory.general.numerical.estimating import TIE, best_actions

__all__ = ["TIE", "best_actions"]
