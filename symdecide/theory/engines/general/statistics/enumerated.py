"""Listing every value of a discrete observation, with its probability under each hypothesis."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod

import sympy as sp

from symdecide.analysis.special import settled_sign
from symdecide.derivation.notes import NeedsNumbersError
from symdecide.errors import InputError
from symdecide.families.base import Law
from symdecide.families.independent import IndependentLaw, coordinates, leaves
from symdecide.families.mixture import MixtureLaw
from symdecide.families.table import TableLaw, row
from symdecide.formula.branches import by_pieces, settled
from symdecide.formula.conditions import compare
from symdecide.formula.tidy import amount_of
from symdecide.formula.tree import INFINITY, ONE, ZERO, Formula, Product, Symbol, X, total, whole
from symdecide.problems.model import Model
from symdecide.reading.objects import from_object
from symdecide.theory.statistic import INDEX, Entry, Statistic, statistic_of

MOST_ENTRIES = 4000
LONGEST_RUN = 900  # of the values of a count
NEGLIGIBLE = sp.Rational(1, 10**20)


class TooManyError(Exception):
    """The values are too many to list."""


def _plain(formula: Formula) -> Formula:
    formula = settled(formula, lambda d: None if not d.is_number else settled_sign(d.value))
    if amount_of(formula) is not None and formula.size() <= 3:
        return formula
    try:
        return from_object(formula.value) if formula.value.is_Rational else formula
    except InputError:  # the fraction is too long to write
        return formula


def _last_value(law: Law) -> int:
    """The end of a count's support, or where what lies beyond is negligible."""
    high = law.support[1].value
    if high.free_symbols or (high.is_infinite and not law.sf(ONE).is_number):
        raise NeedsNumbersError("the values of a count cannot be listed in symbols")

    def is_far(last: int) -> bool:
        return settled_sign(law.sf(whole(last)).value - NEGLIGIBLE) < 0

    last = high if high.is_finite else bisect_left(range(LONGEST_RUN + 1), True, key=is_far)
    if last > LONGEST_RUN:
        raise TooManyError
    return int(last)


def _endless(laws: Sequence[Law], place: int) -> int:
    """Under how many hypotheses a component has no greatest value."""
    return sum(any(f.support[1] == INFINITY for f in leaves(law, place=place)) for law in laws)


def _values(laws: Sequence[Law], place: int, beyond: int = 0) -> list[Formula]:
    found: dict[sp.Expr, Formula] = {}
    for leaf in sorted(leaves(*laws, place=place), key=lambda leaf: leaf.support[1] == INFINITY):
        if isinstance(leaf, TableLaw):
            values = list(leaf.values)
        else:
            first = int(leaf.support[0].value)
            # Past the other hypotheses' values, all that remain are alike.
            is_alone = leaf.support[1] == INFINITY and _endless(laws, place) == 1
            last = max(first, int(sp.floor(max(found))) + 1) if is_alone else _last_value(leaf)
            last = max(last, beyond) if leaf.support[1] == INFINITY else last
            if last > LONGEST_RUN:
                raise TooManyError
            values = [whole(k) for k in range(first, last + 1)]
        found = {value.value: value for value in values} | found
    return [found[key] for key in sorted(found)]


def _mass(law: Law, at: Sequence[Formula], lasts: Sequence[Formula]) -> Formula:
    """The last value of each component stands for those beyond it too."""
    if isinstance(law, MixtureLaw):
        pairs = zip(law.weights, law.components, strict=True)
        return _plain(total([weight * _mass(part, at, lasts) for weight, part in pairs]))
    if isinstance(law, IndependentLaw):
        parts = zip(law.components, at, lasts, strict=True)
        return _plain(Product(tuple(_mass(part, [x], [last]) for part, x, last in parts)))
    return _scalar_mass(law, at[0], at[0] == lasts[0])


@lru_cache(maxsize=2048)
def _scalar_mass(law: Law, x: Formula, is_last: bool) -> Formula:
    if is_last and law.support[1].value.is_infinite:
        return _plain(law.sf(whole(int(sp.ceiling(x.value)) - 1)))
    return _plain(law.pdf(x)) if isinstance(law, TableLaw) or x.value.is_Integer else ZERO


def _label(
    laws: Sequence[Law], place: int, x: Symbol, value: Formula, axis: list[Formula]
) -> Formula:
    return compare(x, ">=", value) if value == axis[-1] and _endless(laws, place) else value


def most_endless(model: Model) -> int:
    return max(_endless(model.laws, place) for place in range(model.laws[0].dimension))


def listed_values(laws: Sequence[Law], x: Symbol = X, beyond: int = 0) -> tuple[Entry, ...]:
    """An entry for each value of one scalar. An endless count goes at least as far as `beyond`."""
    axis = _values(laws, 0, beyond)
    masses = [tuple(_mass(law, [value], axis[-1:]) for law in laws) for value in axis]
    labels = [_label(laws, 0, x, value, axis) for value in axis]
    return _possible(list(map(Entry, axis, labels, masses)))


def listed_outcomes(model: Model) -> Statistic:
    """A statistic with an entry for each value of x, or each way for the samples to fall.

    Where x is not one number, the statistic numbers the entries.
    """
    laws, size = model.laws, model.laws[0].dimension
    if size == 1 and model.samples == ONE:
        return replace(statistic_of(X, laws), entries=listed_values(laws))
    axes = [_values(laws, place) for place in range(size)]
    if size > 1:
        return replace(numbered(*_of_components(laws, axes)), components=size)
    values = axes[0]
    singles = [[_mass(law, [value], values[-1:]) for value in values] for law in laws]
    codes, entries = counted(singles, model.samples)
    return numbered(by_pieces(X, values[1:], codes), entries)


def numbered(summand: Formula, entries: list[Entry], symbol: Symbol = INDEX) -> Statistic:
    """The statistic whose values are those of the entries."""
    kept = _possible(sorted(entries, key=lambda entry: entry.value.value))
    values = tuple(entry.value for entry in kept)
    tables = [TableLaw(values, masses) for masses in zip(*(e.masses for e in kept), strict=True)]
    return replace(statistic_of(symbol, tables, summand), entries=kept)


def _possible(entries: list[Entry]) -> tuple[Entry, ...]:
    return tuple(entry for entry in entries if any(mass.value != 0 for mass in entry.masses))


def _of_components(laws: Sequence[Law], axes: list[list[Formula]]) -> tuple[Formula, list[Entry]]:
    if prod(map(len, axes)) > MOST_ENTRIES:
        raise TooManyError
    terms, labels = [], []
    for place, (x, axis) in enumerate(zip(coordinates(len(axes)), axes, strict=True)):
        stride = prod(map(len, axes[place + 1 :]))
        terms.append(by_pieces(x, axis[1:], [whole(i * stride) for i in range(len(axis))]))
        labels.append([_label(laws, place, x, value, axis) for value in axis])
    lasts = [axis[-1] for axis in axes]
    entries = [
        Entry(whole(index), row(label), tuple(_mass(law, at, lasts) for law in laws))
        for index, (at, label) in enumerate(zip(product(*axes), product(*labels), strict=True))
    ]
    return total(terms), entries


def counted(
    singles: Sequence[Sequence[Formula]], samples: Formula
) -> tuple[list[Formula], list[Entry]]:
    """The table of how often each outcome falls. Those counts are the statistic's digits.

    `singles[truth]` has each outcome's probability. Returns what each adds, and the entries.
    """
    if not samples.is_number:
        raise NeedsNumbersError("the ways for the samples to fall cannot be listed in symbols")
    n, size = int(samples.value), len(singles[0])
    if n > LONGEST_RUN or comb(n + size - 1, n) > MOST_ENTRIES or (n + 1) ** size > 2**52:
        raise TooManyError
    entries = []
    for drawn in combinations_with_replacement(range(size), n):
        counts = [drawn.count(i) for i in range(size)]
        ways = whole(factorial(n) // prod(map(factorial, counts)))
        masses = (
            _plain(Product((ways, *(m**c for m, c in zip(some, counts, strict=True) if c))))
            for some in singles
        )
        index = sum(c * (n + 1) ** i for i, c in enumerate(counts))
        entries.append(Entry(whole(index), row([whole(c) for c in counts]), tuple(masses)))
    return [whole((n + 1) ** i) for i in range(size)], entries
