"""What the rule asks for, before anything is known of the distributions."""

from dataclasses import replace

from symdecide.derivation.notes import Notes
from symdecide.formula.tree import Named
from symdecide.problems.model import Model
from symdecide.theory.criteria.classes import state_aim
from symdecide.theory.criteria.minimax import state_minimax
from symdecide.theory.criteria.neyman_pearson import state_lemma
from symdecide.theory.criteria.risk import derive_gamma


def state_criterion(notes: Notes, model: Model) -> Named | None:
    """Returns gamma, where two hypotheses and two actions fix it beforehand."""
    if model.rule in ("np", "minimax"):
        (state_lemma if model.rule == "np" else state_minimax)(notes, model)
        return None
    notes.section("The criterion")
    if len(model.laws) == 2 and (model.is_binary or model.rule != "bayes"):
        return derive_gamma(notes, replace(model, costs=model.costs[:2]), model.rule)
    state_aim(notes, model)
    return None
