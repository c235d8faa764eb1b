"""Which engine solves a scalar problem, or one in families other than the Gaussian."""

from collections.abc import Iterator

from symdecide.derivation.notes import Notes
from symdecide.problems.model import Model
from symdecide.theory.gaussian import gaussian_outcomes
from symdecide.theory.outcome import Outcome


def outcomes_of(notes: Notes, model: Model) -> Iterator[Outcome]:
    """The rule with its error probabilities, once for each case."""
    if model.is_gaussian:
        return gaussian_outcomes(notes, model)
    from symdecide.theory.general import general_outcomes

    return general_outcomes(notes, model)
