"""Importance sampling for the samples of any scalar law."""

import numpy as np
from scipy import special

from symdecide.families.base import Law
from symdecide.families.floats import from_uniform, log_density
from symdecide.numeric.arrays import Floats

# Bands of the uniform number behind a draw: narrow ones in the tails, and all of known width.
EDGES = np.r_[0, special.ndtr(np.linspace(-7, 7, 2000)), 1]
WIDTHS = np.diff(EDGES)
PROBES = np.linspace(1e-6, 1 - 1e-6, 17)  # within a band, where the ratio may jump


class TiltedSampler:
    """Draws from about p^(1 - s) q^s, by taking more often those bands of p where q/p is large.

    The weights come from the bands' widths, so a poor s costs precision and nothing else.
    """

    def __init__(self, law: Law, rival: Law, samples: int, random: np.random.Generator) -> None:
        self._law, self._samples, self._random = law, samples, random
        x = from_uniform(law, (EDGES[:-1, None] + WIDTHS[:, None] * PROBES)[..., None])
        with np.errstate(invalid="ignore"):
            ratios = log_density(rival, x) - log_density(law, x)
        self._ratios = np.clip(np.nan_to_num(ratios), -500, 500)

    def _masses(self, s: float) -> Floats:
        plain = 0.01 / self._samples  # no band is left out
        sizes = special.logsumexp(2 * s * self._ratios, axis=1) / 2  # the root mean square
        return (1 - plain) * special.softmax(sizes + np.log(WIDTHS)) + plain * WIDTHS

    def can_reach(self, s: float) -> bool:
        """Whether the draws keep clear of the far tails, which uniform floats do not resolve."""
        probabilities = self._masses(s)
        return bool(self._samples * probabilities[WIDTHS < 1e-11].sum() < 1e-3)

    def draws(self, s: float, size: int) -> tuple[Floats, Floats]:
        """Rows of samples, and the logarithms of their weights."""
        masses, shape = self._masses(s), (size, self._samples)
        bands = self._random.choice(len(masses), shape, p=masses)
        u = EDGES[bands] + WIDTHS[bands] * self._random.random(shape)
        return from_uniform(self._law, u[..., None]), np.log(WIDTHS / masses)[bands].sum(axis=1)
