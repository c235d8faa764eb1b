"""A distribution that is given as a table of values and their probabilities."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, product
from typing import Any

import sympy as sp

from symdecide.errors import InputError
from symdecide.families.base import Family, Law
from symdecide.families.lists import (
    MOST_VALUES,
    MOST_WRITTEN_TERMS,
    as_text,
    read_formulas,
    shares,
    summed,
)
from symdecide.families.scalar import ScalarLaw
from symdecide.formula.branches import by_pieces, if_less
from symdecide.formula.displays import Applied
from symdecide.formula.tree import ONE, ZERO, Formula, Symbol, X
from symdecide.notation import as_plain
from symdecide.reading.objects import from_object

MOST_SUMMED = 50  # samples


@dataclass(frozen=True)
class TableLaw(ScalarLaw):
    values: tuple[Formula, ...]  # ascending numbers
    masses: tuple[Formula, ...]
    title = "Table"
    is_discrete = True

    @property
    def support(self) -> tuple[Formula, Formula]:
        return self.values[0], self.values[-1]

    @property
    def scale(self) -> Formula:
        return super().scale if len(self.values) > 1 else ONE

    def written(self) -> Formula:
        if len(self.values) > MOST_WRITTEN_TERMS:
            return Symbol(self.title)
        return Applied(Symbol(self.title), (row(self.values), row(self.masses)))

    def _count_up_to(self, t: Formula) -> int:
        return bisect_right(self.values, t.value, key=lambda value: value.value)

    def pdf_inside(self, x: Formula) -> Formula:
        if x.is_number:
            place = self._count_up_to(x) - 1
            return self.masses[place] if self.values[place].value == x.value else ZERO
        pieces = [if_less(v, x, ZERO, p) for v, p in zip(self.values, self.masses, strict=True)]
        return by_pieces(x, self.values[1:], pieces)

    def sf_inside(self, t: Formula) -> Formula:
        if t.is_number:
            return summed(self.masses[self._count_up_to(t) :])
        tails = accumulate(self.masses[:0:-1], lambda a, b: summed([a, b]), initial=ZERO)
        return by_pieces(t, self.values[1:], list(tails)[::-1])

    def law_of_sum(self, summand: Formula, count: Formula) -> Law | None:
        """The law of the sum, by convolution, if that stays small."""
        terms = [summand.substitute({X: value}).value for value in self.values]
        if (
            not count.value.is_Integer
            or count.value > MOST_SUMMED
            or not all(t.is_Rational for t in terms)
        ):
            return None
        sums = {sp.S.Zero: sp.S.One}
        for _ in range(count.value):
            earlier, sums = sums, defaultdict(int)
            for (start, weight), (term, mass) in product(
                earlier.items(), zip(terms, self.masses, strict=True)
            ):
                sums[start + term] += sp.expand(weight * mass.value)
            if len(sums) > MOST_VALUES:
                return None
        values = sorted(sums)
        masses = tuple(from_object(sums[v]) for v in values)
        return TableLaw(tuple(map(from_object, values)), masses)


def row(entries: Sequence[Formula]) -> Formula:
    """(a, b, c)"""
    return Applied(Symbol(""), tuple(entries))


class Table(Family):
    """A discrete distribution with its values listed.

    Args:
        values: distinct numbers.
        probabilities: one for each value. They sum to 1.

    Example:
        >>> fair, loaded = sd.Table([1, 2], [0.5, 0.5]), sd.Table([1, 2], [0.1, 0.9])
        >>> sd.solve(sd.Problem(fair, loaded)).p_error
        3/10
    """

    spellings = ("Table",)
    usage = "Table([values], [probabilities])"

    @classmethod
    def _takes_lists(cls, arguments: str) -> bool:
        return True

    def __init__(self, values: Any = None, probabilities: Any = None) -> None:
        places = read_formulas(values, "a table's values")
        masses = read_formulas(probabilities, "a table's probabilities")
        if len(places) != len(masses):
            raise InputError(f"the table has {len(places)} values, but {len(masses)} probabilities")
        if any(not place.value.is_real or not place.is_number for place in places):
            raise InputError("a table's values must be numbers; its probabilities may hold symbols")
        order = sorted(range(len(places)), key=lambda i: places[i].value)
        for i, j in pairwise(order):
            if places[i].value == places[j].value:
                raise InputError(f"the table has the value {as_plain(places[i])} twice; keep one")
        self._positional, self._keywords = (*places, *masses), {}
        self._law = TableLaw(tuple(places[i] for i in order), tuple(masses[i] for i in order))
        self._requirements = shares(masses, "probabilities")

    def __str__(self) -> str:
        half = len(self._positional) // 2
        return f"Table({as_text(self._positional[:half])}, {as_text(self._positional[half:])})"
