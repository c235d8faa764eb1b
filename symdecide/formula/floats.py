"""Formulas on arrays of floats, quickly and with no bound on the error. This imports NumPy."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from symdecide.analysis.intervals import as_fraction, precise
from symdecide.analysis.special import settled_sign
from symdecide.formula.elementary import factorials
from symdecide.formula.tree import Call, Formula, Negative, Power, Product, Quotient, Sum, Symbol


@lru_cache(maxsize=4096)
def float_of(formula: Formula) -> float:
    value = formula.value
    if value.is_Number:
        return float(value)
    return float(precise(value)) if settled_sign(value) else 0.0


def on_floats(formula: Formula, known: Mapping[Formula, Any]) -> Any:
    """The values where the symbols are as `known`. They are NaN where floats cannot give them."""
    with np.errstate(all="ignore"):
        return _value(formula, known)


def _value(node: Formula, known: Mapping[Formula, Any]) -> Any:
    if isinstance(node, Symbol):
        return known[node]
    if node.is_number:
        return np.float64(float_of(node))
    if isinstance(node, Call) and node.name == "quadrature":
        return _area(node, known)
    if isinstance(node, Call) and not node.function.floats:
        if expanded := node.expanded():
            return _value(expanded, known)
        return np.vectorize(lambda *values: _slowly(node, known, values))(*known.values())
    parts = [_value(child, known) for child in node.children()]
    match node:
        case Negative():
            return -parts[0]
        case Sum() | Product():
            return reduce(np.add if isinstance(node, Sum) else np.multiply, parts)
        case Quotient() | Power():
            return (np.divide if isinstance(node, Quotient) else np.power)(*parts)
        case Call() if floats := node.function.floats:
            return floats(*parts)
    return parts[0]


def _slowly(node: Formula, symbols: Mapping[Formula, Any], values: tuple[float, ...]) -> float:
    pairs = zip(symbols, values, strict=True)
    point = {s.value: as_fraction(mpmath.mpf(float(v))) for s, v in pairs}
    exact = node.value.xreplace({s: sp.Rational(v) for s, v in point.items()})
    return float(precise(exact)) if exact.is_extended_real is not False else np.nan


def _area(node: Call, known: Mapping[Formula, Any]) -> Any:
    """The tanh-sinh rule, after an infinite interval is folded into a finite one."""
    integrand, variable, *limits = node.arguments
    low, high = (np.arctan(_value(limit, known)) for limit in limits)
    total, step = 0.0, 1 / 16
    for u in np.arange(-3, 3, step):
        inner = np.pi / 2 * np.sinh(u)
        angle = low + (high - low) / (1 + np.exp(-2 * inner))
        height = _value(integrand, {**known, variable: np.tan(angle)}) / np.cos(angle) ** 2
        total += np.nan_to_num(height, posinf=0) * np.pi / 4 * np.cosh(u) / np.cosh(inner) ** 2
    return total * step * (high - low)


def log_on_floats(formula: Formula, known: Mapping[Formula, Any]) -> Any:
    """The logarithm of the size, also where the value itself is beyond the range of floats."""
    with np.errstate(all="ignore"):
        return _logarithm(formula, known)


def _logarithm(node: Formula, known: Mapping[Formula, Any]) -> Any:

    match node:
        case Product(factors):
            return sum(_logarithm(factor, known) for factor in factors)
        case Quotient(top, bottom):
            return _logarithm(top, known) - _logarithm(bottom, known)
        case Power(base, exponent):
            power = _value(exponent, known)
            return np.where(power == 0, 0.0, power * _logarithm(base, known))
        case Call("exp", (inner,)):
            return _value(inner, known)
        case Call(_, arguments) if logarithm := node.function.log_floats:
            return logarithm(*(_value(argument, known) for argument in arguments))
        case Call("choose", (n, k)):
            return _logarithm(factorials(n, k), known)
        case Call("ifless", (a, b, then, otherwise)):
            is_less = _value(a, known) < _value(b, known)
            return np.where(is_less, _logarithm(then, known), _logarithm(otherwise, known))
    return np.log(np.abs(_value(node, known)))


def float_matrix(rows: Sequence[Sequence[Formula]]) -> Any:
    return np.array([list(map(float_of, row)) for row in rows])
