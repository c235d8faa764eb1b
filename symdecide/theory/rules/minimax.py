"""The test whose worse conditional risk is least, and the prior for which it is the Bayes test."""

from collections.abc import Iterator

from symdecide.derivation.notes import Notes, inline
from symdecide.errors import UnsupportedError
from symdecide.families.normal import Gaussian
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Hypothesis
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ONE, ZERO, Formula, Named, Symbol, call, ln
from symdecide.problems.model import Model
from symdecide.theory.outcome import Design, Statistic, always
from symdecide.theory.rules.ratio_test import derive_separation, ratio_and_posterior
from symdecide.theory.rules.sweeping import (
    derive_level,
    describe_sweep,
    error_rates,
    solve_numerically,
)
from symdecide.theory.shapes import Shape, Sweep, resolution


def state_minimax(notes: Notes, model: Model) -> None:
    (c00, c01), (c10, c11) = model.costs
    if any(notes.facts.sign(stake.value) != 1 for stake in (c10 - c00, c01 - c11)):
        raise UnsupportedError(
            "minimax needs each wrong decision to cost more than the right one. Change the costs, "
            "or use rule 'bayes'."
        )
    notes.section("The criterion")
    notes.quote("the minimax theorem")
    risks = conditional_risks(model, Symbol("P_FA"), Symbol("P_MD"))
    notes.say("Without trusted priors, we make the worse of the two conditional risks least:")
    notes.show(*(compare(Symbol(f"R{j}"), "=", risk) for j, risk in enumerate(risks)))
    notes.say(
        "The best such test is the Bayes test for the least favourable prior. It is therefore a "
        "likelihood ratio test, and it makes the two risks equal if they can be."
    )


def minimax(notes: Notes, model: Model) -> Iterator[Design]:
    state_minimax(notes, model)
    shape, results = ratio_and_posterior(notes, model)
    notes.section("The decision regions")
    for worse in always_worse(notes, model):
        if worse is None:
            for sweep in shape.sweeps(notes):
                yield _equaliser(notes, model, shape, sweep, results)
        else:
            yield one_sided_minimax(notes, shape.statistic, worse, results)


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


def conditional_risks(model: Model, p_fa: Formula, p_md: Formula) -> tuple[Formula, Formula]:
    (c00, c01), (c10, c11) = model.costs
    return tidy(c00 + tidy(c10 - c00) * p_fa), tidy(c11 + tidy(c01 - c11) * p_md)


def always_worse(notes: Notes, model: Model) -> Iterator[int | None]:
    """The hypothesis whose risk is the larger under every rule, or None if the risks can meet."""
    (c00, c01), (c10, c11) = model.costs
    for sign in notes.cases(c01, c00, equal=-1):
        if sign < 0:
            yield 0
        else:
            yield from (None if s > 0 else 1 for s in notes.cases(c10, c11, equal=-1))


def equal_error_point(sweep: Sweep) -> Formula | None:
    """The threshold at which P_FA = P_MD, where that has a closed form."""
    a, b = sweep.statistic.laws
    if sweep.centre is not None or not isinstance(a, Gaussian):
        return None
    if a.scale.value == b.scale.value:
        return tidy((a.location + b.location) / 2)
    return tidy((a.location * b.scale + b.location * a.scale) / (a.scale + b.scale))


def _equaliser(
    notes: Notes, model: Model, shape: Shape, sweep: Sweep, results: dict[str, Named]
) -> Design:
    (c00, c01), (c10, c11) = model.costs
    unknown = describe_sweep(notes, sweep, model.ties)
    r0, r1 = conditional_risks(model, *error_rates(notes, sweep, unknown))
    notes.say("The risks are equal when")
    notes.show(compare(r0, "=", r1))
    same_floor = notes.facts.is_zero((c00 - c11).value)
    point = (
        equal_error_point(sweep) if same_floor and notes.facts.is_zero((c10 - c01).value) else None
    )
    if point is not None:
        notes.say("By symmetry, that is at the midpoint:")
        parameter = inline(notes.define(unknown, point, resolution(sweep.statistic)))
    else:
        equation = ln(tidy(r0 - c00)) - ln(tidy(r1 - c11)) if same_floor else r0 - r1
        parameter = solve_numerically(notes, sweep, unknown, equation)
    notes.established(r0.substitute({unknown: parameter}), "=", r1.substitute({unknown: parameter}))
    regions = sweep.named_regions(notes, parameter, model.ties)
    gamma = derive_level(notes, shape, sweep, parameter)
    notes.say(
        "The least favourable prior of {} is the one whose Bayes test has this level:",
        Hypothesis(0),
    )
    stakes = tidy(tidy(c10 - c00) / tidy(c01 - c11))
    prior = notes.define(notes.symbol("pistar0"), prior_for_level(inline(gamma), stakes))
    notes.established(ln(stakes * prior / (1 - prior)), "=", gamma)
    found = {"gamma": gamma, "least_favourable_prior": prior}
    found |= derive_separation(notes, shape, int(sweep.direction > 0))
    return Design(shape.statistic, regions, results | found)


def prior_for_level(gamma: Formula, stakes: Formula = ONE) -> Formula:
    """The P(H0) at which ln(stakes P(H0) / P(H1)) is gamma."""
    return 1 / (1 + stakes * call("exp", -gamma))
