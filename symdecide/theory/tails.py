"""Probabilities as integrals of a Gaussian or chi-square density, written in its tails."""

from collections.abc import Sequence

from symdecide.derivation.claims import Equality
from symdecide.derivation.notes import Notes
from symdecide.derivation.working import Working
from symdecide.families.base import Law
from symdecide.families.normal import STANDARD, Gaussian
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied, Integral
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ONE, Formula, Named, Symbol, call, total
from symdecide.theory.detector import Span, Statistic
from symdecide.theory.labels import likelihood_label
from symdecide.theory.rates import Measure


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


class TailMeasure(Measure):
    def introduce(self) -> None:
        notes = self.notes
        if self.design.regions.thresholds and notes.is_new("rates"):
            notes.say("Each is the integral of one hypothesis's density over a region of the line.")
            if isinstance(self.design.statistic.laws[0], Gaussian) and notes.is_new("Q"):
                introduce_q(notes)

    def start(self, truth: int, *actions: int) -> Formula:
        return _under(self.design.statistic, truth, self.design.regions.spans(*actions))

    def formula(self, truth: int, *actions: int) -> Formula:
        spans = self.design.regions.spans(*actions)
        return mass(self.notes, self.design.statistic.laws[truth], spans)

    def working(self, label: Formula, truth: int, *actions: int) -> Working:
        spans = self.design.regions.spans(*actions)
        return probability(self.notes, label, self.design.statistic, truth, spans)
