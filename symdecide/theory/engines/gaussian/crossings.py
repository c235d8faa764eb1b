"""Bracketing every zero of a sum of weighted Gaussian densities.

Far out, one term outweighs all the others. Between those two places, an interval is halved until
the sum is seen to keep its sign on it, or to be monotone there.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import mpmath

from symdecide.analysis.intervals import as_fraction, precise
from symdecide.errors import UnsupportedError
from symdecide.families.normal import Gaussian
from symdecide.formula.tree import Formula

BITS = 256
MOST_INTERVALS = 4000


class _Term(NamedTuple):
    """sign exp(a x² + b x + c)"""

    a: mpmath.mpf
    b: mpmath.mpf
    c: mpmath.mpf
    sign: int

    def over(self, other: "_Term") -> "_Term":
        return _Term(self.a - other.a, self.b - other.b, self.c - other.c, self.sign)

    def exponent(self, x: mpmath.mpf) -> mpmath.mpf:
        return (self.a * x + self.b) * x + self.c

    def bounds(
        self, low: mpmath.mpf, high: mpmath.mpf
    ) -> tuple[list[mpmath.mpf], list[mpmath.mpf]]:
        """The least and greatest of the term and of its derivative on an interval."""
        places = [low, high]
        if self.a and low < -self.b / (2 * self.a) < high:
            places.append(-self.b / (2 * self.a))
        values = [self.sign * mpmath.exp(self.exponent(x)) for x in places]
        slopes = [(2 * self.a * x + self.b) * v for x in (low, high) for v in values]
        return [min(values), max(values)], [min(slopes), max(slopes)]


def brackets(
    weights: Sequence[Formula], laws: Sequence[Gaussian]
) -> list[tuple[Fraction, Fraction]]:
    """One interval around each change of sign. No weight is 0, and no two laws are the same."""
    with mpmath.workprec(BITS):
        terms = []
        for weight, law in zip(weights, laws, strict=True):
            w, mean, variance = (precise(f.value, BITS) for f in (weight, law.mean, law.variance))
            constant = mpmath.log(abs(w) / mpmath.sqrt(variance)) - mean**2 / (2 * variance)
            terms.append(_Term(-1 / (2 * variance), mean / variance, constant, 1 if w > 0 else -1))
        low, high = -_reach([t._replace(b=-t.b) for t in terms]), _reach(terms)
        return [(as_fraction(a), as_fraction(b)) for a, b in _search(terms, low, high)]


def _unsure() -> UnsupportedError:
    return UnsupportedError(
        "two actions come so near to a tie that their crossings cannot be counted with certainty. "
        "Change a cost slightly, or rescale x so that the parameters are less extreme."
    )


def _reach(terms: list[_Term]) -> mpmath.mpf:
    """A place beyond which one term is larger than the others together."""
    leader, reach = max(terms), mpmath.mpf(1)
    for term in (term for term in terms if term is not leader):
        a, b, c, _ = leader.over(term)
        if not a and not b:
            raise _unsure()
        c -= mpmath.log(len(terms))
        reach = max(reach, abs(b / a) + mpmath.sqrt(abs(c / a)) if a else abs(c / b))
    with mpmath.workprec(16):  # a short number, and not a round one, which a root might be
        return reach * 1.1371


def _search(
    terms: list[_Term], low: mpmath.mpf, high: mpmath.mpf
) -> Iterator[tuple[mpmath.mpf, mpmath.mpf]]:
    waiting = [(low, high)]
    for _ in range(MOST_INTERVALS):
        if not waiting:
            return
        low, high = waiting.pop()
        middle = low + (high - low) * 33 / 64
        largest = max(terms, key=lambda term: term.exponent(middle))
        scaled = [term.over(largest) for term in terms]
        values, slopes = zip(*(term.bounds(low, high) for term in scaled), strict=True)
        if _keeps_sign(values):
            continue
        if not _keeps_sign(slopes):
            waiting += [(middle, high), (low, middle)]
            continue
        ends = [sum(t.sign * mpmath.exp(t.exponent(x)) for t in scaled) for x in (low, high)]
        if min(map(abs, ends)) < mpmath.ldexp(1, -BITS // 2):
            break
        if ends[0] * ends[1] < 0:
            yield low, high
    raise _unsure()


def _keeps_sign(bounds: Sequence[list[mpmath.mpf]]) -> bool:
    slack = mpmath.ldexp(1, -BITS // 2)
    return bool(sum(b[0] for b in bounds) > slack or sum(b[1] for b in bounds) < -slack)
