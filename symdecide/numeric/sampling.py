"""Drawing a statistic under one hypothesis, in units in which floats lose nothing."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import mpmath
import numpy as np
import sympy as sp

from symdecide.families.base import Law
from symdecide.families.energy import Energy
from symdecide.formula.tree import X
from symdecide.numeric.arrays import Floats
from symdecide.numeric.confidence import Weighted
from symdecide.numeric.cutting import FloatRule
from symdecide.numeric.evaluation import exact_value, to_float
from symdecide.problems.model import Model
from symdecide.theory.outcome import Outcome

BLOCK = 1 << 16
MOST_RAW_SAMPLES = 16
Advance = Callable[[int], None]


def _block_sizes(trials: int, advance: Advance) -> Iterator[int]:
    for start in range(0, trials, BLOCK):
        yield min(BLOCK, trials - start)
        advance(min(BLOCK, trials - start))


def count_decisions(
    model: Model,
    outcome: Outcome,
    truth: int,
    trials: int,
    random: np.random.Generator,
    advance: Advance,
) -> list[int]:
    """How often each action is taken. The draws use the hypothesis, not the statistic's derived
    law.
    """
    source, law, count = model.laws[truth], outcome.statistic.laws[truth], int(model.samples.value)
    summand = outcome.statistic.summand or X
    low, middle, high = (
        summand.substitute({X: source.location + z * source.scale}).value / law.scale.value
        for z in (-1, 0, 1)
    )
    offset = count * middle - (law.location / law.scale).value
    square, linear, constant = (
        to_float(exact_value(c)) for c in ((high + low) / 2 - middle, (high - low) / 2, offset)
    )
    rule = FloatRule(outcome.regions, law.location.value, law.scale.value)
    counts = np.zeros(len(model.costs), np.int64)
    for size in _block_sizes(trials, advance):
        if count <= MOST_RAW_SAMPLES:
            z = random.standard_normal((count, size))
            sums, squares = z.sum(axis=0), np.square(z).sum(axis=0) if square else 0.0
        else:  # the sum of standard normals is independent of their scatter about its mean
            sums = random.standard_normal(size) * np.sqrt(count)
            squares = sums**2 / count + random.chisquare(count - 1, size)
        counts += np.bincount(
            rule.predict(square * squares + linear * sums + constant), minlength=len(counts)
        )
    return counts.tolist()


class _Local(NamedTuple):
    """A standardised law near one point."""

    log_density: mpmath.mpf
    decay_length: mpmath.mpf
    change: Callable[[Floats, mpmath.mpf], Floats]  # of the log density, at offsets in some unit


def _near(law: Law, place: sp.Expr) -> _Local:
    at = exact_value(place, 64 + 2 * max(0, int(mpmath.mag(exact_value(place) or 1))))
    if isinstance(law, Energy):
        from scipy.stats import ncx2

        n, shift, v = (
            float(law.count.value),
            to_float(exact_value(law.noncentrality.value)),
            to_float(at),
        )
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


def weigh_interval(
    outcome: Outcome,
    truth: int,
    index: int,
    trials: int,
    random: np.random.Generator,
    advance: Advance,
) -> Weighted:
    """The probability of one interval of the rule, by importance sampling.

    The proposal is a Laplace distribution on the end that is nearer to the mean, as wide as the
    density's decay there. The weights are therefore bounded, and are kept relative to that end.
    """
    law, regions = outcome.statistic.laws[truth], outcome.regions
    ends = [
        (t.value - law.location.value) / law.scale.value
        for t in regions.thresholds[max(0, index - 1) : index + 1]
    ]
    with np.errstate(all="ignore"):
        end, local = max(
            ((end, _near(law, end)) for end in ends), key=lambda pair: pair[1].log_density
        )
    if isinstance(law, Energy) and index == 0:
        ends.append(sp.S.Zero)
    unit = min([local.decay_length, *([abs(exact_value(ends[1] - ends[0]))] if ends[1:] else [])])
    if not (mpmath.isfinite(local.log_density) and 0 < unit < mpmath.inf):
        return Weighted(mpmath.mpf(0), mpmath.mpf(0), 0)
    origin = law.location.value + law.scale.value * end
    rule = FloatRule(
        regions, origin, law.scale.value * sp.Rational(*mpmath.libmp.to_rational(unit._mpf_))
    )
    total = squares = hits = 0
    for size in _block_sizes(trials, advance):
        u = random.laplace(size=size)
        u = u[
            (rule.predict(u) == regions.decisions[index]) & (np.searchsorted(rule.cuts, u) == index)
        ]
        with np.errstate(all="ignore"):
            weights = 2 * np.exp(local.change(u, unit) + abs(u))
        total, squares, hits = (
            total + weights.sum(),
            squares + np.square(weights).sum(),
            hits + len(u),
        )
    if not np.isfinite(squares):
        return Weighted(mpmath.mpf(0), mpmath.mpf(0), 0)
    factor, mean = mpmath.exp(local.log_density) * unit, total / trials
    return Weighted(factor * mean, factor**2 * max(0, squares / trials - mean**2) / trials, hits)
