"""A mixture: one of several distributions is picked at random, and x is drawn from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from symdecide.errors import InputError, UnsupportedError
from symdecide.families.base import Family, Law
from symdecide.families.scalar import ScalarLaw
from symdecide.families.table import as_text, read_formulas, read_list, shares
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ONE, ZERO, Formula, call, total
from symdecide.reasoning.facts import Facts

MOST_COMPONENTS = 16


@dataclass(frozen=True)
class MixtureLaw(ScalarLaw):
    weights: tuple[Formula, ...]
    components: tuple[Law, ...]
    title = "Mixture"

    @property
    def is_discrete(self) -> bool:
        return self.components[0].is_discrete

    @property
    def dimension(self) -> int:
        return self.components[0].dimension

    @property
    def support(self) -> tuple[Formula, Formula]:
        return union_of(self.components)

    @property
    def location(self) -> Formula:
        return self._weighted(lambda law: law.location)

    @property
    def scale(self) -> Formula:
        return self._weighted(lambda law: law.scale)

    def _weighted(self, part: Callable[[Law], Formula]) -> Formula:
        pairs = zip(self.weights, self.components, strict=True)
        return tidy(total([weight * part(law) for weight, law in pairs]))

    def written(self) -> Formula:
        pairs = zip(self.weights, self.components, strict=True)
        return total(
            [law.written() if weight == ONE else weight * law.written() for weight, law in pairs]
        )

    def density(self, x: Formula) -> Formula:
        return self._weighted(lambda law: law.density(x))

    def above(self, t: Formula) -> Formula:
        return self._weighted(lambda law: law.above(t))

    def below(self, t: Formula) -> Formula:
        return self._weighted(lambda law: law.below(t))

    height, upper_tail, lower_tail = density, above, below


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


class Compound(Family):
    """A family that is made of others."""

    _parts: tuple[Family, ...]

    def _gather(self, items: Sequence[Any]) -> None:
        from symdecide.families import read_family

        if len(items) > MOST_COMPONENTS:
            raise InputError(f"a distribution may have up to {MOST_COMPONENTS} components")
        self._parts = tuple(map(read_family, items))
        self._positional = tuple(p for part in self._parts for p in part._parameters())
        self._keywords = {}
        self._requirements = tuple(r for part in self._parts for r in part._requirements)
        self._warnings = tuple(warning for part in self._parts for warning in part._warnings)

    def _check(self, facts: Facts) -> None:
        for part in self._parts:
            part._check(facts)


class Mixture(Compound):
    """Mixture([weights], [components])"""

    spellings = ("Mixture",)
    usage = "Mixture([weights], [components])"

    def __init__(self, weights: Any = None, components: Any = None) -> None:
        self._weights = read_formulas(weights, "a mixture's weights")
        self._gather(read_list(components, "a mixture's components"))
        if len(self._weights) != len(self._parts):
            raise InputError(
                f"the mixture has {len(self._weights)} weights, but {len(self._parts)} components"
            )
        if len({(part._law.is_discrete, part._law.dimension) for part in self._parts}) > 1:
            raise UnsupportedError(
                "a mixture's components must be all discrete or all continuous, and of one "
                "dimension"
            )
        self._positional += self._weights
        self._requirements += shares(self._weights, "weights")
        pairs = [(w, p._law) for w, p in zip(self._weights, self._parts, strict=True) if w != ZERO]
        self._law = MixtureLaw(*zip(*pairs, strict=True)) if pairs[1:] else pairs[0][1]

    def __str__(self) -> str:
        return f"Mixture({as_text(self._weights)}, {as_text(self._parts)})"
