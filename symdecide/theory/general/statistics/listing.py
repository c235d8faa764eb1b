"""Listing every value of a discrete observation, with its probability under each hypothesis."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod

import sympy as sp

from symdecide.derivation.notes import NeedsNumbersError
from symdecide.errors import InputError
from symdecide.families.base import Law
from symdecide.families.independent import IndependentLaw, coordinates
from symdecide.families.mixture import MixtureLaw
from symdecide.families.table import TableLaw, row
from symdecide.formula.branches import by_pieces, settled
from symdecide.formula.special import settled_sign
from symdecide.formula.tidy import amount_of
from symdecide.formula.tree import INFINITY, ONE, ZERO, Formula, Product, X, total, whole
from symdecide.problems.model import Model
from symdecide.reading.objects import from_object
from symdecide.theory.general.statistics.pooling import statistic_of
from symdecide.theory.outcome import INDEX, Entry, Statistic

MOST_ENTRIES = 4000
LONGEST_RUN = 900  # of the values of a count
NEGLIGIBLE = sp.Rational(1, 10**20)


class TooManyError(Exception):
    """The values are too many to list."""


def _leaves(law: Law, place: int) -> Iterator[Law]:
    """The plain laws from which one component is drawn."""
    if isinstance(law, IndependentLaw):
        yield from _leaves(law.components[place], 0)
    elif isinstance(law, MixtureLaw):
        yield from (leaf for part in law.components for leaf in _leaves(part, place))
    else:
        yield law


def _plain(formula: Formula) -> Formula:
    formula = settled(formula, lambda d: None if d.value.free_symbols else settled_sign(d.value))
    if amount_of(formula) is not None and len(list(formula.walk())) <= 3:
        return formula
    try:
        return from_object(formula.value) if formula.value.is_Rational else formula
    except InputError:  # the fraction is too long to write
        return formula


def _last_value(law: Law) -> int:
    """The end of a count's support, or where what lies beyond is negligible."""
    high = law.support[1].value
    if high.free_symbols or (high.is_infinite and law.above(ONE).value.free_symbols):
        raise NeedsNumbersError("the values of a count cannot be listed in symbols")
    for last in [high] if high.is_finite else range(4, LONGEST_RUN, 4):
        if last <= LONGEST_RUN and settled_sign(law.above(whole(int(last))).value - NEGLIGIBLE) < 0:
            return int(last)
    raise TooManyError


def _endless(laws: Sequence[Law], place: int) -> int:
    """Under how many hypotheses a component has no greatest value."""
    return sum(any(leaf.support[1] == INFINITY for leaf in _leaves(law, place)) for law in laws)


def _values(laws: Sequence[Law], place: int) -> list[Formula]:
    found: dict[sp.Expr, Formula] = {}
    leaves = [leaf for law in laws for leaf in _leaves(law, place)]
    for leaf in sorted(leaves, key=lambda leaf: leaf.support[1] == INFINITY):
        if isinstance(leaf, TableLaw):
            values = list(leaf.values)
        else:
            first = int(leaf.support[0].value)
            # Past the other hypotheses' values, all that remain are alike.
            is_alone = leaf.support[1] == INFINITY and _endless(laws, place) == 1
            last = max(first, int(sp.floor(max(found))) + 1) if is_alone else _last_value(leaf)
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
    x = at[0]
    if x == lasts[0] and law.support[1].value.is_infinite:
        return _plain(law.above(whole(int(sp.ceiling(x.value)) - 1)))
    return _plain(law.density(x)) if isinstance(law, TableLaw) or x.value.is_Integer else ZERO


def most_endless(model: Model) -> int:
    return max(_endless(model.laws, place) for place in range(model.laws[0].dimension))


def listed(model: Model) -> Statistic:
    """A statistic with an entry for each value of x, or each way for the samples to fall.

    Where x is not one number, the statistic numbers the entries.
    """
    laws, size = model.laws, model.laws[0].dimension
    axes = [_values(laws, place) for place in range(size)]
    if size == 1 and model.samples == ONE:
        entries = [
            Entry(v, v, tuple(_mass(law, [v], axes[0][-1:]) for law in laws)) for v in axes[0]
        ]
        return replace(statistic_of(X, laws), entries=_possible(entries))
    summand, entries = _of_samples(model, axes[0]) if size == 1 else _of_components(laws, axes)
    kept = _possible(sorted(entries, key=lambda entry: entry.value.value))
    values = tuple(entry.value for entry in kept)
    tables = [TableLaw(values, masses) for masses in zip(*(e.masses for e in kept), strict=True)]
    statistic = statistic_of(INDEX, tables, summand)
    return replace(statistic, components=size, entries=kept)


def _possible(entries: list[Entry]) -> tuple[Entry, ...]:
    return tuple(entry for entry in entries if any(mass.value != 0 for mass in entry.masses))


def _of_components(laws: Sequence[Law], axes: list[list[Formula]]) -> tuple[Formula, list[Entry]]:
    if prod(map(len, axes)) > MOST_ENTRIES:
        raise TooManyError
    terms = [
        by_pieces(
            x, axis[1:], [whole(i * prod(map(len, axes[place + 1 :]))) for i in range(len(axis))]
        )
        for place, (x, axis) in enumerate(zip(coordinates(len(axes)), axes, strict=True))
    ]
    entries = [
        Entry(
            whole(index),
            row(at),
            tuple(_mass(law, at, [axis[-1] for axis in axes]) for law in laws),
        )
        for index, at in enumerate(product(*axes))
    ]
    return total(terms), entries


def _of_samples(model: Model, values: list[Formula]) -> tuple[Formula, list[Entry]]:
    """Only how often each value falls matters. Those counts are the digits of the statistic."""
    if model.samples.value.free_symbols:
        raise NeedsNumbersError("the ways for the samples to fall cannot be listed in symbols")
    n = int(model.samples.value)
    if (
        n > LONGEST_RUN
        or comb(n + len(values) - 1, n) > MOST_ENTRIES
        or (n + 1) ** len(values) > 2**52
    ):
        raise TooManyError
    singles = [[_mass(law, [value], values[-1:]) for value in values] for law in model.laws]
    entries = []
    for drawn in combinations_with_replacement(range(len(values)), n):
        counts = [drawn.count(i) for i in range(len(values))]
        ways = whole(factorial(n) // prod(map(factorial, counts)))
        masses = (
            _plain(Product((ways, *(m**c for m, c in zip(some, counts, strict=True) if c))))
            for some in singles
        )
        index = sum(c * (n + 1) ** i for i, c in enumerate(counts))
        entries.append(Entry(whole(index), row([whole(c) for c in counts]), tuple(masses)))
    return by_pieces(X, values[1:], [whole((n + 1) ** i) for i in range(len(values))]), entries
