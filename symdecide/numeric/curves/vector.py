"""The operating characteristic of two Gaussian vectors."""

import numpy as np

from symdecide.errors import UnsupportedError
from symdecide.mvn.pairs import Pair
from symdecide.numeric.curves.characteristic import Roc
from symdecide.numeric.curves.points import Curve, point_count
from symdecide.numeric.evaluation import exact_value, to_float
from symdecide.theory.engines.mvn import vector_notes
from symdecide.theory.engines.mvn.characteristic import vector_characteristic
from symdecide.theory.engines.mvn.two_classes import derive_ratio
from symdecide.theory.solved import Solution
from symdecide.theory.summary import report_verification


def vector_roc(solution: Solution, test: str) -> Roc:
    if test != "lrt":
        raise UnsupportedError("a vector has no plain threshold; use test='lrt'")
    notes = vector_notes(solution._model)
    _, laws = derive_ratio(notes, solution._model)
    case = vector_characteristic(notes, laws)
    report_verification(notes)
    if not isinstance(laws, Pair):
        return Roc(solution, test, (case,), notes)
    roc = _QuadraticRoc(solution, test, (case,), notes)
    roc._pair = laws
    return roc


class _QuadraticRoc(Roc):
    _pair: Pair

    def curve(self, points: int = 200) -> Curve:
        """Each point takes two numerical integrals, so there are fewer by default."""
        count, forms = point_count(points), self._pair.ratio_under
        grids = (
            np.sinh(np.linspace(-2.6, 2.6, n + 2)[1:-1])
            for n in ((count - 1) // 2, (count - 2) // 2)
        )
        inner = np.concatenate([f.mean + f.spread * z for f, z in zip(forms, grids, strict=True)])
        levels = np.r_[np.inf, np.sort(inner)[::-1], -np.inf]
        tails = [[form.tail(level) for level in levels] for form in forms]
        p0, p1 = (exact_value(prior.value) for prior in self._solution._model.priors)
        precision = [
            to_float(p1 * b.above / (p1 * b.above + p0 * a.above)) if b.above else np.nan
            for a, b in zip(*tails, strict=True)
        ]
        first = next((value for value in precision if value == value), 1.0)
        p_fa, p_d = (np.array([to_float(tail.above) for tail in some]) for some in tails)
        p_md = np.array([to_float(tail.below) for tail in tails[1]])
        return Curve(levels, p_fa, p_d, p_md, np.nan_to_num(precision, nan=first))
