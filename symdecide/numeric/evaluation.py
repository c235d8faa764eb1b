"""Evaluating a formula on arrays, as it is written, with a running bound on the rounding error.

Wherever the bound is too large (after cancellation, overflow or underflow), that entry is worked
out again, in the end by interval arithmetic. So every entry is right, and ordinary ones are fast.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from symdecide.analysis.intervals import ImpreciseError, ends, is_narrow, narrowing, precise
from symdecide.analysis.kernels import SMALLEST_TAIL
from symdecide.formula.tree import (
    Call,
    Formula,
    Named,
    Negative,
    Power,
    Product,
    Quotient,
    Sum,
    Symbol,
    total,
)
from symdecide.numeric.arrays import EPSILON, TINY, Floats, Numbers, exact_number, written_number
from symdecide.reasoning.assumptions import Assumptions

TOLERANCE = 1e-12
BLOCK = 1 << 15
_CANCELLED = np.float64(1.375), 0.0  # any value does for a symbol that the result is free of
Bounded = tuple[Any, Any]  # values, and bounds on their errors


@dataclass(frozen=True)
class _Constant(Formula):
    """A number as the sum of two floats, so that x - 1e9 - 0.1 keeps its digits."""

    head: float
    tail: float


_UNKNOWN = _Constant(math.nan, 0.0)  # which sends each entry to interval arithmetic


def to_float(number: mpmath.mpf) -> float:
    """The nearest float, also for an exponent that is too large to shift by."""
    if number and mpmath.isfinite(number) and abs(mpmath.mag(number)) > 1100:
        return float(mpmath.sign(number)) * (float("inf") if abs(number) > 1 else 0.0)
    return float(number)


def exact_value(number: sp.Expr, bits: int = 64) -> mpmath.mpf:
    """The precise value of an expression without symbols, which may be exactly 0."""
    try:
        return precise(number, bits, most_bits=256)
    except ImpreciseError:
        return precise(number, bits) if Assumptions().sign(number) else mpmath.mpf(0)


def float_value(number: sp.Expr) -> float:
    return to_float(exact_value(number))


def _folded(formula: Formula) -> Formula:
    if formula.is_number:
        number = exact_value(formula.value, 110)
        head = to_float(number)
        tail = to_float(mpmath.fsub(number, head, prec=64)) if np.isfinite(head) else 0.0
        return _Constant(head, tail)
    if isinstance(formula, Sum):
        fixed = [term for term in formula.terms if term.is_number]
        varying = [_folded(term) for term in formula.terms if not term.is_number]
        return Sum((*varying, *([_folded(total(fixed))] if fixed else [])))
    if isinstance(formula, Call) and not formula.function.floats:
        expanded = formula.expanded()
        return _folded(expanded) if expanded else _UNKNOWN
    if isinstance(formula, Call) and math.isinf(formula.function.ulps):
        return _UNKNOWN
    return formula.map(_folded)


def _plus(a: Bounded, b: Bounded) -> Bounded:
    value = a[0] + b[0]
    return value, a[1] + b[1] + EPSILON * abs(value)


def _times(a: Bounded, b: Bounded) -> Bounded:
    value = a[0] * b[0]
    return value, a[1] * (abs(b[0]) + b[1]) + b[1] * abs(a[0]) + EPSILON * abs(value) + TINY


def _applied(function: Callable[..., Any], ulps: float, arguments: list[Bounded]) -> Bounded:
    """The error that each argument passes on is found by moving it a thousand times as far."""
    values = [value for value, _ in arguments]
    result = function(*values)
    error = ulps * EPSILON * abs(result) + TINY
    for place, (value, doubt) in enumerate(arguments):
        if place and np.ndim(doubt) == 0 and doubt <= TINY:  # an exact parameter
            continue
        step = 1024 * (doubt + EPSILON * abs(value))
        moved = function(*values[:place], value + step, *values[place + 1 :])
        error = error + np.where(
            doubt > 1e-6 * np.maximum(abs(value), 1), np.inf, abs(moved - result) / 512
        )
    return result, error


def _split(term: Formula, known: dict[Any, Bounded]) -> tuple[Bounded, Bounded | None]:
    """A term of a sum as an exact head and a small tail, if it has them, so that heads cancel."""
    match term:
        case _Constant(head, tail):
            pass
        case Symbol(name) if (name, "tail") in known:
            head, tail = known[name][0], known[name, "tail"][0]
        case Negative(Symbol(name)) if (name, "tail") in known:
            head, tail = -known[name][0], -known[name, "tail"][0]
        case _:
            return _estimate(term, known), None
    return (head, 0.0), (tail, EPSILON * abs(tail) + TINY)


def _estimate(node: Formula, known: dict[Any, Bounded]) -> Bounded:
    match node:
        case _Constant(head, tail):
            return np.float64(head), abs(tail) + TINY
        case Symbol(name):
            return known.get(name, _CANCELLED)
        case Named(_, definition):
            if node not in known:
                known[node] = _estimate(definition, known)
            return known[node]
        case Sum(terms):
            heads, tails = zip(*(_split(term, known) for term in terms), strict=True)
            return reduce(_plus, [*heads, *filter(None, tails)])
    parts = [_estimate(child, known) for child in node.children()]
    match node:
        case Negative():
            return -parts[0][0], parts[0][1]
        case Product():
            return reduce(_times, parts)
        case Quotient():
            (top, top_error), (bottom, bottom_error) = parts
            value, room = top / bottom, np.maximum(abs(bottom) - bottom_error, 0.0)
            passed_on = (top_error + bottom_error * abs(value)) / room
            return value, passed_on + EPSILON * abs(value) + TINY
        case Power(_, _Constant(2.0, 0.0)):
            return _times(parts[0], parts[0])
        case Power():
            return _applied(np.power, 4, parts)
    assert isinstance(node, Call) and node.function.floats
    floats = node.function.floats
    if node.name in ("floor", "ceil"):
        value, doubt = parts[0]
        is_sure = floats(value - 2 * doubt) == floats(value + 2 * doubt)
        return floats(value), np.where(is_sure, 0, np.inf)
    if node.name == "ifless":
        (gap, doubt), then, otherwise = _plus(parts[0], (-parts[1][0], parts[1][1])), *parts[2:]
        value, error = (np.where(gap < 0, a, b) for a, b in zip(then, otherwise, strict=True))
        return value, np.where(abs(gap) > doubt, error, np.inf)
    value, error = _applied(floats, node.function.ulps, parts)
    if is_doubtful := node.function.is_doubtful:
        error = np.where(is_doubtful(*(part[0] for part in parts)), np.inf, error + SMALLEST_TAIL)
    return value, error


class Evaluator:
    """One formula, for flat arrays of equal length that are keyed by its symbols' names."""

    def __init__(
        self, formula: Formula, tolerance: float = TOLERANCE, as_written: bool = False
    ) -> None:
        self.expression, self.tolerance = formula.value, tolerance
        self._read = written_number if as_written else exact_number
        self.names = sorted(symbol.name for symbol in self.expression.free_symbols)
        self._plan = _folded(formula)

    def estimates(self, arguments: Mapping[str, Numbers], size: int) -> tuple[Floats, Floats]:
        values, errors = np.empty(size), np.empty(size)
        with np.errstate(all="ignore"):
            for start in range(0, size, BLOCK):
                block = slice(start, start + BLOCK)
                used = ((name, arguments[name]) for name in self.names)
                known = {n: (a.floats[block], a.errors[block]) for n, a in used}
                values[block], errors[block] = _estimate(self._plan, known)
        return values, errors

    def __call__(
        self, arguments: Mapping[str, Numbers], size: int, floor: float = 1e-320
    ) -> Floats:
        """Values that are right to the tolerance, or to within `floor`."""
        values, errors = self.estimates(arguments, size)

        def doubtful(values: Floats, errors: Floats) -> Any:
            return ~(np.isfinite(values) & (errors <= self.tolerance * abs(values) + floor))

        if self.names and len(places := np.flatnonzero(doubtful(values, errors))):
            values[places], errors[places] = self._with_tails(arguments, places)
            for index in places[doubtful(values[places], errors[places])]:
                values[index] = self._precisely(self._point(arguments, index))
        return values

    def _with_tails(self, arguments: Mapping[str, Numbers], places: Any) -> Bounded:
        """A second try, with what each number lost in becoming a float."""
        known: dict[Any, Bounded] = {}
        for name in self.names:
            floats, errors, originals = arguments[name].chosen(places)
            tails, rounded = np.zeros(len(places)), (errors > 0) & np.isfinite(floats)
            pairs = zip(originals[rounded], floats[rounded], strict=True)
            tails[rounded] = [float(self._read(item) - Fraction(head)) for item, head in pairs]
            known[name], known[name, "tail"] = (floats, errors), (tails, 0.0)
        with np.errstate(all="ignore"):
            return _estimate(self._plan, known)

    def signs(self, arguments: Mapping[str, Numbers], size: int) -> Floats:
        values, errors = self.estimates(arguments, size)
        signs = np.sign(values)
        for index in np.flatnonzero(~(errors < abs(values))):
            signs[index] = Assumptions().sign(self._at(self._point(arguments, index)))
        return signs

    def _point(self, arguments: Mapping[str, Numbers], index: Any) -> dict[sp.Symbol, Fraction]:
        return {sp.Symbol(n): self._read(arguments[n].originals[index]) for n in self.names}

    def _precisely(self, point: dict[sp.Symbol, Fraction]) -> float:
        for interval in narrowing(self.expression, point, 128):
            low, high = map(to_float, ends(interval))
            if low == high or is_narrow(interval, 50):
                return low + 0.0
        return float_value(self._at(point))

    def _at(self, point: dict[sp.Symbol, Fraction]) -> sp.Expr:
        return self.expression.xreplace({s: sp.Rational(v) for s, v in point.items()})


def as_float(formula: Formula) -> float:
    value = formula.value
    return float(value) if value.is_infinite else float_value(value)
