"""Chernoff's exponent for two Gaussian vectors."""

from collections.abc import Callable
from typing import NamedTuple

from scipy import optimize

from symdecide.derivation.notes import NeedsNumbersError, Notes
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import HALF, Formula, Symbol, call, ln
from symdecide.mvn.pairs import Pair
from symdecide.problems.model import Model
from symdecide.theory.engines.mvn import vector_notes
from symdecide.theory.engines.mvn.floats import computed, number_of
from symdecide.theory.engines.mvn.llr import covariance, mean
from symdecide.theory.engines.mvn.matrices import between, inverse
from symdecide.theory.engines.mvn.two_classes import derive_ratio


class PairExponent(NamedTuple):
    pair: Pair

    def at(self, beta: Formula) -> Formula:
        return computed(self.pair.chernoff_exponent(number_of(beta.value)))

    def best(self, odds: Formula) -> Formula:
        level = number_of(odds.value)

        def logarithm(beta: float) -> float:
            return -float(self.pair.chernoff_exponent(beta) + beta * level)

        inner = optimize.minimize_scalar(logarithm, bounds=(0, 1), options={"xatol": 1e-12}).x
        return computed(min((0, 1, inner), key=logarithm), 6)


def vector_exponent(
    model: Model, introduce: Callable[[Notes, Model], Symbol]
) -> tuple[Notes, Symbol, Formula | PairExponent]:
    notes = vector_notes(model)
    ratio, laws = derive_ratio(notes, model)
    beta = introduce(notes, model)
    label, gap = Applied(Symbol("k"), (beta,)), mean(1) - mean(0)
    notes.quote("the Gaussian integral")
    if ratio.distance is not None:
        notes.say(
            "It is the moment generating function of the ratio under the first hypothesis, so"
        )
        return (
            notes,
            beta,
            notes.define(label, tidy(beta * (1 - beta) * ratio.distance**2 / 2)).definition,
        )
    if not isinstance(laws, Pair):
        raise NeedsNumbersError("with unequal covariances, the bounds need numbers: give `values`")
    s0, s1 = covariance(0, False), covariance(1, False)
    mixed = beta * s0 + (1 - beta) * s1
    volumes = call("det", mixed) / (call("det", s0) ** beta * call("det", s1) ** (1 - beta))
    notes.say("Completing the square gives")
    notes.show(
        compare(
            label,
            "=",
            beta * (1 - beta) / 2 * between(gap, inverse(mixed), gap) + HALF * ln(volumes),
        )
    )
    return notes, beta, PairExponent(laws)
