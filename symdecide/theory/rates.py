"""The probability of each decision under each hypothesis, the error, and the risk."""

from collections.abc import Sequence
from dataclasses import dataclass

from symdecide.derivation.blocks import Text
from symdecide.derivation.claims import Equality
from symdecide.derivation.notes import Notes
from symdecide.derivation.working import Working
from symdecide.families.base import Law
from symdecide.families.normal import STANDARD, Gaussian
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied, Hypothesis, Integral
from symdecide.formula.tidy import signed_terms, tidy
from symdecide.formula.tree import INFINITY, ONE, ZERO, Formula, Named, Symbol, call, total
from symdecide.problems.entries import zero_one
from symdecide.problems.model import Model
from symdecide.theory.labels import P, action_symbol, likelihood_label
from symdecide.theory.outcome import Design, Outcome, Span, Statistic


def mass(notes: Notes, law: Law, spans: Sequence[Span]) -> Formula:
    """The probability of some intervals, written with small tails wherever their side is known."""

    def side(end: Formula) -> int | None:
        return notes.with_values.usual_sign(end.value - law.location.value)

    terms: list[Formula] = []
    for low, high in spans:
        if low is None or high is None:
            terms.append(law.below(high) if high else law.above(low) if low else ONE)
        elif side(high) in (-1, 0):
            terms.append(law.below(high) - law.below(low))
        elif side(low) == -1:
            terms.append(1 - law.below(low) - law.above(high))
        else:
            terms.append(law.above(low) - law.above(high))
    return tidy(total(terms))


def _integrals(
    density: Formula, law: Law, variable: Symbol, spans: Sequence[Span], low: Formula
) -> Formula:
    tail = law.above(variable)
    return total([Integral(density, variable, a or low, b or INFINITY, tail) for a, b in spans])


def _under(statistic: Statistic, truth: int, spans: Sequence[Span]) -> Formula:
    law, variable = statistic.laws[truth], statistic.symbol
    density = Named(likelihood_label(variable, truth), law.density(variable))
    return _integrals(density, law, variable, spans, statistic.low)


def _standard_density(notes: Notes) -> tuple[Symbol, Named]:
    with notes.unwritten():
        z = notes.symbol("z", "u", "w")
    return z, Named(Applied(Symbol("phi"), (z,)), STANDARD.density(z))


def introduce_q(notes: Notes) -> None:
    """Define the standard density and its tail."""
    z, density = _standard_density(notes)
    u = Symbol("u" if z.name != "u" else "v")
    tail = _integrals(density, STANDARD, z, [(u, None)], -INFINITY)
    notes.check(Equality(tail, call("Q", u)))
    notes.say(
        "Here {} is the standard normal density, and {} is its tail.",
        *(density, compare(call("Q", u), "=", tail)),
    )


def probability(
    notes: Notes, label: Formula, statistic: Statistic, truth: int, spans: Sequence[Span]
) -> Working:
    """The integral of a density over some intervals, standardised and then written in tails."""
    law = statistic.laws[truth]
    working = notes.chain(_under(statistic, truth, spans), label)
    if isinstance(law, Gaussian) and law != STANDARD and spans not in ([], [(None, None)]):
        z, density = _standard_density(notes)
        ends = [[end and tidy((end - law.mean) / law.sd) for end in span] for span in spans]
        change = compare(z, "=", tidy((statistic.symbol - law.mean) / law.sd))
        standard = _integrals(density, STANDARD, z, [(a, b) for a, b in ends], -INFINITY)
        working.equals(standard, "substitute {}", change)
    return working.equals(mass(notes, law, spans))


def weighted(weights: Sequence[Formula], quantities: Sequence[Formula]) -> Formula:
    """The weighted sum, with each name opened and like terms gathered."""
    opened = [q.definition if isinstance(q, Named) else q for q in quantities]
    pairs = zip(weights, opened, strict=True)
    return tidy(total([weight * term for weight, sum_ in pairs for term in signed_terms(sum_)]))


def _gathers(working: Working, formula: Formula, count: int) -> None:
    """Add the opened form of a sum, if its terms have merged into few."""
    if len(signed_terms(formula)) < max(2, count):
        working.equals(formula)


@dataclass(frozen=True)
class Measure:
    """How the probability of some actions under a hypothesis is worked out: here, by one tail."""

    notes: Notes
    design: Design

    def introduce(self) -> None:
        notes = self.notes
        if self.design.regions.thresholds and notes.is_new("rates"):
            notes.say("Each is the integral of one hypothesis's density over a region of the line.")
            if isinstance(self.design.statistic.laws[0], Gaussian) and notes.is_new("Q"):
                introduce_q(notes)

    def start(self, truth: int, *actions: int) -> Formula:
        """The probability as it is defined."""
        return _under(self.design.statistic, truth, self.design.regions.spans(*actions))

    def formula(self, truth: int, *actions: int) -> Formula:
        spans = self.design.regions.spans(*actions)
        return mass(self.notes, self.design.statistic.laws[truth], spans)

    def working(self, label: Formula, truth: int, *actions: int) -> Working:
        spans = self.design.regions.spans(*actions)
        return probability(self.notes, label, self.design.statistic, truth, spans)


def score(notes: Notes, model: Model, design: Design, measure: Measure | None = None) -> Outcome:
    notes.section("The error probabilities")
    statistic, regions = design.statistic, design.regions
    measure = measure or Measure(notes, design)
    measure.introduce()
    confusion = [
        [_entry(notes, model, measure, action, truth) for truth in range(len(model.laws))]
        for action in range(len(model.costs))
    ]
    results = dict(design.results)
    if len(model.laws) == 2:
        results |= _two_rates(notes, model, measure, confusion)
        errors = [results["p_fa"], results["p_md"]]
    else:
        errors = [_error_under(notes, model, measure, truth) for truth in range(len(model.laws))]
    wrong = "a wrong class" if len(model.costs) > len(model.laws) else "an error"
    notes.say("The probability of {} weighs these by the priors:", wrong)
    terms = [prior * error for prior, error in zip(model.priors, errors, strict=True)]
    is_even = len(set(model.priors)) == 1
    overall = model.priors[0] * total(errors) if is_even else total(terms)
    working = notes.chain(tidy(overall), notes.symbol("P_e"))
    _gathers(working, weighted(model.priors, errors), len(errors))
    results["p_error"] = notes.name(working)
    results["risk"] = _risk(notes, model, confusion, results)
    return Outcome(statistic, regions, results, tuple(map(tuple, confusion)))


def _entry(notes: Notes, model: Model, measure: Measure, action: int, truth: int) -> Formula:
    """One cell of the confusion table. The two-by-two table gets its cells in `_two_rates`."""
    if model.is_binary and (action, truth) != (0, 0):
        return ZERO
    formula = measure.formula(truth, action)
    notes.check(Equality(measure.start(truth, action), formula))
    return Named(Applied(P, (action_symbol(model, action),), (Hypothesis(truth),)), formula)


def _two_rates(
    notes: Notes, model: Model, measure: Measure, confusion: list[list[Formula]]
) -> dict[str, Named]:
    rates: dict[str, Named] = {}
    design = measure.design
    introductions: dict[str, Text] = {
        "p_fa": ("A false alarm is deciding ", Hypothesis(1), " when ", Hypothesis(0), " is true:"),
        "p_md": ("A miss is deciding ", Hypothesis(0), " when ", Hypothesis(1), " is true:"),
        "p_d": ("A detection is deciding ", Hypothesis(1), " when it is true:"),
    }
    for key, action, truth in (("p_fa", 1, 0), ("p_md", 0, 1), ("p_d", 1, 1)):
        if design.regions.thresholds:
            notes.say("{}", introductions[key])
        label = notes.symbol(f"P_{key[2:].upper()}")
        if key == "p_d" and model.is_binary:
            working = notes.chain(1 - rates["p_md"], label)
            if key not in design.forms and design.statistic.laws:
                working.equals(measure.formula(1, 1))
        else:
            working = measure.working(label, truth, action)
        if key in design.forms:
            working.equals(design.forms[key][0], "{}", design.forms[key][1])
        rates[key] = confusion[action][truth] = notes.name(working)
    return rates


def _error_under(notes: Notes, model: Model, measure: Measure, truth: int) -> Named:
    others = (action for action in range(len(model.laws)) if action != truth)
    label = Applied(P, (Symbol("error"),), (Hypothesis(truth),))
    return notes.name(measure.working(label, truth, *others))


def _risk(
    notes: Notes, model: Model, confusion: list[list[Formula]], results: dict[str, Named]
) -> Named:
    label = notes.symbol("R")
    if model.costs == zero_one(len(model.laws)):
        return Named(label, results["p_error"])
    is_tabled = "" if model.is_binary else ", with the entries of the confusion table below"
    notes.say("The risk is the expected cost{}:", is_tabled)
    if model.is_binary:
        p_fa, p_md = results["p_fa"], results["p_md"]
        confusion = [[1 - p_fa, p_md], [p_fa, 1 - p_md]]
    terms = [
        prior
        * total([row[j] * cells[j] for row, cells in zip(model.costs, confusion, strict=True)])
        for j, prior in enumerate(model.priors)
    ]
    return notes.define(label, total(terms))
