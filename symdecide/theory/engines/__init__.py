"""Which engine solves a scalar problem, or one in families other than the Gaussian."""

from collections.abc import Iterator

from symdecide.derivation.notes import Notes
from symdecide.problems.model import Model
from symdecide.theory.detector import Outcome
from symdecide.theory.engines.gaussian import gaussian_outcomes


def outcomes_of(notes: Notes, model: Model) -> Iterator[Outcome]:
    """The rule with its error probabilities, once for each case."""
    if model.is_gaussian:
        return gaussian_outcomes(notes, model)
    from symdecide.theory.engines.general import general_outcomes

    return general_outcomes(notes, model)
