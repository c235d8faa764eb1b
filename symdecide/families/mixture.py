"""A mixture: one of several distributions is picked at random, and x is drawn from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from symdecide.errors import InputError, UnsupportedError
from symdecide.families.base import Law
from symdecide.families.compound import Compound, union_of
from symdecide.families.lists import as_text, read_formulas, read_list, shares
from symdecide.families.scalar import ScalarLaw
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ONE, ZERO, Formula, total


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
        return total(law.written() if w == ONE else w * law.written() for w, law in pairs)

    def pdf(self, x: Formula) -> Formula:
        return self._weighted(lambda law: law.pdf(x))

    def sf(self, t: Formula) -> Formula:
        return self._weighted(lambda law: law.sf(t))

    def cdf(self, t: Formula) -> Formula:
        return self._weighted(lambda law: law.cdf(t))

    pdf_inside, sf_inside, cdf_inside = pdf, sf, cdf


class Mixture(Compound):
    """A draw from one of several distributions, which is picked at random.

    Args:
        weights: the probability of each.
        components: the distributions.

    Example:
        >>> either = sd.Mixture([0.5, 0.5], [sd.Uniform(0, 1), sd.Uniform(2, 3)])
        >>> sd.solve(sd.Problem(either, sd.Uniform(0, 3))).p_error
        1/3
    """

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
        self._law = MixtureLaw(*zip(*pairs, strict=True)) if len(pairs) > 1 else pairs[0][1]

    def __str__(self) -> str:
        return f"Mixture({as_text(self._weights)}, {as_text(self._parts)})"
