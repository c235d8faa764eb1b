"""The Rice distribution: p(x) = x exp(-(x² + nu²)/(2 sigma²)) I0(x nu/sigma²) / sigma², x ≥ 0."""

from dataclasses import dataclass
from typing import Any

from symdecide.families.rayleigh import RayleighLaw
from symdecide.families.scalar import ScalarFamily, ScalarLaw, positive
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ZERO, Formula, call, sqrt


@dataclass(frozen=True)
class RiceLaw(ScalarLaw):
    """(x/sigma)² is chi-square, with 2 degrees of freedom and the non-centrality (nu/sigma)²."""

    nu: Formula
    sigma: Formula
    title = "Rice"
    support = ZERO, INFINITY

    @property
    def scale(self) -> Formula:
        return self.sigma

    def pdf_inside(self, x: Formula) -> Formula:
        nu, variance = self.nu, self.sigma**2
        bessel = call("besseli0", nu * x / variance)
        return x / variance * call("exp", -((x**2 + nu**2) / (2 * variance))) * bessel

    def _chi_square(self, name: str, argument: Formula) -> Formula:
        return call(name, argument, 2, self.nu**2 / self.sigma**2)

    def sf_inside(self, t: Formula) -> Formula:
        return self._chi_square("Qchi2", t**2 / self.sigma**2)

    def cdf_inside(self, t: Formula) -> Formula:
        return self._chi_square("Fchi2", t**2 / self.sigma**2)

    def isf(self, probability: Formula) -> Formula:
        return tidy(self.sigma * sqrt(self._chi_square("Qchi2inv", probability)))

    def ppf(self, probability: Formula) -> Formula:
        return tidy(self.sigma * sqrt(self._chi_square("Fchi2inv", probability)))


class Rice(ScalarFamily):
    """The envelope of a sinusoid in Gaussian noise.

    Args:
        nu: the sinusoid's amplitude. With 0, this is `Rayleigh(sigma)`.
        sigma: the standard deviation of each of the noise's two components.

    Example:
        >>> sd.solve(sd.Problem(sd.Rayleigh(1), sd.Rice(3, 1), alpha=0.01)).p_d.evalf(4)
        0.5533
    """

    spellings = ("Rice", "Rician")

    def __init__(self, nu: Any = None, sigma: Any = None) -> None:
        amplitude, width = self._read(nu, sigma)
        self._law = RayleighLaw(width) if amplitude == ZERO else RiceLaw(amplitude, width)
        self._requirements = (positive(width, "a scale"),)
        self._requirements += (positive(amplitude, "an amplitude"),) * (amplitude != ZERO)
