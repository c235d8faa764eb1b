"""Checking and factoring covariance matrices, whatever the scales of their components."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from symdecide.errors import InputError
from symdecide.mvn import not_definite, not_symmetric

Floats = NDArray[np.float64]
SMALLEST_PIVOT = 1e-13  # of a component's variance, what must be its own


def checked_covariance(mean: NDArray[Any], covariance: NDArray[Any]) -> Floats:
    """The covariance, made exactly symmetric."""
    if not (np.isfinite(mean).all() and np.isfinite(covariance).all()):
        raise InputError("the mean and the covariance must be finite, with no NaN")
    scales = np.sqrt(abs(np.diag(covariance)))
    unequal = abs(covariance - covariance.T) > 1e-10 * np.outer(scales, scales)
    if unequal.any():
        raise InputError(not_symmetric(*np.argwhere(unequal)[0]))
    covariance = covariance / 2 + covariance.T / 2
    cholesky(covariance)
    return covariance


def cholesky(covariance: Floats) -> Floats:
    """The lower triangular root. Its accuracy does not depend on the components' scales."""
    root, failed_at = lapack.dpotrf(covariance, lower=1, clean=1)
    if failed_at:
        raise InputError(not_definite(failed_at))
    lost = np.flatnonzero(np.diag(root) ** 2 < SMALLEST_PIVOT * np.diag(covariance))
    if len(lost):
        raise InputError(not_definite(int(lost[0]) + 1))
    return root
