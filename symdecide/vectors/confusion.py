"""The confusion table of three or more Gaussian vectors, by randomised quasi-Monte Carlo.

Under the MAP rule the classes meet a ray from a mean where quadratics vanish, so each ray is
integrated exactly and only its direction is sampled. With a cost table, points are sampled.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.stats import qmc

from symdecide.vectors.covariances import Floats
from symdecide.vectors.discriminants import Discriminants
from symdecide.vectors.pairs import Pair

REPLICATES = 12
STUDENT = 4.44  # standard errors of 12 replicates, for 99.9% confidence
WORK = 4e8  # multiplications, roughly


class Confusion(NamedTuple):
    """By decision and truth. `errors` is the half-width of each entry's interval."""

    table: Floats
    errors: Floats
    points: int


def estimate_confusion(rule: Discriminants, actions: int) -> Confusion:
    count, dimension = rule.means.shape
    is_by_rays = rule.costs is None
    each = REPLICATES * count**2 * (dimension**2 / 8 + (10 * count**2 if is_by_rays else 20))
    exponent = int(np.clip(np.log2(WORK / each), 7, 16))
    tables = np.zeros((REPLICATES, actions, count))
    for seed, table in enumerate(tables):
        uniform = qmc.Sobol(dimension, seed=seed).random_base2(exponent)
        z = special.ndtri(np.clip(uniform, 1e-15, 1 - 1e-15))
        if is_by_rays and dimension == 2:  # evenly spaced directions, turned at random
            angles = (np.arange(len(z)) + uniform[0, 0]) * 2 * np.pi / len(z)
            z = np.stack([np.cos(angles), np.sin(angles)], 1)
        for truth in range(count):
            if is_by_rays:
                table[:count, truth] = _along_rays(
                    rule, truth, z / np.linalg.norm(z, axis=1, keepdims=True)
                )
            else:
                decisions = rule.predict(rule.means[truth] + z @ rule.roots[truth].T)
                table[:, truth] = np.bincount(decisions, minlength=actions) / len(z)
    mean, points = tables.mean(axis=0), REPLICATES << exponent
    errors = STUDENT * tables.std(axis=0, ddof=1) / np.sqrt(REPLICATES) + 1e-12 * mean
    for action, truth in np.argwhere((errors >= mean / 2)[: count if is_by_rays else actions]):
        # Too few points met this entry for their scatter to tell its error.
        errors[action, truth] += min(
            7 / points, _pair_bound(rule, action, truth) if is_by_rays else 1
        )
    return Confusion(mean, errors, points)


def _pair_bound(rule: Discriminants, action: int, truth: int) -> float:
    """A class is chosen only where it beats the true one."""
    if action == truth or not np.isfinite(rule.log_priors[[action, truth]]).all():
        return float(np.isfinite(rule.log_priors[action]))
    pair = Pair.of_floats(*((rule.means[j], rule.covariances[j]) for j in (truth, action)))
    return float(pair.ratio_under[0].tail(rule.log_priors[truth] - rule.log_priors[action]).above)


def _along_rays(rule: Discriminants, truth: int, directions: Floats) -> Floats:
    count, dimension = rule.means.shape
    steps = directions @ rule.roots[truth].T
    a, b, c = np.empty((3, count, len(steps)))
    for j, whitening in enumerate(rule.whitenings):  # each discriminant is a r² + b r + c
        slope, start = steps @ whitening, (rule.means[truth] - rule.means[j]) @ whitening
        a[j], b[j] = -np.einsum("ij,ij->i", slope, slope) / 2, -slope @ start
        c[j] = rule.log_priors[j] - rule.log_normalisers[j] - start @ start / 2
    far, radii = np.sqrt(dimension) + 40, []
    with np.errstate(all="ignore"):
        for i, j in combinations(range(count), 2):
            da, db, dc = a[i] - a[j], b[i] - b[j], c[i] - c[j]
            q = -(db + np.copysign(np.sqrt(db * db - 4 * da * dc), db)) / 2
            radii += [q / da, dc / q]
        crossings = np.sort(
            np.where((np.array(radii) > 0) & (np.array(radii) < far), radii, far), axis=0
        )
    crossings = crossings[: (crossings < far).any(axis=1).sum() + 1]
    edges = np.vstack([np.zeros(len(steps)), crossings, np.full(len(steps), far)])
    masses = -np.diff(special.gammaincc(dimension / 2, edges**2 / 2), axis=0)
    winners = [((a * r + b) * r + c).argmax(axis=0) for r in (edges[:-1] + edges[1:]) / 2]
    return np.bincount(np.ravel(winners), masses.ravel(), count) / len(steps)
