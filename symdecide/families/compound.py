"""What the distributions share that are made of others."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from symdecide.errors import InputError
from symdecide.families.base import Family, Law
from symdecide.families.parsing import read_family
from symdecide.formula.tree import INFINITY, Formula, call
from symdecide.reasoning.assumptions import Assumptions

MOST_COMPONENTS = 16


class Compound(Family):
    """A family that is made of others."""

    _parts: tuple[Family, ...]

    @classmethod
    def _takes_lists(cls, arguments: str) -> bool:
        return True

    def _gather(self, items: Sequence[Any]) -> None:
        if len(items) > MOST_COMPONENTS:
            raise InputError(f"a distribution may have up to {MOST_COMPONENTS} components")
        self._parts = tuple(map(read_family, items))
        self._positional = tuple(p for part in self._parts for p in part._parameters())
        self._keywords = {}
        self._requirements = tuple(r for part in self._parts for r in part._requirements)
        self._warnings = tuple(warning for part in self._parts for warning in part._warnings)

    def _check(self, facts: Assumptions) -> None:
        for part in self._parts:
            part._check(facts)


def union_of(laws: Sequence[Law]) -> tuple[Formula, Formula]:
    """The least and the greatest value of any of the laws."""

    def outer(name: str, infinite: Formula, a: Formula, b: Formula) -> Formula:
        if infinite in (a, b) or a == b:
            return a if a == b else infinite
        choice = call(name, a, b)
        return next((end for end in (a, b) if end.value == choice.value), choice)

    lows, highs = zip(*(law.support for law in laws), strict=True)
    return (
        reduce(lambda a, b: outer("min", -INFINITY, a, b), lows),
        reduce(lambda a, b: outer("max", INFINITY, a, b), highs),
    )
