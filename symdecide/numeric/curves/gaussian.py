"""Points on the operating characteristic of a Gaussian or chi-square statistic."""

import numpy as np

from symdecide.families.base import Law
from symdecide.families.chi_square import Energy
from symdecide.formula.tree import INFINITY, Formula, whole
from symdecide.numeric.arrays import Floats, Numbers
from symdecide.numeric.curves.points import Curve, precisions
from symdecide.numeric.evaluation import Evaluator, float_value
from symdecide.numeric.outcomes import require_numbers
from symdecide.theory.threshold_family import Characteristic


def _float(formula: Formula) -> float:
    return float_value(formula.value)


def _parameters(law: Law) -> tuple[float, ...]:
    shape = (law.count, law.noncentrality) if isinstance(law, Energy) else ()
    return tuple(map(_float, (law.location, law.scale, *shape)))


class Tracer:
    """It does the exact work once, so that each curve is quick."""

    def __init__(self, case: Characteristic, priors: tuple[Formula, ...]) -> None:
        self.sweep, self.name = case.sweep, case.parameter.name
        require_numbers("a curve", (case.results["p_fa"], case.results["p_d"], *priors), self.name)
        self.rates = [Evaluator(case.results[key], 1e-9) for key in ("p_fa", "p_d", "p_md")]
        self.priors = [_float(prior) for prior in priors]
        self.low = _float(self.sweep.low)
        self.centre = None if self.sweep.centre is None else _float(self.sweep.centre)
        self.laws = list(map(_parameters, self.sweep.statistic.laws))
        hits, alarms = priors[1] * case.results["p_d"], priors[0] * case.results["p_fa"]
        self.first_precision = _float(
            (hits / (hits + alarms)).substitute({case.parameter: self._far_out()})
        )

    def _far_out(self) -> Formula:
        """A threshold that next to nothing passes, for the limit of the precision."""
        law, far = self.sweep.statistic.laws[0], whole(10**40)
        if self.sweep.direction < 0 and self.sweep.low != -INFINITY:
            return law.scale / far
        return law.location + self.sweep.direction * far * law.scale

    def _quantiles(self, law: tuple[float, ...], count: int) -> Floats:
        """At evenly spaced normal deviates, so as to fill the tails that a DET plot shows."""
        z = np.linspace(-5.5, 5.5, count + 2)[1:-1] + 0.003
        location, scale, *shape = law
        if shape:  # the approximation of Wilson and Hilferty
            mean = shape[0] + shape[1]
            spread = np.sqrt(2 * (shape[0] + 2 * shape[1]) / 9) / mean
            return scale * mean * np.abs(1 - spread**2 + spread * z) ** 3
        return (
            location + scale * z if self.centre is None else abs(location - self.centre + scale * z)
        )

    def curve(self, points: int) -> Curve:
        counts = (points - 1) // 2, (points - 2) // 2
        cuts = np.sort(np.concatenate(list(map(self._quantiles, self.laws, counts))))
        order = slice(None, None, -self.sweep.direction)
        arguments = {self.name: Numbers.of(cuts[order], "a threshold").broadcast(cuts.shape)}
        p_fa, p_d, p_md = (rate(arguments, len(cuts), floor=1e-99) for rate in self.rates)
        p_fa, p_d, p_md = np.r_[0.0, p_fa, 1.0], np.r_[0.0, p_d, 1.0], np.r_[1.0, p_md, 0.0]
        precision = precisions(p_fa, p_d, self.priors, self.first_precision)
        return Curve(np.r_[self.low, cuts, np.inf][order], p_fa, p_d, p_md, precision)
