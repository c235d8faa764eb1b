"""Bayes' rule worked through at an observed value."""

from symdecide.derivation.blocks import listed
from symdecide.derivation.notes import Notes, inline
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ONE, Formula, Product, X, total
from symdecide.problems.model import Model
from symdecide.reasoning.facts import Facts
from symdecide.theory.beliefs import loss_label
from symdecide.theory.labels import DENSITY, action_label, data, likelihood_label, posterior_label
from symdecide.theory.outcome import Observation, Outcome, Regions


def decision_at(facts: Facts, regions: Regions, place: Formula) -> int | None:
    """The action at a value of the statistic, or None if that depends on open symbols."""
    for index, threshold in enumerate(regions.thresholds):
        sign = facts.sign((place - threshold).value)
        if sign != 1:
            return {None: None, 0: regions.owners[index], -1: regions.decisions[index]}[sign]
    return regions.decisions[-1]


def observe(notes: Notes, model: Model, outcome: Outcome) -> Observation:
    at = model.observed[0] if model.samples == ONE else data(model)
    notes.section("At the observation")
    notes.say("We observe {}. The likelihoods are", listed(list(model.observed)))
    likelihoods = [
        notes.define(likelihood_label(at, j), Product(tuple(map(law.density, model.observed))))
        for j, law in enumerate(model.laws)
    ]
    joints = [
        prior * likelihood for prior, likelihood in zip(model.priors, likelihoods, strict=True)
    ]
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
    summand, place = outcome.statistic.summand, model.observed[0]
    if summand is not None:
        notes.say("The statistic is")
        terms = [tidy(summand.substitute({X: value})) for value in model.observed]
        place = inline(notes.define(outcome.statistic.symbol, total(terms)))
    decision = decision_at(notes.facts, outcome.regions, place)
    where = (
        compare(outcome.statistic.symbol, "=", place)
        if summand is None
        else outcome.statistic.symbol
    )
    if decision is None:
        notes.say("Which side of the threshold {} lies on depends on the symbols.", where)
    else:
        notes.say("At this value, {}, the rule decides {}.", where, action_label(model, decision))
    return Observation(tuple(likelihoods), tuple(posteriors), tuple(losses), decision)
