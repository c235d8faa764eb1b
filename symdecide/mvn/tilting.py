"""Importance sampling between two Gaussian vectors."""

import numpy as np
from scipy import linalg

from symdecide.mvn.covariances import Floats, cholesky
from symdecide.mvn.discriminants import Discriminants
from symdecide.mvn.pairs import Pair


class TiltedGaussian:
    """The Gaussian p^(1 - s) q^s, whose s centres the ratio ln(q/p) on gamma.

    The weights come from the densities themselves, so a poor s costs precision and nothing else.
    `bound` is the probability under p that the ratio exceeds gamma.
    """

    def __init__(self, rule: Discriminants, truth: int, rival: int, gamma: float) -> None:
        pair = Pair.of_floats(*((rule.means[j], rule.covariances[j]) for j in (truth, rival)))
        _, self.bound, _, tilt = pair.ratio_under[0].tail(gamma)
        self._mean, self._scale = rule.means[truth], rule.roots[truth]
        whitening = self._scale.T @ rule.whitenings[rival]  # from the truth's standard units
        gap = (rule.means[rival] - self._mean) @ rule.whitenings[rival]
        self._root = cholesky((1 - tilt) * np.eye(rule.dimension) + tilt * whitening @ whitening.T)
        self._centre = linalg.cho_solve((self._root, True), tilt * whitening @ gap)

    def draws(self, z: Floats) -> tuple[Floats, Floats]:
        """Points made from standard normal ones, and the logarithms of their weights."""
        u = self._centre + linalg.solve_triangular(self._root, z.T, lower=True, trans="T").T
        logs = (np.square(z) - np.square(u)).sum(axis=1) / 2 - np.log(np.diag(self._root)).sum()
        return self._mean + u @ self._scale.T, logs
