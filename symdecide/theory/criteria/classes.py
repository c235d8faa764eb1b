"""ML, MAP and Bayes among any number of classes and actions."""

from collections.abc import Sequence

import sympy as sp

from symdecide.analysis.special import settled_sign
from symdecide.derivation.notes import Notes
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ONE, Formula
from symdecide.problems.entries import zero_one
from symdecide.problems.model import Matrix, Model


def state_aim(notes: Notes, model: Model) -> None:
    aims = {
        "ml": "The maximum-likelihood (ML) rule picks the class that makes the data most likely.",
        "map": "The maximum a posteriori (MAP) rule picks the most probable class given the data: "
        "by Bayes' rule, the one whose prior times likelihood is largest.",
        "bayes": "The Bayes rule takes the action whose expected cost, given the data, is least.",
    }
    notes.say("{} A tie goes to the first.", aims[model.rule])


def class_weights(notes: Notes, model: Model) -> list[Formula] | None:
    """What each likelihood is multiplied by, if the rule is to pick the largest product."""
    count = len(model.laws)
    if model.rule != "bayes":
        return [ONE] * count if model.rule == "ml" else list(model.priors)
    weights = []
    for j, prior in enumerate(model.priors):
        stakes = [tidy(row[j] - model.costs[j][j]) for d, row in enumerate(model.costs) if d != j]
        is_even = all(notes.facts.is_zero((stake - stakes[0]).value) for stake in stakes)
        if len(model.costs) > count or not is_even or notes.facts.sign(stakes[0].value) != 1:
            return None
        weights.append(tidy(stakes[0] * prior))
    return weights


def loss_weights(model: Model) -> Matrix:
    """What multiplies each likelihood in the loss of each action, under ML, MAP or Bayes."""
    costs = model.costs if model.rule == "bayes" else zero_one(len(model.laws))
    priors = (ONE,) * len(model.laws) if model.rule == "ml" else model.priors
    return tuple(tuple(tidy(c * p) for c, p in zip(row, priors, strict=True)) for row in costs)


def least_of(losses: Sequence[sp.Expr], ties: int) -> int:
    """The action whose loss, a number, is least."""
    best, *others = list(range(len(losses)))[:: -1 if ties else 1]
    for action in others:
        best = action if settled_sign(losses[action] - losses[best]) < 0 else best
    return best
