"""The most powerful test with a stated probability of false alarm."""

from symdecide.derivation.notes import Notes
from symdecide.formula.conditions import compare
from symdecide.formula.tree import Formula, Symbol
from symdecide.problems.model import Model
from symdecide.theory.criteria.risk import beats, ratio_label


def state_lemma(notes: Notes, model: Model) -> Formula:
    """Say what the test is to do. Returns alpha."""
    alpha = model.alpha
    assert alpha is not None
    notes.section("The criterion")
    notes.quote("the Neyman–Pearson lemma")
    notes.say(
        "We want the most detections that {} allows. By the Neyman–Pearson lemma, the best test is "
        "a likelihood ratio test, {}, with its level set so that {}.",
        compare(Symbol("P_FA"), "<=", alpha),
        compare(ratio_label(model), beats(model), Symbol("gamma")),
        compare(Symbol("P_FA"), "=", alpha),
    )
    return alpha
