"""Passing between the formulas of a derivation and the floats of the numeric path."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import mpmath
import sympy as sp

from symdecide.analysis.intervals import precise
from symdecide.families.base import Law
from symdecide.families.independent import coordinates
from symdecide.families.vector import ExactVector, vector_laws
from symdecide.formula.displays import Rounded, rounded
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ONE, ZERO, Formula, Named, Negative, total
from symdecide.mvn.pairs import Pair
from symdecide.mvn.quadratic_forms import BITS
from symdecide.reasoning.assumptions import Assumptions

MOST_DIGITS = 10
MOST_TERMS = 300  # of a discriminant that is written out in floats


@dataclass(frozen=True)
class _Float(Formula):
    number: Any

    def _evaluate(self) -> sp.Expr:
        return sp.Float(self.number, 17)


def computed(number: Any, digits: int = MOST_DIGITS + 2) -> Formula:
    """A number from the numeric path. It is shown to `digits`, and its value is a Float."""
    if number in (0, 1):
        return ONE if number else ZERO
    shown = rounded(
        _Float(mpmath.mpmathify(number) if number > 0 else mpmath.fneg(number, exact=True)), digits
    )
    return shown if number > 0 else Negative(shown)


def gamma_of(threshold: Formula) -> mpmath.mpf:
    """A threshold's number, with all its digits if it was computed."""
    match threshold:
        case Named(_, inner):
            return gamma_of(inner)
        case Negative(inner):
            return mpmath.fneg(gamma_of(inner), exact=True)
        case Rounded(_Float(number)):
            return number
    return number_of(threshold.value)


def digits_for(error: float) -> int:
    """The significant digits that a relative error leaves."""
    return MOST_DIGITS if error <= 0 else max(0, min(MOST_DIGITS, int(-mpmath.log10(error))))


def number_of(expression: sp.Expr) -> mpmath.mpf:
    if expression in (sp.oo, -sp.oo):
        return mpmath.inf if expression == sp.oo else -mpmath.inf
    return precise(expression, BITS) if Assumptions().sign(expression) else mpmath.mpf(0)


def exact_laws(laws: Sequence[Law]) -> list[ExactVector] | None:
    exact = [law for law in laws if isinstance(law, ExactVector)]
    return exact if len(exact) == len(laws) else None


def has_symbols(laws: Sequence[Law]) -> bool:
    arrays = (a for law in laws if isinstance(law, ExactVector) for a in (law.mean, law.covariance))
    return not all(array.is_number for array in arrays)


def share_covariance(laws: Sequence[Law], facts: Assumptions) -> bool:
    if exact := exact_laws(laws):
        changes = (law.covariance.value - exact[0].covariance.value for law in exact)
        return all(facts.is_zero(entry) for change in changes for entry in change)
    first, *others = (law.floats()[1] for law in vector_laws(laws))
    return all((other == first).all() for other in others)


def pair_of(laws: Sequence[Law]) -> Pair:
    if exact := exact_laws(laws):
        a, b = exact
        base = a.covariance.value
        matrices = (b.mean.value - a.mean.value, base, b.covariance.value - base)
        with mpmath.workprec(BITS):
            rows = ([list(map(number_of, row)) for row in m.tolist()] for m in matrices)
            return Pair.of_precise(*map(mpmath.matrix, rows))
    first, second = vector_laws(laws)
    return Pair.of_floats(first.floats(), second.floats())


def polynomial(
    quadratic: Any, linear: Sequence[Formula], constant: Formula, around: Sequence[Formula] = ()
) -> Formula:
    """A quadratic in x - `around`. `quadratic(i, j)` is the coefficient of a product."""
    xs: list[Formula] = list(coordinates(len(linear)))
    xs = [tidy(x - centre) for x, centre in zip(xs, around, strict=True)] if around else xs
    pairs = combinations_with_replacement(range(len(xs)), 2) if quadratic else ()
    terms = [quadratic(i, j) * (xs[i] ** 2 if i == j else xs[i] * xs[j]) for i, j in pairs]
    terms += [coefficient * x for coefficient, x in zip(linear, xs, strict=True)]
    return tidy(total([*(term for term in terms if tidy(term) != ZERO), constant]))
