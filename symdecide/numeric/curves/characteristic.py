"""The operating characteristic of a solved problem: its formulas, and points on its curves."""

from functools import cached_property
from typing import Any

import sympy as sp

from symdecide.derivation.notes import Notes
from symdecide.numeric.curves.gaussian import Tracer
from symdecide.numeric.curves.general import general_curve
from symdecide.numeric.curves.points import Curve, point_count
from symdecide.numeric.outcomes import numeric_outcome
from symdecide.theory.solved import Derivation, Solution
from symdecide.theory.threshold_family import TESTS, Characteristic
from symdecide.theory.values import by_cases, public_condition, public_value


class Roc(Derivation):
    """Exact expressions for a family of tests, with their derivation, and `curve` for points."""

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
            is_defined = 1 in outcome.regions.decisions or outcome.regions.coins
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
        model, count = self._solution._model, point_count(points)
        if model.is_gaussian:
            return self._tracer.curve(count)
        numeric_outcome(self._solution, "a curve")
        return general_curve(self._cases[0], model.priors, count)

    @cached_property
    def _tracer(self) -> Tracer:
        return Tracer(self._cases[0], self._solution._model.priors)
