"""The test whose worse conditional risk is least, and the prior for which it is the Bayes test."""

from collections.abc import Iterator

import sympy as sp

from symdecide.derivation.notes import Notes, inline
from symdecide.errors import UnsupportedError
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied, Hypothesis
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ONE, ZERO, Formula, Named, Symbol, call, ln
from symdecide.problems.model import Model
from symdecide.theory.detector import Design, Statistic, always


def state_minimax(notes: Notes, model: Model) -> None:
    if any(notes.facts.sign(stake.value) != 1 for stake in model.stakes):
        raise UnsupportedError(
            "minimax needs each wrong decision to cost more than the right one. Change the costs, "
            "or use rule 'bayes'."
        )
    notes.section("The criterion")
    notes.quote("the minimax theorem")
    risks = conditional_risks(model, Symbol("P_FA"), Symbol("P_MD"))
    notes.say("Without trusted priors, we make the worse of the two conditional risks least:")
    notes.show(
        *(
            compare(Applied(Symbol("R"), (Hypothesis(j),)), "=", risk)
            for j, risk in enumerate(risks)
        )
    )
    notes.say(
        "The best such test is the Bayes test for the least favourable prior. It is therefore a "
        "likelihood ratio test, and it makes the two risks equal if they can be."
    )


def conditional_risks(model: Model, p_fa: Formula, p_md: Formula) -> tuple[Formula, Formula]:
    alarm, miss = model.stakes
    return tidy(model.costs[0][0] + alarm * p_fa), tidy(model.costs[1][1] + miss * p_md)


def always_worse(notes: Notes, model: Model) -> Iterator[int | None]:
    """The hypothesis whose risk is the larger under every rule, or None if the risks can meet."""
    (c00, c01), (c10, c11) = model.costs
    for sign in notes.cases(c01, c00, equal=-1):
        if sign < 0:
            yield 0
        else:
            yield from (None if s > 0 else 1 for s in notes.cases(c10, c11, equal=-1))


def one_sided_minimax(
    notes: Notes, statistic: Statistic, worse: int, results: dict[str, Named]
) -> Design:
    notes.say(
        "Under {} even the right decision costs as much as any does under the other "
        "hypothesis. "
        "So that risk is always the worse, and deciding {} always makes it least.",
        *(Hypothesis(worse), Hypothesis(worse)),
    )
    gamma = Named(notes.symbol("gamma", "eta"), -INFINITY if worse else INFINITY)
    prior = Named(notes.symbol("pistar0"), ZERO if worse else ONE)
    found = {"gamma": gamma, "least_favourable_prior": prior}
    return Design(statistic, always(worse), results | found)


def prior_for_level(model: Model, gamma: Formula) -> Formula:
    """The P(H0) at which the Bayes test has the level gamma."""
    if gamma.value.is_infinite:
        return ONE if gamma.value > 0 else ZERO
    alarm, miss = model.stakes
    return 1 / (1 + tidy(alarm / miss) * call("exp", -gamma))


def least_favourable_prior(notes: Notes, model: Model, gamma: Named) -> dict[str, Named]:
    notes.say(
        "The least favourable prior of {} is the one whose Bayes test has this level:",
        Hypothesis(0),
    )
    prior = notes.define(notes.symbol("pistar0"), prior_for_level(model, inline(gamma)))
    if not (gamma.value.is_infinite or gamma.value.has(sp.Float)):
        alarm, miss = model.stakes
        notes.established(ln(tidy(alarm / miss) * prior / (1 - prior)), "=", gamma)
    return {"least_favourable_prior": prior}
