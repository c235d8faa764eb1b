"""Bayes' rule worked through at an observed value."""

from collections.abc import Sequence
from functools import reduce
from operator import mul

import sympy as sp

from symdecide.analysis.quadrature import Approx
from symdecide.analysis.special import settled_sign
from symdecide.derivation.blocks import listed
from symdecide.derivation.notes import Notes, inline
from symdecide.errors import InputError
from symdecide.families.base import Law
from symdecide.families.independent import coordinates
from symdecide.families.normal import Gaussian
from symdecide.families.scalar import Count
from symdecide.formula.branches import settled
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ONE, ZERO, Formula, Product, X, call, ln, total
from symdecide.problems.model import Model
from symdecide.reasoning.assumptions import Facts
from symdecide.theory.criteria.classes import least_of, loss_weights
from symdecide.theory.detector import Observation, Outcome, Regions, Statistic
from symdecide.theory.labels import DENSITY, action_label, data, likelihood_label, posterior_label
from symdecide.theory.posterior_regions import loss_label


def decision_at(facts: Facts, regions: Regions, place: Formula) -> int | None:
    """The action at a value of the statistic, or None if that depends on open symbols."""
    for index, threshold in enumerate(regions.thresholds):
        sign = facts.sign((place - threshold).value)
        if sign != 1:
            return {None: None, 0: regions.owners[index], -1: regions.decisions[index]}[sign]
    return regions.decisions[-1]


def statistic_at(statistic: Statistic, observed: Sequence[Formula]) -> Formula:
    """`observed` holds the samples, or the components."""
    summand = statistic.summand or X
    if statistic.pooling != "sum":
        return reduce(lambda a, b: call(statistic.pooling, a, b), observed)
    if statistic.components > 1:
        return tidy(
            summand.substitute(dict(zip(coordinates(len(observed)), observed, strict=True)))
        )
    return total([tidy(summand.substitute({X: value})) for value in observed])


def _likelihood(notes: Notes, law: Law, observed: Sequence[Formula]) -> Formula:
    if isinstance(law, Count) and any(x.value.is_integer is False for x in observed):
        return ZERO
    factors = Product(tuple(map(law.density, observed)))
    return (
        factors
        if isinstance(law, Gaussian)
        else settled(factors, lambda gap: notes.facts.sign(gap.value))
    )


def _by_likelihoods(
    notes: Notes, model: Model, outcome: Outcome, likelihoods: Sequence[Formula]
) -> int | None:
    """The decision of a rule that has no statistic, unless symbols or rounding leave it open."""
    if model.has_symbols:
        return None
    if model.rule in ("np", "minimax"):
        ratio, gamma = ln(likelihoods[1] / likelihoods[0]).value, outcome.results["gamma"].value
        if ratio.has(sp.zoo):
            return int(likelihoods[0].value == 0)
        digits = min((int(rough.args[1]) for rough in gamma.atoms(Approx)), default=9)
        room = 0 if gamma.is_infinite else abs(gamma) / 10**digits + sp.Rational(1, 10**9)
        signs = {
            settled_sign(ratio - gamma + side * room) if not gamma.is_infinite else -sp.sign(gamma)
            for side in (-1, 1)
        }
        return int(signs == {1}) if signs in ({1}, {-1}) else None
    losses = [total(map(mul, row, likelihoods)).value for row in loss_weights(model)]
    return least_of(losses, model.ties)


def observe(notes: Notes, model: Model, outcome: Outcome) -> Observation:
    at = model.observed[0] if model.samples == ONE else data(model)
    notes.section("At the observation")
    notes.say("We observe {}. The likelihoods are", listed(list(model.observed)))
    heights = [_likelihood(notes, law, model.observed) for law in model.laws]
    if any(height.value.has(sp.zoo, sp.nan) for height in heights):
        raise InputError("observed: a density is infinite at these values; move them slightly")
    likelihoods = [notes.define(likelihood_label(at, j), h) for j, h in enumerate(heights)]
    joints = [
        prior * likelihood for prior, likelihood in zip(model.priors, likelihoods, strict=True)
    ]
    if notes.facts.is_zero(total(joints).value):
        raise InputError("observed: these values cannot occur under any hypothesis")
    notes.say("Weighted by the priors, they add up to the evidence")
    evidence = notes.define(Applied(DENSITY, (at,)), total(joints))
    notes.say("Bayes' rule then gives the posteriors")
    posteriors = [
        notes.define(posterior_label(at, j), joint / evidence) for j, joint in enumerate(joints)
    ]
    notes.say("The expected cost of each action is")
    losses = [
        notes.define(
            loss_label(model, action, at),
            total([c * q for c, q in zip(row, posteriors, strict=True)]),
        )
        for action, row in enumerate(model.costs)
    ]
    found = tuple(likelihoods), tuple(posteriors), tuple(losses)
    if not outcome.statistic.laws:
        decision = _by_likelihoods(notes, model, outcome, likelihoods)
        if decision is not None:
            notes.say("At these values the rule decides {}.", action_label(model, decision))
        return Observation(*found, decision)
    summand, place = outcome.statistic.summand, model.observed[0]
    if summand is not None:
        notes.say("The statistic is")
        place = inline(
            notes.define(outcome.statistic.symbol, statistic_at(outcome.statistic, model.observed))
        )
    decision = decision_at(notes.facts, outcome.regions, place)
    where = (
        compare(outcome.statistic.symbol, "=", place)
        if summand is None
        else outcome.statistic.symbol
    )
    for coin in outcome.regions.coins:
        signs = [
            1 if end.value.is_infinite else notes.facts.sign(side * (place - end).value)
            for end, side in ((coin.low, 1), (coin.high, -1))
        ]
        if -1 not in signs:
            if None not in signs:
                notes.say("At this value the rule decides by chance, as the box above says.")
            return Observation(*found, None)
    if decision is None:
        notes.say("Which side of the threshold {} lies on depends on the symbols.", where)
    else:
        notes.say("At this value the rule decides {}.", action_label(model, decision))
    return Observation(*found, decision)
