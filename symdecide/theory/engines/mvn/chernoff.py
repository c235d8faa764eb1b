"""Chernoff's exponent for two Gaussian vectors."""

from dataclasses import dataclass

from symdecide.derivation.notes import NeedsNumbersError
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import HALF, Formula, Symbol, call, ln
from symdecide.mvn.pairs import Pair
from symdecide.problems.model import Model
from symdecide.theory.chernoff import (
    ClosedExponent,
    Exponent,
    NumericExponent,
    least_bound_at,
    state_bound,
)
from symdecide.theory.engines.mvn.floats import computed, number_of
from symdecide.theory.engines.mvn.llr import covariance, mean
from symdecide.theory.engines.mvn.matrices import MatrixNotes, bilinear, inverse
from symdecide.theory.engines.mvn.two_classes import derive_ratio


@dataclass(frozen=True)
class PairExponent(NumericExponent):
    pair: Pair

    def at(self, beta: Formula) -> Formula:
        return computed(self.pair.chernoff_exponent(number_of(beta.value)))

    def best(self, odds: Formula) -> Formula:
        beta = least_bound_at(self.pair.chernoff_exponent, number_of(odds.value), 1e-12)
        return computed(beta, 6)


def vector_exponent(notes: MatrixNotes, model: Model) -> Exponent:
    ratio, laws = derive_ratio(notes, model)
    beta = state_bound(notes, model)
    label, gap = Applied(Symbol("k"), (beta,)), mean(1) - mean(0)
    notes.quote("the Gaussian integral")
    if ratio.distance is not None:
        notes.say(
            "It is the moment generating function of the ratio under the first hypothesis, so"
        )
        k = notes.define(label, tidy(beta * (1 - beta) * ratio.distance**2 / 2))
        return ClosedExponent(beta, k.definition, is_smooth=True)
    if not isinstance(laws, Pair):
        raise NeedsNumbersError("with unequal covariances, the bounds need numbers: give `values`")
    s0, s1 = covariance(0, False), covariance(1, False)
    mixed = beta * s0 + (1 - beta) * s1
    volumes = call("det", mixed) / (call("det", s0) ** beta * call("det", s1) ** (1 - beta))
    notes.say("Completing the square gives")
    distance = beta * (1 - beta) / 2 * bilinear(gap, inverse(mixed), gap)
    notes.show(compare(label, "=", distance + HALF * ln(volumes)))
    return PairExponent(beta, laws)
