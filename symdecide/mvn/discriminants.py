"""Deciding between Gaussian vectors, a cache-sized block of rows at a time."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg, special

from symdecide.errors import InputError
from symdecide.mvn.covariances import Floats, cholesky

BLOCK = 1 << 16  # numbers
SLAB = 512  # rows in one product; with more, BLAS starts threads, at a loss


def _upper_panels(matrix: Floats) -> list[tuple[int, Floats]]:
    """The same quadratic form as a triangle, in panels of columns: nearly half the work."""
    upper, width = np.triu(matrix) + np.tril(matrix, -1).T, max(32, len(matrix) // 8)
    starts = range(0, len(matrix), width)
    return [(start, upper[: start + width, start : start + width].copy()) for start in starts]


class Discriminants:
    """The Bayes rule for K classes, from plain arrays. x has its components along the last axis."""

    def __init__(
        self,
        means: Sequence[ArrayLike] | Floats,
        covariances: Sequence[ArrayLike] | Floats,
        priors: ArrayLike,
        costs: ArrayLike | None = None,
    ) -> None:
        self.means, self.covariances = np.asarray(means, float), np.asarray(covariances, float)
        count, self.dimension = self.means.shape
        self.roots = [cholesky(covariance) for covariance in self.covariances]
        self.whitenings = [
            linalg.solve_triangular(r, np.eye(self.dimension), lower=True).T for r in self.roots
        ]
        self.log_normalisers = np.array([np.log(np.diag(root)).sum() for root in self.roots])
        with np.errstate(divide="ignore"):
            self.log_priors = np.log(np.asarray(priors, float))
        self.costs = None if costs is None else np.asarray(costs, float)
        if self.costs is not None and np.array_equal(self.costs, 1 - np.eye(count)):
            self.costs = None
        if count == 2:
            self.centre, self.quadratic, self.linear, self.constant = self._ratio_form()
            self._panels = [] if self.quadratic is None else _upper_panels(self.quadratic)
            self._frame = self._cheapest_frame()

    def _cheapest_frame(self) -> tuple[Floats | None, Floats, float]:
        """Near the origin, centring saves no more than three digits, and costs a pass over x."""
        c, a = self.centre, self.quadratic
        if a is None or abs(c) @ abs(a) @ abs(c) + abs(c) @ abs(self.linear) > 1000:
            return c, self.linear, self.constant
        return None, self.linear - c @ (a + a.T), float(self.constant + c @ a @ c - c @ self.linear)

    def _ratio_form(self) -> tuple[Floats, Floats | None, Floats, float]:
        """L = u'Au + b'u + c, with u measured from the mean of the narrower class."""
        narrow = int(np.argmin(self.log_normalisers))
        centre, sign = self.means[narrow], 1 - 2 * narrow
        first, second = (w @ w.T for w in self.whitenings)
        change = self.covariances[1] - self.covariances[0]
        quadratic = first @ change @ second / 2 if change.any() else None
        gap = (self.means[1 - narrow] - centre) @ self.whitenings[1 - narrow]
        constant = -sign * gap @ gap / 2 + self.log_normalisers[0] - self.log_normalisers[1]
        return centre, quadratic, sign * self.whitenings[1 - narrow] @ gap, float(constant)

    def _blocks(self, x: NDArray[Any]) -> Iterator[tuple[slice, Floats]]:
        """The log densities, up to a constant of each row. For two classes only the second's."""
        if x.shape[-1:] != (self.dimension,):
            raise InputError(
                f"the last axis of x must hold its {self.dimension} components, but its shape is "
                f"{x.shape}"
            )
        rows = x.reshape(-1, self.dimension)
        size = SLAB * max(1, BLOCK // self.dimension // SLAB)
        for start in range(0, len(rows), size):
            with np.errstate(invalid="ignore", over="ignore"):
                scores = self._scores(rows[start : start + size])
            if not np.isfinite(scores).all():
                raise InputError(
                    "x holds NaN, an infinity or a number too large to square, which gets no "
                    "result. Remove or fill those rows."
                )
            yield slice(start, start + size), scores

    def _scores(self, block: NDArray[Any]) -> Floats:
        if len(self.means) > 2:
            whitened = ((block - m) @ w for m, w in zip(self.means, self.whitenings, strict=True))
            return (
                -np.stack([np.einsum("ij,ij->i", z, z) for z in whitened], 1) / 2
                - self.log_normalisers
            )
        centre, linear, constant = self._frame
        u = np.asarray(block, float) if centre is None else np.subtract(block, centre, dtype=float)
        u = u.reshape(-1, len(u) if len(u) % SLAB else SLAB, self.dimension)
        ratio = u @ linear + constant
        for start, panel in self._panels:
            ratio += np.einsum(
                "kij,kij->ki", u[..., : len(panel)] @ panel, u[..., start : len(panel)]
            )
        return ratio.reshape(-1)

    def llr(self, x: NDArray[Any]) -> Floats:
        """ln p(x | H1) / p(x | H0), for two classes."""
        ratios = np.empty(x.shape[:-1])
        for block, scores in self._blocks(x):
            ratios.reshape(-1)[block] = scores
        return ratios

    def log_densities(self, x: ArrayLike) -> Floats:
        """ln p(x | Hj) along a new last axis, up to a constant of each row."""
        x = np.asarray(x)
        densities = np.zeros((*x.shape[:-1], len(self.means)))
        flat = densities.reshape(-1, len(self.means))
        for block, scores in self._blocks(x):
            flat[block, slice(None) if scores.ndim == 2 else 1] = scores
        return densities

    def predict_proba(self, x: ArrayLike) -> Floats:
        return special.softmax(self.log_densities(x) + self.log_priors, axis=-1)

    def predict(self, x: ArrayLike) -> NDArray[np.int8]:
        """The action of least expected cost; a tie goes to the first."""
        x = np.asarray(x)
        labels = np.empty(x.shape[:-1], np.int8)
        for block, scores in self._blocks(x):
            labels.reshape(-1)[block] = self.decide(scores)
        return labels

    def decide(self, scores: Floats) -> NDArray[Any]:
        if scores.ndim == 1 and self.costs is None:
            return scores > self.log_priors[0] - self.log_priors[1]
        joint = (
            np.stack([0 * scores, scores], 1) if scores.ndim == 1 else scores
        ) + self.log_priors
        if self.costs is None:
            return joint.argmax(axis=1)
        regrets = self.costs - self.costs.min(axis=0)
        return (special.softmax(joint, axis=1) @ regrets.T).argmin(axis=1)
