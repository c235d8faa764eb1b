"""The law of a sum of independent log-likelihood ratios, by the fast Fourier transform.

The law is first tilted by exp(s L), so that the threshold of interest lies in its bulk, where the
transform is accurate. Undoing the tilt then gives small tails to the same relative accuracy.
Values that the sum takes with positive probability are listed apart, so that ties stay exact.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from symdecide.analysis.roots import bisected
from symdecide.mvn.covariances import Floats
from symdecide.theory.detector import TIE
from symdecide.theory.engines.general.numerical.atoms import NEGLIGIBLE, SAME, listed_sum, merged
from symdecide.theory.engines.general.numerical.estimates import OutOfReachError
from symdecide.theory.engines.general.numerical.grids import Draw

CROWDED = 1e-3  # of the window: a gamma so near to an end of the range is magnified


class Sides(NamedTuple):
    """The probability that the sum is below gamma, on it, and above it."""

    cdf: float
    on: float
    sf: float


def cumulants(draws: Sequence[Draw], tilt: float) -> tuple[float, float, float]:
    """The logarithm of E exp(tilt L) under H0, and the tilted mean and variance."""
    parts = np.zeros(3)
    for draw in draws:
        logs = draw.logs + tilt * draw.llrs
        weights = np.exp(logs - logs.max())
        mean = np.average(draw.llrs, weights=weights)
        variance = np.average((draw.llrs - mean) ** 2, weights=weights)
        parts += draw.times * np.array([logs.max() + np.log(weights.sum()), mean, variance])
    return parts[0], parts[1], parts[2]


def tilt_towards(draws: Sequence[Draw], gamma: float) -> tuple[float, float]:
    """The tilt that centres the sum on gamma, and about minus the log of the lesser tail."""
    unit = 1 / np.sqrt(cumulants(draws, 0.5)[2] / sum(d.times for d in draws) + 1e-12)
    reach = np.arcsinh(50 + 2 / unit)
    ends = bisected(
        lambda u: cumulants(draws, 0.5 + unit * np.sinh(u))[1] >= gamma, -reach, reach, 29
    )
    logarithm = cumulants(draws, tilt := 0.5 + unit * np.sinh(sum(ends) / 2))[0]

    return float(tilt), float(tilt * gamma - logarithm + max(0, -gamma))


def _window(draws: Sequence[Draw], tilt: float) -> tuple[float, float]:
    """Outside these ends the tilted sum is negligible, by Chernoff's bound."""
    here, _, variance = cumulants(draws, tilt)
    steps = 2.0 ** np.arange(-12, 5) / np.sqrt(variance + 1e-22)
    ends = []
    for side, place in ((-1, 0), (1, -1)):
        bounds = [(cumulants(draws, tilt + side * t)[0] - here + 34) / t for t in steps]
        ends.append(side * min(*bounds, side * sum(d.times * d.llrs[place] for d in draws)))
    room = (ends[1] - ends[0]) / 20 + 10 * TIE * (1 + abs(ends[0]))
    return ends[0] - room, ends[1] + room


def magnified(draws: Sequence[Draw], tilt: float, gamma: float) -> float:
    """A steeper tilt, if gamma lies very near to an end of the range, where values crowd."""
    low, high = _window(draws, tilt)
    for side, place in ((-1, 0), (1, -1)):
        gap = side * (sum(draw.times * draw.llrs[place] for draw in draws) - gamma)
        is_sharp = all(draw.is_atom[place] for draw in draws) and gap < 10 * TIE
        if abs(gap) < CROWDED * (high - low) and not is_sharp:
            return float(side * max(side * tilt, 1 / max(gap, 10 * TIE)))
    return tilt


class TiltedSum:
    """The law of the sum under both hypotheses, near the gamma that a tilt centres it on."""

    def __init__(
        self, draws: Sequence[Draw], rough: Sequence[Draw], tilt: float, size: int
    ) -> None:
        """`rough` are the same draws on a coarser grid. The lattice has `size` points."""
        self.draws, self.tilt = draws, tilt
        self.low, self.high = _window(rough, tilt)
        self._step, self._size = (self.high - self.low) / size, size
        self._scale, self.mean, variance = cumulants(draws, tilt)
        self.spread = float(np.sqrt(variance))
        (spectrum, atomic), atoms = np.ones((2, size // 2 + 1), complex), []
        for draw in draws:
            weights = softmax(draw.logs + tilt * draw.llrs)
            spectrum *= self._transform(draw.llrs, weights) ** draw.times
            atoms.append((self._atoms_of(draw, weights), draw.times))
        share = np.prod([weights.sum() ** times for (_, weights), times in atoms])
        self.atoms, atom_weights, self.is_smeared = np.zeros(0), np.zeros(0), False
        if share > NEGLIGIBLE:
            try:
                self.atoms, atom_weights = listed_sum(atoms)
                for (llrs, weights), times in atoms:
                    atomic *= self._transform(llrs, weights) ** times
                spectrum -= atomic
            except OutOfReachError:  # they stay on the lattice
                self.is_smeared = True
        first = int(np.floor(self.low / self._step))
        self._points = (first + np.arange(size)) * self._step
        lattice = np.roll(np.fft.irfft(spectrum, size), -first)
        self._lattice = lattice * (share < 1 - 1e-12 or self.is_smeared)
        self._atom_weights = atom_weights
        self._tails = [self._far_sides(truth) for truth in (0, 1)]

    @staticmethod
    def _atoms_of(draw: Draw, weights: Floats) -> tuple[Floats, Floats]:
        if not draw.is_atom.any():
            return np.zeros(0), np.zeros(0)
        llrs, sums = merged(draw.llrs[draw.is_atom], weights[draw.is_atom])
        kept = sums > (NEGLIGIBLE if draw.is_atom.all() else 1e-9)
        return llrs[kept], sums[kept]

    def _transform(self, llrs: Floats, weights: Floats) -> Any:
        """Each weight is shared between the two nearest points, so that its mean is kept."""
        whole, part = np.divmod(llrs / self._step, 1)
        places = (whole % self._size).astype(int)
        lattice = np.bincount(places, weights * (1 - part), self._size)
        lattice += np.bincount((places + 1) % self._size, weights * part, self._size)
        return np.fft.rfft(lattice)

    def _far_sides(self, truth: int) -> list[Floats]:
        """The probability beyond each point and each atom, away from a hypothesis's own bulk."""
        order = -1 if truth <= self.tilt else 1
        shift = self._scale - sum(draw.times * draw.totals[truth] for draw in self.draws)
        sides = []
        for places, weights in ((self._points, self._lattice), (self.atoms, self._atom_weights)):
            factors = np.exp(np.minimum(shift + (truth - self.tilt) * places, 300))
            sides.append(np.r_[0, np.cumsum((factors * np.maximum(weights, 0))[::order])][::order])
        return sides

    def _smooth(self, gamma: float, truth: int) -> float:
        place = np.clip((gamma - self._points[0]) / self._step + 0.5, 0, self._size - 1e-6)
        neighbours = self._tails[truth][0][int(place) : int(place) + 2]
        return float(np.interp(place % 1, (0, 1), neighbours))

    def unsettled(self, gamma: float, truth: int) -> float:
        """The probability that crowds so near to gamma that its side cannot be told."""

        def within(reach: float) -> float:
            return abs(self._smooth(gamma - reach, truth) - self._smooth(gamma + reach, truth))

        blur = 3 * self._step * np.sqrt(sum(draw.times for draw in self.draws))
        even = 0 if self.is_smeared else within(8 * blur) / 8  # that much is interpolated well
        return max(0.0, within(blur) - even) + within(TIE * (1 + abs(gamma)))

    def split(self, gamma: float, truth: int) -> Sides:
        smooth, atoms = self._smooth(gamma, truth), self._tails[truth][1]
        room = TIE * (1 + abs(gamma))
        ends = atoms[np.searchsorted(self.atoms, (gamma - room, gamma + room))]
        on, far = float(abs(ends[1] - ends[0])), float(smooth + ends.min())
        is_upper = truth <= self.tilt
        if self.is_beyond_all(gamma, is_upper):
            far = 0.0
        finite, infinite = finite_share(self.draws, truth)
        near = 0.0 if self.is_beyond_all(gamma, not is_upper) else max(0.0, finite - far - on)
        below, above = (near, far) if is_upper else (far, near)
        return Sides(below + infinite * (1 - truth), on, above + infinite * truth)

    def is_beyond_all(self, gamma: float, is_upper: bool) -> bool:
        """Whether no finite sum lies above gamma, or below it."""
        side, place = (1, -1) if is_upper else (-1, 0)
        return not any(draw.is_cut[is_upper] for draw in self.draws) and side * gamma >= sum(
            draw.times * (side * draw.llrs[place] + _margin(draw, place)) for draw in self.draws
        )


def _margin(draw: Draw, place: int) -> float:
    """How far the ratio's bound may lie beyond its last value on the grid."""
    return -SAME if draw.is_atom[place] else 1e-3 * (1 + abs(draw.llrs[place]))


def finite_share(draws: Sequence[Draw], truth: int) -> tuple[float, float]:
    """The probability that no draw rules the other hypothesis out, and that some draw does."""
    logarithm = 0.0
    for draw in draws:
        if draw.infinite[truth] < 0.5:
            logarithm += draw.times * np.log1p(-draw.infinite[truth])
        else:
            logs = draw.logs + truth * draw.llrs
            share = logsumexp(logs) - draw.totals[truth] if logs.size else -np.inf
            logarithm += draw.times * share
    return float(np.exp(logarithm)), float(-np.expm1(logarithm))
