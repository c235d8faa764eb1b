"""Points on the operating characteristic of any families."""

from collections.abc import Sequence

import numpy as np

from symdecide.families.floats import quantiles
from symdecide.formula.floats import float_of, on_floats
from symdecide.formula.tree import Formula
from symdecide.numeric.curves.points import Curve, precisions
from symdecide.theory.engines.general.numerical.roc import traced
from symdecide.theory.threshold_family import Characteristic, Sweep


def general_curve(case: Characteristic, priors: Sequence[Formula], points: int) -> Curve:
    """Its thresholds are the sweep's, or where there is none, levels on the ratio.

    A discrete statistic has fewer points, if it has fewer values.
    """
    if case.known_sweep is None and case.statistic is not None:
        trace = traced(case.statistic)
        chosen = np.unique(np.linspace(0, len(trace.level) - 1, points).round().astype(int))
        cuts, p_fa, p_d, p_md = (column[chosen] for column in trace)
    else:
        inner = _thresholds(case.sweep, points - 2)
        rates = [
            on_floats(case.results[key], {case.parameter: inner}) for key in ("p_fa", "p_d", "p_md")
        ]
        p_fa, p_d, p_md = (
            np.r_[start, np.clip(rate, 0, 1), 1 - start]
            for start, rate in zip((0.0, 0.0, 1.0), rates, strict=True)
        )
        first, last = (float_of(case.sweep.low), np.inf)[:: -case.sweep.direction]
        cuts = np.r_[first, inner, last]
    return Curve(cuts, p_fa, p_d, p_md, precisions(p_fa, p_d, list(map(float_of, priors))))


def _thresholds(sweep: Sweep, count: int) -> np.ndarray:
    deviates = [np.linspace(-5.5, 5.5, n + 2)[1:-1] + 0.003 for n in (count // 2, (count + 1) // 2)]
    cuts = np.concatenate(list(map(quantiles, sweep.statistic.laws, deviates)))
    cuts = cuts if sweep.centre is None else abs(cuts - float_of(sweep.centre))
    return np.sort(cuts)[:: -sweep.direction]
