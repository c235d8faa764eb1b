"""Any law in floats: its values from uniform numbers, and its log-density. This imports NumPy."""

from functools import lru_cache
from typing import Any

import numpy as np
from scipy import special

from symdecide.families.base import Law
from symdecide.families.independent import IndependentLaw
from symdecide.families.mixture import MixtureLaw
from symdecide.families.scalar import Count
from symdecide.families.table import TableLaw
from symdecide.families.vector import VectorGaussian
from symdecide.formula.floats import float_of, log_on_floats, on_floats
from symdecide.formula.tree import Call, Symbol, X

GRID = 1 << 13
WIDEST_LISTED = 50_000  # standard deviation of a count whose values are tabulated
FARTHEST = 8.3  # normal deviates: as far as a float's uniform number reaches
_U = Symbol("u")


def from_uniform(law: Law, u: Any) -> Any:
    """Values that have the law, if `u` is uniform. The last axis of both holds the components."""
    u = np.clip(u, 2.0**-54, 1 - 2.0**-53)
    if isinstance(law, VectorGaussian):
        mean, covariance = law.floats()
        return mean + special.ndtri(u) @ np.linalg.cholesky(covariance).T
    if isinstance(law, IndependentLaw):
        parts = enumerate(law.components)
        return np.concatenate([from_uniform(part, u[..., [i]]) for i, part in parts], -1)
    if isinstance(law, MixtureLaw):
        edges = np.cumsum([0, *map(float_of, law.weights)])
        values, picks = np.empty(u.shape), np.searchsorted(edges[1:-1], u[..., 0])
        for place, part in enumerate(law.components):
            some = u[picks == place]
            some[:, 0] = (some[:, 0] - edges[place]) / (edges[place + 1] - edges[place])
            values[picks == place] = from_uniform(part, some)
        return values
    if isinstance(law, Count) and float_of(law.scale) > WIDEST_LISTED:
        return np.round(quantiles(law, special.ndtri(u)))
    if law.is_discrete:
        values, cumulative = _steps(law)
        return values[np.searchsorted(cumulative[:-1], u)]
    formula = law.isf(_U)
    if all(node.function.work != "search" for node in formula.find(Call)):
        return on_floats(formula, {_U: 1 - u})
    return np.interp(special.ndtri(u), *_quantile_table(law))


def quantiles(law: Law, deviates: Any) -> Any:
    """The places with the tails that these normal deviates have, by bisection."""
    origin, unit = float_of(law.location), float_of(law.scale)
    low, high = np.full(deviates.shape, -200.0), np.full(deviates.shape, 200.0)
    tails, is_upper = special.ndtr(-abs(deviates)), deviates > 0
    above, below, is_short = law.sf(X), law.cdf(X), np.empty(deviates.shape, bool)
    for _ in range(58):
        middle = (low + high) / 2
        x = origin + unit * np.sinh(middle)
        is_short[is_upper] = on_floats(above, {X: x[is_upper]}) > tails[is_upper]
        is_short[~is_upper] = on_floats(below, {X: x[~is_upper]}) < tails[~is_upper]
        low, high = np.where(is_short, middle, low), np.where(is_short, high, middle)
    least, greatest = map(float_of, law.support)
    return np.clip(origin + unit * np.sinh(high), least, greatest)


@lru_cache(maxsize=32)
def _quantile_table(law: Law) -> tuple[Any, Any]:
    deviates = np.linspace(-FARTHEST, FARTHEST, GRID)
    return deviates, quantiles(law, deviates)


@lru_cache(maxsize=32)
def _steps(law: Law) -> tuple[Any, Any]:
    if isinstance(law, TableLaw):
        return np.array(list(map(float_of, law.values))), np.cumsum(list(map(float_of, law.masses)))
    low, high = np.round(quantiles(law, np.array([-FARTHEST, FARTHEST])))
    values = np.arange(low, high + 1)
    return values, on_floats(law.cdf(X), {X: values})


def log_density(law: Law, x: Any) -> Any:
    """The last axis of x holds the components. Where x is impossible, the result is -inf."""
    if isinstance(law, VectorGaussian):
        mean, covariance = law.floats()
        root = np.linalg.cholesky(covariance)
        z = (x - mean) @ np.linalg.inv(root).T
        return -np.einsum("...i,...i", z, z) / 2 - np.log(np.diag(root) * np.sqrt(2 * np.pi)).sum()
    if isinstance(law, IndependentLaw):
        return sum(log_density(part, x[..., [i]]) for i, part in enumerate(law.components))
    if isinstance(law, MixtureLaw):
        pairs = zip(law.weights, law.components, strict=True)
        with np.errstate(divide="ignore"):
            return np.logaddexp.reduce([np.log(float_of(w)) + log_density(p, x) for w, p in pairs])
    logarithms = log_on_floats(law.pdf(X), {X: x[..., 0]}) + np.zeros(x.shape[:-1])
    if isinstance(law, Count):
        return np.where(x[..., 0] == np.floor(x[..., 0]), logarithms, -np.inf)
    return logarithms
