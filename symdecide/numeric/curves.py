"""The operating characteristic of a solved problem: its formulas, and points on its curves."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from scipy import special

from symdecide.derivation.notes import Notes
from symdecide.errors import InputError, UnsupportedError, quoted
from symdecide.families.energy import Energy
from symdecide.formula.tree import INFINITY, Formula, whole
from symdecide.numeric.arrays import Floats, Numbers
from symdecide.numeric.evaluation import Evaluator, exact_value, to_float
from symdecide.theory.characteristic import TESTS, Characteristic, characteristics
from symdecide.theory.labels import start_notes
from symdecide.theory.solution import Derivation, Solution, require_solution
from symdecide.theory.summary import report_verification
from symdecide.theory.values import by_cases, public_condition, public_value

MOST_POINTS = 10**6


class Curve(NamedTuple):
    """Points by rising P_FA, from (0, 0) to (1, 1).

    The ROC is p_d against p_fa. The DET curve is p_md against p_fa, on the normal-deviate scales
    det_x and det_y. The precision-recall curve is precision against recall.
    """

    threshold: Floats
    p_fa: Floats
    p_d: Floats
    p_md: Floats
    precision: Floats

    @property
    def recall(self) -> Floats:
        return self.p_d

    @property
    def det_x(self) -> Floats:
        return special.ndtri(self.p_fa)

    @property
    def det_y(self) -> Floats:
        return special.ndtri(self.p_md)


def roc(solution: Solution, test: str = "lrt") -> "Roc":
    """The characteristic of the likelihood ratio test ("lrt") or of a plain "threshold" on x.

    The two differ where the variances do. With several samples, the plain threshold is on their mean.
    """
    require_solution(solution)
    if test not in TESTS:
        raise InputError(f"test must be 'lrt' or 'threshold', not {quoted(test)}")
    if len(solution._model.laws) != 2:
        raise UnsupportedError("an ROC needs exactly two hypotheses; solve the classes in pairs")
    notes = start_notes(solution._model)
    cases = tuple(characteristics(notes, solution._model, test))
    report_verification(notes)
    return Roc(solution, test, cases, notes)


class Roc(Derivation):
    """Exact expressions for a family of tests, and `curve` for points. `print` gives the derivation."""

    def __init__(
        self, solution: Solution, test: str, cases: tuple[Characteristic, ...], notes: Notes
    ) -> None:
        super().__init__(solution._title, notes)
        self._solution, self._cases, self.test = solution, cases, test

    def __repr__(self) -> str:
        return f"<Roc of {TESTS[self.test]}>"

    def _result(self, key: str) -> Any:
        origins = self._solution._model.origins
        values = [
            public_value(c.results[key], origins) if key in c.results else None for c in self._cases
        ]
        return by_cases(
            values, [public_condition(case.conditions, origins) for case in self._cases]
        )

    @property
    def auc(self) -> sp.Expr:
        return self._result("auc")

    @property
    def eer(self) -> sp.Expr:
        return self._result("eer")

    @property
    def threshold(self) -> sp.Symbol:
        """The symbol of `p_fa` and `p_d`: a threshold, or the distance from the parabola's centre."""
        return self._cases[0].parameter.value

    @property
    def p_fa(self) -> sp.Expr:
        return self._result("p_fa")

    @property
    def p_d(self) -> sp.Expr:
        return self._result("p_d")

    @property
    def closed_form(self) -> sp.Expr | None:
        """P_D in the symbol P_FA, or None where there is no such form."""
        return self._result("closed_form")

    @property
    def recall(self) -> sp.Expr:
        """At the solution's own operating point, as are `precision`, `specificity` and `confusion`."""
        return self._solution.p_d

    @property
    def specificity(self) -> sp.Expr:
        return self._solution.confusion[0][0]

    @property
    def precision(self) -> sp.Expr | None:
        """None where H1 is never decided."""
        (p0, p1), values = self._solution._model.priors, []
        for outcome in self._solution._outcomes:
            hits, alarms = p1 * outcome.results["p_d"], p0 * outcome.results["p_fa"]
            is_defined = 1 in outcome.regions.decisions
            values.append(
                public_value(hits / (hits + alarms), self._solution._model.origins)
                if is_defined
                else None
            )
        return self._solution._by_cases(values)

    @property
    def confusion(self) -> tuple[tuple[sp.Expr, ...], ...]:
        return self._solution.confusion

    def curve(self, points: int = 1000) -> Curve:
        """So many points, spread over both classes, with the two end points among them."""
        if not (isinstance(points, int | np.integer) and 2 <= points <= MOST_POINTS):
            raise InputError(
                f"points must be a whole number from 2 to {MOST_POINTS:,}, not {quoted(points)}"
            )
        return self._tracer.curve(int(points))

    @cached_property
    def _tracer(self) -> "_Tracer":
        case, priors = self._cases[0], self._solution._model.priors
        formulas = (case.results["p_fa"], case.results["p_d"], *priors)
        if names := sorted(
            {s.name for f in formulas for s in f.value.free_symbols} - {case.parameter.name}
        ):
            raise InputError(
                f"a curve needs numbers, but there are none for {', '.join(names)}. Give them under `values`."
            )
        return _Tracer(case, priors)


def _float(formula: Formula) -> float:
    return to_float(exact_value(formula.value))


class _Tracer:
    def __init__(self, case: Characteristic, priors: tuple[Formula, ...]) -> None:
        self.sweep, self.name = case.sweep, case.parameter.name
        self.rates = [Evaluator(case.results[key], 1e-9) for key in ("p_fa", "p_d", "p_md")]
        self.priors = [_float(prior) for prior in priors]
        self.low, self.centre = (
            _float(self.sweep.low),
            self.sweep.centre and _float(self.sweep.centre),
        )
        self.laws = [
            (
                _float(law.location),
                _float(law.scale),
                *(
                    [_float(law.count), _float(law.noncentrality)]
                    if isinstance(law, Energy)
                    else []
                ),
            )
            for law in self.sweep.statistic.laws
        ]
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
        """Normal deviates that are evenly spaced, and so dense in the tails that a DET plot shows."""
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
        hits, decided = self.priors[1] * p_d, self.priors[1] * p_d + self.priors[0] * p_fa
        precision = np.divide(
            hits, decided, out=np.full(points, self.first_precision), where=decided > 0
        )
        return Curve(np.r_[self.low, cuts, np.inf][order], p_fa, p_d, p_md, precision)
