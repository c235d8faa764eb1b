"""The prior under which a given region is the MAP or Bayes region."""

import sympy as sp

from symdecide.derivation.notes import Notes, inline
from symdecide.errors import UnsupportedError
from symdecide.formula.tree import Named
from symdecide.problems.model import Model
from symdecide.theory.criteria.given_region import GivenRegion
from symdecide.theory.criteria.risk import prior_for_level
from symdecide.theory.engines import engine_for
from symdecide.theory.labels import prior_label


def prior_needed(notes: Notes, model: Model) -> tuple[Model, Named]:
    criterion = GivenRegion(model)
    if notes.facts.sign(sp.Mul(*(stake.value for stake in model.stakes))) != 1:
        raise UnsupportedError(
            "find = 'prior' needs wrong decisions that cost more than right ones"
        )
    with notes.unwritten():
        regions, level = engine_for(model).ratio_at_boundary(notes, criterion)
    notes.section("The prior that makes the rule the best")
    notes.say(
        "The rule {} cuts the log-likelihood ratio, which is derived below, at the level",
        criterion.region,
    )
    gamma = notes.name(notes.chain(level, notes.symbol("gamma0")).simplifies())
    notes.say("The best rule has that level when the priors are")
    prior = notes.define(prior_label(0), prior_for_level(model, inline(gamma)))
    priors = inline(prior), inline(notes.define(prior_label(1), 1 - inline(prior)))
    notes.say("With these priors, we now derive that rule.")
    return criterion.bayes_for(priors, regions), prior
