"""Former addresses, kept until their importers have moved."""

from symdecide.theory.questions.observation import decision_at, statistic_at

__all__ = ["decision_at", "statistic_at"]
