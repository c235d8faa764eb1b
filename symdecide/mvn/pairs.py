"""Two Gaussians in the coordinates in which one is standard and the other has independent parts."""

from collections.abc import Callable
from typing import Any

import mpmath
import numpy as np
from scipy import linalg, optimize

from symdecide.errors import UnsupportedError
from symdecide.mvn.covariances import Floats, cholesky
from symdecide.mvn.quadratic_forms import BITS, QuadraticForm

EPSILON = float(np.finfo(float).eps)


class Pair:
    """Under H0 each part is N(0, 1); under H1 it is N(shift, variance), and excess = variance - 1.

    The arrays hold floats, whose relative error is about `roughness`, or mpmath numbers.
    """

    def __init__(self, variances: Any, excess: Any, shifts: Any, roughness: float) -> None:
        self.variances, self.excess, self.shifts = variances, excess, shifts
        self.roughness = roughness
        with mpmath.workprec(BITS):
            if roughness:
                logs = np.where(
                    abs(excess) < 0.5, np.log1p(np.maximum(excess, -0.5)), np.log(variances)
                )
            else:
                logs = np.array([mpmath.log(variance) for variance in variances])
            self.logs, squares = logs, shifts * shifts
            under_h0 = (
                excess / variances / 2,
                shifts / variances,
                -(squares / variances + logs).sum() / 2,
            )
            under_h1 = excess / 2, shifts * variances**0.5, (squares - logs).sum() / 2
            self.ratio_under = (
                QuadraticForm(*under_h0, roughness),
                QuadraticForm(*under_h1, roughness),
            )

    @staticmethod
    def of_floats(first: tuple[Floats, Floats], second: tuple[Floats, Floats]) -> "Pair":
        root = cholesky(first[1])

        def whitened(matrix: Floats) -> Floats:
            return linalg.solve_triangular(root, matrix, lower=True, check_finite=False)

        # The eigenvalues of the difference stay accurate where the covariances nearly agree.
        excess, axes = linalg.eigh(
            whitened(whitened(second[1] - first[1]).T), driver="evd", check_finite=False
        )
        variances = 1 + excess
        loss = max(1.0, abs(excess).max() / max(variances[0], EPSILON))
        if loss > 100:  # singular values lose only the square root of that
            axes, singular, _ = linalg.svd(whitened(cholesky(second[1])))
            variances, excess, loss = singular**2, singular**2 - 1, singular[0] / singular[-1]
        offsets = max(abs(mean / np.diag(root)).max() for mean in (first[0], second[0]))
        dependence = offsets + (np.diag(first[1]) / np.diag(root) ** 2).max()
        shifts = axes.T @ whitened(second[0] - first[0])
        return Pair(variances, excess, shifts, 2 * EPSILON * (loss + dependence))

    @staticmethod
    def of_precise(shift: mpmath.matrix, first: mpmath.matrix, change: mpmath.matrix) -> "Pair":
        """The pair, from the first covariance and the differences of means and covariances."""
        with mpmath.workprec(BITS):
            scales = mpmath.diag([1 / mpmath.sqrt(first[i, i]) for i in range(first.rows)])
            whitening = mpmath.cholesky(scales * first * scales) ** -1 * scales
            whitened = whitening * change * whitening.T
            values, axes = mpmath.eigsy((whitened + whitened.T) / 2)
            noise = mpmath.ldexp(mpmath.mnorm(whitened), 32 - BITS)
            excess = np.array([mpmath.chop(value, noise) + mpmath.mpf(0) for value in values])
            shifts = axes.T * whitening * shift
            noise = mpmath.ldexp(mpmath.norm(shifts), 32 - BITS)
            shifts = np.array([mpmath.chop(value, noise) + mpmath.mpf(0) for value in shifts])
            return Pair(1 + excess, excess, shifts, 0.0)

    def gamma_where(self, rising: Callable[[Any, Any], Any]) -> Any:
        """The gamma at which a rising difference of the tails' logarithms crosses 0."""
        under_h0, under_h1 = self.ratio_under

        edge, unit = under_h0.edge(), min(under_h0.spread, under_h1.spread)
        if edge is not None and abs(edge[0] - under_h0.mean) > 1e3 * under_h0.spread:
            edge = None

        def gamma_at(u: float) -> Any:
            """Near an end of the ratio's range, floats resolve only the distance from it."""
            if edge is None:
                return under_h0.mean + unit * u
            return mpmath.fsub(edge[0], edge[1] * unit * mpmath.exp(-edge[1] * u), prec=BITS)

        def gap(u: float) -> float:
            value = rising(under_h0.tail(gamma_at(u)), under_h1.tail(gamma_at(u)))
            return float(np.clip(float(value), -1e300, 1e300))

        low, high = -1.0, 1.0
        while gap(low) > 0:
            low, high = 2 * low, low
        while gap(high) < 0:
            low, high = high, 2 * high
        root = optimize.brentq(gap, low, high, xtol=1e-15, maxiter=500)
        if not abs(gap(root)) < 1e-10:
            raise UnsupportedError(
                "the level of this test cannot be found reliably in floating point. Ask for a less "
                "extreme error rate."
            )
        return gamma_at(root)

    def chernoff_exponent(self, beta: Any) -> Any:
        """k, where the integral of p0^(1 - beta) p1^beta is exp(-k)."""
        with mpmath.workprec(BITS):
            beta = float(beta) if self.roughness else mpmath.mpf(beta)
            mixed = beta + (1 - beta) * self.variances
            logs = np.log(mixed) if self.roughness else np.array([mpmath.log(m) for m in mixed])
            distances = beta * (1 - beta) * self.shifts**2 / mixed
            return (distances + logs - (1 - beta) * self.logs).sum() / 2
