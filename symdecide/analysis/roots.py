"""The one zero of a monotone expression, enclosed to any precision."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import mpmath
import sympy as sp

from symdecide.analysis.intervals import (
    Enclosure,
    ImpreciseError,
    Interval,
    UndefinedError,
    ends,
    interval_sign,
    narrowing,
    precise,
)

ROOT_DIGITS = 40  # of a root, as a caller gets it
MOST_WIDENINGS = 13  # the search for a bracket reaches 2 ** (2 ** 13)
Bracket = tuple[mpmath.mpf, mpmath.mpf]


def enclose_root(
    equation: sp.Expr, unknown: sp.Symbol, low: sp.Expr, high: sp.Expr, around: Enclosure
) -> Interval:
    """An interval over which `equation` changes sign, between `low` and `high`."""
    symbols = sorted(equation.free_symbols - {unknown}, key=str)
    point = tuple((symbol, around.point[symbol]) for symbol in symbols)
    return _search(equation, unknown, low, high, point).narrowed(around.bits)


@lru_cache(maxsize=256)
def _search(*arguments: Any) -> "_Search":
    return _Search(*arguments)


def _damping(new: mpmath.mpf, old: mpmath.mpf) -> mpmath.mpf:
    """What the value at an end that has stayed put is scaled by."""
    return 1 - new / old if abs(new) < abs(old) else mpmath.mpf(0.5)


class _Search:
    """A bracket around a root, which keeps what it has gained between calls."""

    def __init__(
        self,
        equation: sp.Expr,
        unknown: sp.Symbol,
        low: sp.Expr,
        high: sp.Expr,
        point: tuple[tuple[sp.Symbol, Any], ...],
    ) -> None:
        self.equation, self.unknown, self.point = equation, unknown, dict(point)
        self.floor = mpmath.mpf(0 if low == 0 and high == sp.oo else 1)
        if high == sp.oo:
            self.bracket = self._widen(positive=low == 0)
        else:
            self.bracket = precise(low, 4096), precise(high, 4096)
            self.floor = min(self.floor, self.bracket[1] - self.bracket[0])

    def _value(self, at: mpmath.mpf, bits: int, wanted_bits: int = 0) -> mpmath.mpf:
        """The equation's value with a certain sign, or 0 where that is out of reach."""
        point = {**self.point, self.unknown: at}
        for interval in narrowing(self.equation, point, bits, max(4 * bits, 4096)):
            if interval_sign(interval) is not None:
                return sum(ends(interval)) / 2
            if at and self._is_tiny(interval, max(bits, wanted_bits)):
                break
        return mpmath.mpf(0)

    @staticmethod
    def _is_tiny(interval: Interval, bits: int) -> bool:
        return bool(max(map(abs, ends(interval))) < mpmath.ldexp(1, -3 * bits))

    def _widen(self, positive: bool) -> Bracket:
        """A bracket of the root. Only the nearer end moves out: the other may have no value."""
        steps = [1, 1]
        while min(steps) <= MOST_WIDENINGS:
            (low, at_low), (high, at_high) = (
                self._farthest(side, 1 << min(step, MOST_WIDENINGS), positive)
                for side, step in zip((-1, 1), steps, strict=True)
            )
            if at_low * at_high < 0:
                return low, high
            is_clear = at_low and at_high and abs(at_low / at_high - 1) > 1e-6
            nearer = int(abs(at_high) < abs(at_low))
            for end in [nearer] if is_clear and steps[nearer] <= MOST_WIDENINGS else (0, 1):
                steps[end] += 1
        raise UndefinedError("an equation in it has no root")

    def _farthest(self, side: int, doublings: int, positive: bool) -> tuple[mpmath.mpf, mpmath.mpf]:
        """An end and its value. It comes nearer if a root within the equation is out of reach."""
        for back in range(4):
            exponent = doublings * (8 - back) // 8
            place = mpmath.ldexp(1, side * exponent) if positive else mpmath.ldexp(side, exponent)
            with suppress(UndefinedError):
                return place, self._value(place, 32, 64)
        return place, self._value(place, 32, 64)

    def narrowed(self, bits: int) -> Interval:
        """The Anderson-Björck form of regula falsi, with a bisection whenever it stalls."""
        with mpmath.workprec(bits + 32):
            low, high = self.bracket
            if high - low > 4 * self._tolerance(low, high, bits):
                self.bracket = self._narrow(low, high, bits)
        return self.bracket[0]._mpf_, self.bracket[1]._mpf_

    def _tolerance(self, low: mpmath.mpf, high: mpmath.mpf, bits: int) -> mpmath.mpf:
        return mpmath.ldexp(max(min(abs(low), abs(high)), self.floor), -bits)

    def _narrow(self, low: mpmath.mpf, high: mpmath.mpf, bits: int) -> Bracket:
        working = bits + 32
        at_low, at_high = self._value(low, 64, working), self._value(high, 64, working)
        if at_low * at_high >= 0:
            raise ImpreciseError("cannot bracket the root of an equation")
        side, widths = 0, [mpmath.inf] * 3
        while high - low > 4 * (tolerance := self._tolerance(low, high, bits)):
            if low > 0 and high > 2 * low:
                trial = mpmath.sqrt(low * high)
            elif high - low > widths[-3] / 2:
                trial = (low + high) / 2
            else:
                trial = low + (high - low) * at_low / (at_low - at_high)
            trial = min(max(trial, low + tolerance), high - tolerance)
            widths.append(high - low)
            known_bits = int(mpmath.mag(max(abs(trial), self.floor) / (high - low)))
            value = self._value(trial, min(working, 32 + 2 * max(0, known_bits)), working)
            if not value:
                return self._around(trial, tolerance, working)
            if (value > 0) == (at_low > 0):
                at_high *= _damping(value, at_low) if side < 0 else 1
                low, at_low, side = trial, value, -1
            else:
                at_low *= _damping(value, at_high) if side > 0 else 1
                high, at_high, side = trial, value, 1
        return low, high

    def _around(self, root: mpmath.mpf, tolerance: mpmath.mpf, bits: int) -> Bracket:
        low, high = root - tolerance, root + tolerance
        if self._value(low, bits, 8 * bits) * self._value(high, bits, 8 * bits) >= 0:
            raise ImpreciseError("an equation is too flat to locate its root")
        return low, high


def bisected(
    is_past: Callable[[float], Any], low: float, high: float, steps: int
) -> tuple[float, float]:
    """Bisection in floats: the ends, after so many halvings, between which a test turns true."""
    for _ in range(steps):
        middle = (low + high) / 2
        low, high = (low, middle) if is_past(middle) else (middle, high)
    return low, high


def degree_bound(expression: sp.Expr, symbol: sp.Symbol) -> float:
    """An upper bound on the degree, found without expanding. Infinite for a non-polynomial."""
    if not expression.has(symbol):
        return 0
    if expression.is_Add or expression.is_Mul:
        degrees = [degree_bound(part, symbol) for part in expression.args]
        return max(degrees) if expression.is_Add else sum(degrees)
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        return degree_bound(expression.base, symbol) * int(expression.exp)
    return 1 if expression.is_Symbol else math.inf
