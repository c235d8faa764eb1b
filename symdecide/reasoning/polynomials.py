"""Sparse quotients of polynomials over numbered atoms, with exact coefficients.

SymPy's rings need their generators in advance, and its `cancel` takes a polynomial gcd at each
step. Here atoms appear as they are met, and denominators simply stay in factors.
"""

from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

Monomial = tuple[tuple[int, int], ...]  # (atom, exponent), sorted; an exponent may be negative
Polynomial = dict[Monomial, Fraction]
Factor = tuple[tuple[Monomial, Fraction], ...]  # a polynomial with nothing left to take out

MOST_PRODUCTS = 40_000


class TooLargeError(Exception):
    """Expanding would take too long."""


def monomial_product(a: Monomial, b: Monomial, power: int = 1) -> Monomial:
    """a times b to the power."""
    if not b:
        return a
    exponents = dict(a)
    for atom, exponent in b:
        exponents[atom] = exponents.get(atom, 0) + exponent * power
    return tuple(sorted(item for item in exponents.items() if item[1]))


def added(a: Polynomial, b: Polynomial) -> Polynomial:
    result = dict(a)
    for monomial, coefficient in b.items():
        result[monomial] = result.get(monomial, 0) + coefficient
    return {monomial: c for monomial, c in result.items() if c}


def multiplied(a: Polynomial, b: Polynomial) -> Polynomial:
    if len(a) * len(b) > MOST_PRODUCTS:
        raise TooLargeError
    result: Polynomial = {}
    for first, c in a.items():
        for second, d in b.items():
            monomial = monomial_product(first, second)
            result[monomial] = result.get(monomial, 0) + c * d
    return {monomial: c for monomial, c in result.items() if c}


def common_divisor(amounts: list[Fraction]) -> Fraction:
    return Fraction(gcd(*(a.numerator for a in amounts)), lcm(*(a.denominator for a in amounts)))


def taken_apart(polynomial: Polynomial) -> tuple[Fraction, Monomial, Factor]:
    """A polynomial that is not zero, as a number times a monomial times what remains."""
    exponents = [dict(monomial) for monomial in polynomial]
    atoms = sorted({atom for monomial in exponents for atom in monomial})
    lowest = ((atom, min(monomial.get(atom, 0) for monomial in exponents)) for atom in atoms)
    shared = tuple(item for item in lowest if item[1])
    terms = sorted((monomial_product(m, shared, -1), c) for m, c in polynomial.items())
    content = common_divisor([c for _, c in terms]) * (1 if terms[0][1] > 0 else -1)
    return content, shared, tuple((monomial, c / content) for monomial, c in terms)


def _times_factors(polynomial: Polynomial, factors: dict[Factor, int]) -> Polynomial:
    if sum(factors.values()) > 24:
        raise TooLargeError
    for factor, power in factors.items():
        for _ in range(power):
            polynomial = multiplied(polynomial, dict(factor))
    return polynomial


class Ratio(NamedTuple):
    """A polynomial times a product of factors, each to a whole power that may be negative."""

    top: Polynomial
    factors: dict[Factor, int]

    @staticmethod
    def constant(amount: Fraction | int) -> "Ratio":
        return Ratio({(): Fraction(amount)} if amount else {}, {})

    @staticmethod
    def atom(index: int) -> "Ratio":
        return Ratio({((index, 1),): Fraction(1)}, {})

    def factored(self) -> "Ratio":
        """The same ratio, with at most one term in `top`."""
        if len(self.top) < 2:
            return self
        content, monomial, factor = taken_apart(self.top)
        return Ratio({monomial: content}, _merged(self.factors, {factor: 1}))

    def plus(self, other: "Ratio") -> "Ratio":
        if not self.top or not other.top:
            return self if self.top else other
        shared = {
            factor: min(self.factors.get(factor, 0), other.factors.get(factor, 0))
            for factor in (*self.factors, *other.factors)
        }
        tops = [
            _times_factors(r.top, {f: r.factors.get(f, 0) - n for f, n in shared.items()})
            for r in (self, other)
        ]
        top = added(*tops)
        return Ratio(top, _merged(shared, {}) if top else {})

    def minus(self, other: "Ratio") -> "Ratio":
        return self.plus(Ratio({m: -c for m, c in other.top.items()}, other.factors))

    def times(self, other: "Ratio") -> "Ratio":
        a, b = self.factored(), other.factored()
        top = multiplied(a.top, b.top)
        return Ratio(top, _merged(a.factors, b.factors) if top else {})

    def power(self, exponent: int) -> "Ratio":
        if not self.top:
            if exponent < 0:
                raise ZeroDivisionError
            return self if exponent else Ratio.constant(1)
        base = self.factored()
        ((monomial, coefficient),) = base.top.items()
        top = {monomial_product((), monomial, exponent): coefficient**exponent}
        return Ratio(top, _merged({f: n * exponent for f, n in base.factors.items()}, {}))

    def expanded(self) -> Polynomial:
        """The numerator, multiplied out."""
        return _times_factors(self.top, {f: n for f, n in self.factors.items() if n > 0})


def _merged(a: dict[Factor, int], b: dict[Factor, int]) -> dict[Factor, int]:
    powers = {factor: a.get(factor, 0) + b.get(factor, 0) for factor in (*a, *b)}
    return {factor: power for factor, power in powers.items() if power}
