"""Experiments on Gaussian scalars, in units in which floats lose nothing."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import mpmath
import numpy as np
import sympy as sp

from symdecide.analysis.intervals import as_fraction, numeric_sign
from symdecide.analysis.special import exponential
from symdecide.families.base import Law
from symdecide.families.chi_square import Energy
from symdecide.formula.tree import INFINITY, X
from symdecide.numeric.arrays import Floats
from symdecide.numeric.evaluation import exact_value, float_value, to_float
from symdecide.numeric.simulation.confidence import Weighted, mean_weight
from symdecide.numeric.simulation.experiment import Experiment, block_sizes
from symdecide.numeric.simulation.optimality import claimed_weights
from symdecide.numeric.thresholding import FloatRule, Labels
from symdecide.reasoning.assumptions import Facts

MOST_RAW_SAMPLES = 16
BESIDE_THRESHOLD = (-(2.0**-20), 2.0**-20)
AROUND_CENTRE = (-4.1, -1.3, 0.2, 1.4, 4.3)


class GaussianExperiment(Experiment):
    def actions(self, truth: int, trials: int) -> Iterator[Labels]:
        """The draws use the hypothesis, not the statistic's derived law."""
        source, law = self.model.laws[truth], self.outcome.statistic.laws[truth]
        summand, count = self.outcome.statistic.summand or X, int(self.model.samples.value)
        low, middle, high = (
            summand.substitute({X: source.location + z * source.scale}).value / law.scale.value
            for z in (-1, 0, 1)
        )
        square, linear = float_value((high + low) / 2 - middle), float_value((high - low) / 2)
        constant = float_value(count * middle - (law.location / law.scale).value)
        rule = FloatRule(self.outcome.regions, law.location.value, law.scale.value)
        for size in block_sizes(trials):
            if count <= MOST_RAW_SAMPLES:
                z = self.random.standard_normal((count, size))
                sums, squares = z.sum(axis=0), np.square(z).sum(axis=0) if square else 0.0
            else:  # the sum of standard normals is independent of their scatter about its mean
                sums = self.random.standard_normal(size) * np.sqrt(count)
                squares = sums**2 / count + self.random.chisquare(count - 1, size)
            yield rule.predict(square * squares + linear * sums + constant)

    def weigh(self, action: int, truth: int, trials: int) -> list[Weighted]:
        law, decisions = self.outcome.statistic.laws[truth], self.outcome.regions.decisions
        indices = [i for i, decision in enumerate(decisions) if decision == action]
        return [self._weigh_interval(law, index, trials) for index in indices if decisions[1:]]

    def _weigh_interval(self, law: Law, index: int, trials: int) -> Weighted:
        """The proposal is a Laplace distribution on the end that is nearer to the mean.

        It is as wide as the density's decay there, so the weights are bounded.
        """
        regions, location, scale = self.outcome.regions, law.location.value, law.scale.value
        cuts = regions.thresholds[max(0, index - 1) : index + 1]
        ends = [(cut.value - location) / scale for cut in cuts]
        with np.errstate(all="ignore"):
            end, local = max(((e, _near(law, e)) for e in ends), key=lambda p: p[1].log_density)
        if isinstance(law, Energy) and index == 0:
            ends.append(sp.S.Zero)
        unit = min([local.decay_length, *(abs(exact_value(e - ends[0])) for e in ends[1:])])
        if not (mpmath.isfinite(local.log_density) and 0 < unit < mpmath.inf):
            return Weighted()
        rule = FloatRule(regions, location + scale * end, scale * sp.Rational(as_fraction(unit)))

        def logarithms(size: int) -> Floats:
            u = self.random.laplace(size=size)
            u = u[np.searchsorted(rule.cuts, u) == index]
            with np.errstate(all="ignore"):
                return local.change(u, unit) + abs(u)

        factor = 2 * unit * mpmath.exp(local.log_density)
        return mean_weight(map(logarithms, block_sizes(trials)), trials, factor)

    def mistakes(self) -> list[bool]:
        """In exact arithmetic, which tells the sides of a threshold apart at any scale."""
        weights, found = claimed_weights(self.model, self.outcome), []
        logarithms = [
            self.model.samples.value * sp.log(law.density(X).value).expand(force=True, deep=False)
            for law in self.model.laws
        ]
        for place, action in self._decisions():
            if self.outcome.statistic.low == -INFINITY or numeric_sign(place) == 1:
                at = {X.value: self._observation(place)}
                likelihoods = [exponential(f.xreplace(at)) for f in logarithms]
                margins = (
                    sp.Add(*(f * (row[j] - weights[action][j]) for j, f in enumerate(likelihoods)))
                    for row in weights
                )
                found.append(any(map(_is_negative, margins)))
        return found

    def _decisions(self) -> Iterator[tuple[sp.Expr, int]]:
        """The rule's decisions on both sides of each threshold, and around each class."""
        regions, laws = self.outcome.regions, self.outcome.statistic.laws
        cuts, scales = [t.value for t in regions.thresholds], [law.scale.value for law in laws]
        frames: list[tuple[sp.Expr, sp.Expr, tuple[float, ...]]] = [
            (law.location.value, law.scale.value, AROUND_CENTRE) for law in laws
        ]
        for index, cut in enumerate(cuts):
            neighbours = cuts[max(0, index - 1) : index] + cuts[index + 1 : index + 2]
            lengths = [other - cut for other in neighbours] + scales
            room = min(abs(exact_value(length)) for length in lengths)
            frames.append((cut, sp.Rational(as_fraction(room)), BESIDE_THRESHOLD))
        for origin, unit, offsets in frames:
            actions = FloatRule(regions, origin, unit).predict(np.array(offsets))
            for u, action in zip(offsets, actions, strict=True):
                yield origin + unit * sp.Rational(u), int(action)

    def _observation(self, place: sp.Expr) -> sp.Expr:
        """A value that, taken for every sample, gives the statistic this value."""
        summand = (self.outcome.statistic.summand or X).value
        c, b, a = (summand.diff(X.value, n).subs(X.value, 0) / (1 + n // 2) for n in range(3))
        share = place / self.model.samples.value
        return (share - c) / b if a == 0 else -b / (2 * a) + sp.sqrt(share / a, evaluate=False)


def _is_negative(margin: sp.Expr) -> bool:
    sign = numeric_sign(margin, most_bits=256)
    if sign is None and not Facts().is_zero(margin):
        sign = numeric_sign(margin, most_bits=8192)
    return sign == -1


class _Local(NamedTuple):
    """A standardised law near one point."""

    log_density: mpmath.mpf
    decay_length: mpmath.mpf
    change: Callable[[Floats, mpmath.mpf], Floats]  # of the log density, at offsets in some unit


def _near(law: Law, place: sp.Expr) -> _Local:
    at = exact_value(place, 64 + 2 * max(0, int(mpmath.mag(exact_value(place) or 1))))
    if isinstance(law, Energy):
        from scipy.stats import ncx2

        n, shift, v = float(law.count.value), float_value(law.noncentrality.value), to_float(at)
        here, spread = ncx2.logpdf(v, n, shift), np.sqrt(2 * n + 4 * shift)
        step = 1e-3 * min(v, spread)
        slope = abs(ncx2.logpdf(v + step, n, shift) - here) / step
        return _Local(
            mpmath.mpf(here),
            mpmath.mpf(1 / max(1 / spread, slope)),
            lambda u, unit: ncx2.logpdf(v + to_float(unit) * u, n, shift) - here,
        )
    exponent = mpmath.fmul(at, at, exact=True)
    return _Local(
        mpmath.fsub(
            -mpmath.log(2 * mpmath.pi) / 2,
            mpmath.ldexp(exponent, -1),
            prec=mpmath.mp.prec + max(0, int(mpmath.mag(exponent or 1))),
        ),
        1 / max(1, abs(at)),
        lambda u, unit: -to_float(at * unit) * u - (to_float(unit) * u) ** 2 / 2,
    )
