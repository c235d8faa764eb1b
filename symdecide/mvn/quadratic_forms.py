"""The tails of Σ (w z² + b z) + c in independent standard normal variables z.

The moment generating function is inverted by the trapezoid rule, along a hyperbola through the
saddle point. Only the smaller tail is integrated, and its logarithm is kept apart, so that the
relative accuracy holds at any depth. A straight contour decays too slowly in few dimensions.
"""

from typing import Any, NamedTuple

import mpmath
import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from symdecide.errors import UnsupportedError
from symdecide.mvn.covariances import Floats

BITS = 256
BENDS = (0.4, -0.4, 0.0)
COARSE_STEP = 0.25
NEGLIGIBLE = 1e-17
AGREEMENT = 1e-11  # of two sums, one with half the step of the other


class Tail(NamedTuple):
    """Both tails at one threshold. `error` estimates the relative error of the smaller."""

    cdf: mpmath.mpf
    sf: mpmath.mpf
    error: float
    tilt: float  # the saddle point: tilting by it centres the law on gamma


class QuadraticForm:
    """The coefficients are floats, or mpmath numbers that are right to many more digits."""

    def __init__(self, w: NDArray[Any], b: NDArray[Any], c: Any, roughness: float = 0.0) -> None:
        self.given, self.c, self.roughness = (w, b), c, roughness
        self.w, self.b = np.array(w, dtype=float), np.array(b, dtype=float)
        self.mean = float(c) + self.w.sum()
        self.spread = float(np.sqrt(2 * self.w @ self.w + self.b @ self.b))

    def __neg__(self) -> "QuadraticForm":
        with mpmath.workprec(BITS):
            w, b = self.given
            return QuadraticForm(-np.asarray(w), b, -self.c, self.roughness)

    def __sub__(self, other: "QuadraticForm") -> "QuadraticForm":
        """The difference of two independent forms."""
        w, b = (np.concatenate(parts) for parts in zip(self.given, (-other).given, strict=True))
        with mpmath.workprec(BITS):
            return QuadraticForm(w, b, self.c - other.c, max(self.roughness, other.roughness))

    def tail(self, gamma: Any) -> Tail:
        if mpmath.isinf(gamma) or not self.spread:
            above = mpmath.mpf(1 if gamma < self.c else 0)
            return Tail(1 - above, above, 0.0, 0.0)
        if gamma < self.mean:
            mirrored = (-self)._upper(mpmath.fneg(gamma, exact=True))
            return Tail(mirrored.sf, mirrored.cdf, mirrored.error, -mirrored.tilt)
        return self._upper(gamma)

    def edge(self) -> tuple[Any, int] | None:
        """The greatest value and 1, or the least and -1, if the form is bounded on one side."""
        sides = set(np.sign(self.w[self.w != 0]))
        if len(sides) != 1 or self.b[self.w == 0].any():
            return None
        w, b = (np.asarray(part)[self.w != 0] for part in self.given)
        with mpmath.workprec(BITS):
            return mpmath.mpf(self.c - (b * b / (4 * w)).sum()), -int(sides.pop())

    def _drift(self, gamma: Any, completed: Any) -> float:
        """c - gamma, less the constants from completing some of the squares."""
        w, b = (np.asarray(part)[completed] for part in self.given)
        with mpmath.workprec(BITS):
            return float(self.c - mpmath.mpf(gamma) - (b * b / (4 * w)).sum())

    def _upper(self, gamma: Any) -> Tail:
        is_bounded = not ((self.w > 0) | ((self.w == 0) & (self.b != 0))).any()
        if is_bounded and self._drift(gamma, self.w != 0) <= 0:
            return Tail(mpmath.mpf(1), mpmath.mpf(0), 0.0, 0.0)
        saddle = self._saddle(gamma)
        exponent = _Exponent(self, gamma, saddle)
        gaps = 1 - 2 * self.w * saddle
        curvature = (2 * (self.w * saddle / gaps) ** 2 + (self.b * saddle) ** 2 / gaps**3).sum() + 1
        peak = exponent(np.array([saddle + 0j]))[0].real
        integral = _along_hyperbola(exponent, peak, saddle, 1.5 * saddle / np.sqrt(curvature))
        above = mpmath.exp(peak) * integral / mpmath.pi
        sizes = abs(float(self.c)) + abs(float(gamma)) + abs(self.w).sum()
        error = 1e-12 + 1e-14 * abs(peak) + self.roughness * (abs(peak) + saddle * sizes)
        return Tail(1 - above, above, error, saddle)

    def _saddle(self, gamma: Any) -> float:
        """The saddle point: where the exponent less ln s is least, before the first singularity."""

        def slope(s: float) -> float:
            return _Exponent(self, gamma, s).slope(s) - 1 / s

        limit = 1 / (2 * self.w.max()) if self.w.max() > 0 else np.inf
        low = high = min(1 / self.spread, limit / 2)
        while slope(low) > 0:
            low, high = low / 8, low
        for _ in range(400):
            if slope(high) >= 0:
                return float(optimize.brentq(slope, low, high, xtol=1e-4 * min(low, limit - high)))
            nearer = limit - (limit - high) / 8 if limit < np.inf else np.inf
            low, high = high, min(8 * high, nearer)
            if not high < limit:
                break
        raise _out_of_reach()


class _Exponent:
    """ln E exp(s (form - gamma)). Far from 0, a square is completed so that nothing cancels."""

    def __init__(self, form: QuadraticForm, gamma: Any, near: float) -> None:
        completed = abs(2 * form.w * near) > 4
        self.w = form.w
        self.drift = (
            form._drift(gamma, completed)
            if completed.any()
            else float(mpmath.fsub(form.c, gamma, prec=BITS))
        )
        self.square = np.where(completed, 0, form.b**2 / 2)
        self.linear = np.where(completed, form.b**2 / (4 * np.where(completed, form.w, 1)), 0)

    def __call__(self, s: Any) -> Any:
        gaps = 1 - 2 * np.outer(s, self.w)
        logarithms = np.log(abs(gaps)).sum(axis=1) + 1j * np.angle(gaps).sum(axis=1)
        inverse = 1 / gaps
        slope = self.drift + inverse @ self.linear + s * (inverse @ self.square)
        return s * slope - logarithms / 2

    def slope(self, s: float) -> float:
        inverse = 1 / (1 - 2 * self.w * s)
        terms = self.w + inverse * self.linear + s * self.square * (1 + inverse)
        return float(self.drift + terms @ inverse)


def _along_hyperbola(exponent: _Exponent, peak: float, saddle: float, width: float) -> float:
    def integrand(u: Floats, bend: float) -> Any:
        s = saddle + width * (bend * (np.cosh(u) - 1) + 1j * np.sinh(u))
        with np.errstate(all="ignore"):
            return np.exp(exponent(s) - peak) * width * (np.cosh(u) - 1j * bend * np.sinh(u)) / s

    for reach in (5, 20, 120):
        for bend in BENDS:
            values = integrand(np.arange(0, reach, COARSE_STEP), bend)
            sizes = abs(values) / abs(values[0])
            end = int(np.argmax(sizes < NEGLIGIBLE))
            if not end or not sizes[:end].max() < 30:
                continue
            step, total = COARSE_STEP, values[0].real / 2 + values[1:end].real.sum()
            for _ in range(9):
                middles = np.arange(step / 2, end * COARSE_STEP, step)
                coarse, step = 2 * total, step / 2
                total += integrand(middles, bend).real.sum()
                if abs(total - coarse) < (AGREEMENT + 1e-14 * abs(peak)) * total:
                    return float(total * step)
    raise _out_of_reach()


def _out_of_reach() -> UnsupportedError:
    return UnsupportedError(
        "an error rate of this problem cannot be computed reliably in floating point: the classes "
        "are too far apart, or a covariance is too near to singular. Make the problem less extreme."
    )
