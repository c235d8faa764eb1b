"""Inverse questions: the samples, the separation or the prior that gives a stated result.

Each answers its question and returns the problem with the answer in place, to be solved as usual.
"""

from symdecide.derivation.notes import Notes
from symdecide.formula.tree import Named
from symdecide.problems.model import Model
from symdecide.theory.questions.prior_needed import prior_needed
from symdecide.theory.questions.samples_needed import samples_needed, separation_needed

_QUESTIONS = {"samples": samples_needed, "dprime": separation_needed, "prior": prior_needed}


def answer_question(notes: Notes, model: Model) -> tuple[Model, Named]:
    assert model.find is not None
    return _QUESTIONS[model.find](notes, model)
