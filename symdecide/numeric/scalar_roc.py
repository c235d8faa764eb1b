"""The operating characteristic of a solved problem: its formulas, and points on its curves."""

from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp

from symdecide.derivation.notes import Notes
from symdecide.errors import InputError
from symdecide.families.energy import Energy
from symdecide.formula.tree import INFINITY, Formula, whole
from symdecide.numeric.arrays import Floats, Numbers
from symdecide.numeric.curve import Curve, point_count
from symdecide.numeric.evaluation import Evaluator, exact_value, to_float
from symdecide.numeric.outcomes import numeric_outcome
from symdecide.theory.characteristic import TESTS, Characteristic, characteristics
from symdecide.theory.labels import start_notes
from symdecide.theory.solution import Derivation, Solution
from symdecide.theory.statement import is_gaussian, state_problem
from symdecide.theory.summary import report_verification
from symdecide.theory.values import by_cases, public_condition, public_value


def scalar_roc(solution: Solution, test: str) -> "Roc":
    notes = start_notes(solution._model)
    state_problem(notes, solution._model)
    cases = tuple(characteristics(notes, solution._model, test))
    report_verification(notes)
    return Roc(solution, test, cases, notes)


class Roc(Derivation):
    """Exact expressions for a family of tests, and `curve` for points. `print` gives the
    derivation.
    """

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
        """The symbol in `p_fa` and `p_d`: a threshold, or a distance from the ratio's vertex."""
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
        """At the rule's own operating point, as are precision, specificity and confusion."""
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
        if not is_gaussian(self._solution._model):
            return self._traced(point_count(points))
        return self._tracer.curve(point_count(points))

    def _traced(self, points: int) -> Curve:
        """A discrete statistic has fewer points, if it has fewer values."""
        from symdecide.numeric.general_curve import general_curve

        numeric_outcome(self._solution, "a curve")
        return general_curve(self._cases[0], self._solution._model.priors, points)

    @cached_property
    def _tracer(self) -> "_Tracer":
        case, priors = self._cases[0], self._solution._model.priors
        formulas = (case.results["p_fa"], case.results["p_d"], *priors)
        if names := sorted(
            {s.name for f in formulas for s in f.value.free_symbols} - {case.parameter.name}
        ):
            raise InputError(
                f"a curve needs numbers, but there are none for {', '.join(names)}. Give them "
                ""
                "under `values`."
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
            None if self.sweep.centre is None else _float(self.sweep.centre),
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
        hits, decided = self.priors[1] * p_d, self.priors[1] * p_d + self.priors[0] * p_fa
        precision = np.divide(
            hits, decided, out=np.full(points, self.first_precision), where=decided > 0
        )
        return Curve(np.r_[self.low, cuts, np.inf][order], p_fa, p_d, p_md, precision)
