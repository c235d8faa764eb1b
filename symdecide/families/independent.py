"""A vector of independent components, and the density of any vector in x1, x2, ..."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from symdecide.errors import InputError, UnsupportedError
from symdecide.families.base import Law, VectorLaw
from symdecide.families.compound import Compound
from symdecide.families.mixture import MixtureLaw
from symdecide.families.normal import Gaussian
from symdecide.families.vector import ExactVector, VectorGaussian, vector_law
from symdecide.formula.displays import Applied
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import PI, ZERO, Formula, Product, Symbol, X, call, sqrt, total, whole
from symdecide.reading.objects import from_object

MOST_MIXED = 8  # the components of a Gaussian vector that meets another family


@dataclass(frozen=True)
class IndependentLaw(VectorLaw):
    components: tuple[Law, ...]

    @property
    def is_discrete(self) -> bool:
        return all(law.is_discrete for law in self.components)

    @property
    def dimension(self) -> int:
        return len(self.components)

    def written(self) -> Formula:
        return Applied(Symbol("Independent"), tuple(law.written() for law in self.components))


def coordinates(dimension: int) -> tuple[Symbol, ...]:
    return tuple(Symbol(f"x{place}") for place in range(1, dimension + 1))


def components_of(law: Law) -> tuple[Law, ...]:
    """The laws of a vector's components if they are independent, and otherwise none."""
    if isinstance(law, MixtureLaw) and len(law.components) < 2:
        law = law.components[0]
    if isinstance(law, ExactVector) and law.covariance.value.is_diagonal():
        variances = [row[i] for i, row in enumerate(law.covariance.rows)]
        pairs = zip(law.mean.entries, variances, strict=True)
        return tuple(Gaussian(mean, variance, tidy(sqrt(variance))) for mean, variance in pairs)
    return law.components if isinstance(law, IndependentLaw) else ()


def joint_density(law: Law, at: Sequence[Formula]) -> Formula:
    """The density at a point, which has one coordinate for a scalar law."""
    if isinstance(law, IndependentLaw):
        return Product(tuple(c.pdf(x) for c, x in zip(law.components, at, strict=True)))
    if isinstance(law, MixtureLaw) and len(at) > 1:
        pairs = zip(law.weights, law.components, strict=True)
        return total([weight * joint_density(part, at) for weight, part in pairs])
    return _gaussian_density(law, at) if isinstance(law, VectorGaussian) else law.pdf(at[0])


def _gaussian_density(law: VectorGaussian, at: Sequence[Formula]) -> Formula:
    if isinstance(law, ExactVector):
        mean, covariance = law.mean.value, law.covariance.value
    elif law.dimension <= MOST_MIXED:
        mean, covariance = (
            sp.Matrix(part).applyfunc(lambda entry: sp.Rational(str(entry)))
            for part in law.floats()
        )
    else:
        raise UnsupportedError(
            f"a Gaussian vector that meets another family may have up to {MOST_MIXED} components"
        )
    gaps, inverse = [x - from_object(m) for x, m in zip(at, mean, strict=True)], covariance.inv()
    terms = [
        from_object(inverse[i, j] / (1 + (i == j))) * gaps[i] * gaps[j]
        for i in range(len(at))
        for j in range(i, len(at))
    ]
    volume = (2 * PI) ** whole(len(at)) * from_object(covariance.det())
    return call("exp", -tidy(total(terms))) / sqrt(tidy(volume))


def as_gaussian_vector(law: Law) -> Law | None:
    """The same law as a Gaussian vector, if it is one."""
    if not isinstance(law, IndependentLaw):
        return law if isinstance(law, VectorGaussian) else None
    parts = [part for part in law.components if isinstance(part, Gaussian)]
    if len(parts) < law.dimension:
        return None
    places = range(len(parts))
    rows = [[a.variance if i == j else ZERO for j in places] for i, a in enumerate(parts)]
    return vector_law([part.mean for part in parts], rows)


class Independent(Compound):
    """A vector (x1, x2, ...) of independent components.

    Args:
        components: the scalar distribution of each.

    Example:
        >>> quiet, loud = (sd.Independent(sd.Bernoulli(p), sd.Bernoulli(p)) for p in (0.1, 0.8))
        >>> sd.solve(sd.Problem(quiet, loud)).p_fa
        19/100
    """

    spellings = ("Independent",)
    usage = "Independent(first, second, ...)"

    def __init__(self, *components: Any) -> None:
        self._gather(components)
        if len(components) < 2 or any(part._law.dimension > 1 for part in self._parts):
            raise InputError(f"write this as {self.usage}, with two or more scalar distributions")
        self._law = IndependentLaw(tuple(part._law for part in self._parts))

    def __str__(self) -> str:
        return f"Independent({', '.join(map(str, self._parts))})"


def variables_of(law: Law) -> tuple[Symbol, ...]:
    return coordinates(law.dimension) if law.dimension > 1 else (X,)


def leaves(*laws: Law, place: int | None = None) -> Iterator[Law]:
    """The plain laws that mixtures and independent components, or that at `place`, are made of."""
    for law in laws:
        if isinstance(law, IndependentLaw):
            yield from leaves(*(law.components if place is None else [law.components[place]]))
        else:
            yield from (
                leaves(*law.components, place=place) if isinstance(law, MixtureLaw) else [law]
            )
