"""The right results of one solution, as formulas. They are kept for as long as it lives."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any
from weakref import ref

import mpmath
import sympy as sp

from symdecide.errors import InputError, UnsupportedError
from symdecide.families.scalar import ScalarLaw
from symdecide.formula.tree import Formula, call
from symdecide.homework.evaluation.context import Setting, leaves
from symdecide.homework.evaluation.instance import Scene, scenes_of
from symdecide.problems.model import Model
from symdecide.reading.objects import from_object
from symdecide.theory.labels import start_notes
from symdecide.theory.questions.roc import characteristics
from symdecide.theory.solved import Solution
from symdecide.theory.solver import solved_at

CURVES = ("auc", "eer")

_Cases = list[tuple[Any, dict[str, Formula]]]  # each with its condition


@dataclass(frozen=True)
class Unwritten(Formula):
    """A value that has no closed form."""

    expression: sp.Expr

    def _evaluate(self) -> sp.Expr:
        return self.expression


class Key:
    def __init__(self, solution: Solution) -> None:
        self._solution, self.model = ref(solution), solution._model
        self.settings = [Setting(solution._model, outcome) for outcome in solution._outcomes]
        self.accuracy = solution.accuracy
        self.questions: dict[tuple[str, int], Any] = {}

    @cached_property
    def scenes(self) -> list[Scene]:
        return scenes_of(self.settings)

    @cached_property
    def is_random(self) -> bool:
        return any(setting.outcome.regions.coins for setting in self.settings)

    @cached_property
    def stated_numbers(self) -> set[Fraction]:
        """The parameters of other families than the Gaussian, which formulas hold unrounded."""
        laws = leaves(*self.model.laws, *self.settings[0].statistic.laws)
        held = (vars(law).values() for law in laws if isinstance(law, ScalarLaw))
        parts = (
            p for some in held for part in some for p in (part if type(part) is tuple else [part])
        )
        values = (part.value for part in parts if isinstance(part, Formula))
        amounts = {Fraction(value.p, value.q) for value in values if value.is_Rational}
        return amounts | {1 - amount for amount in amounts}

    def has(self, setting: Setting, quantity: str) -> bool:
        return quantity in setting.outcome.results or (
            quantity == "risk" and self.is_risk_open and setting.is_plain
        )

    @cached_property
    def is_risk_open(self) -> bool:
        """Whether the risk is a function of the belief, in a table of losses without priors."""
        is_finite = all(
            cost.value.is_finite is not False for row in self.model.costs for cost in row
        )
        return not self.model.laws and "priors" not in self.model.stated and is_finite

    def result(self, scene: Scene, quantity: str) -> Formula:
        """The right answer, unless it is a threshold or a region."""
        if quantity == "risk" and self.is_risk_open:
            q = scene.setting.statistic.symbol
            lines = (null * (1 - q) + other * q for null, other in self.model.costs)
            return reduce(lambda a, b: call("min", a, b), lines)
        if quantity not in CURVES:
            return scene.setting.outcome.results[quantity]
        for condition, results in self._curves:
            if quantity in results and _holds(condition, scene):
                return results[quantity]
        if scene.point:  # it has no closed form in symbols
            solved = solved_at(self.solution, {s.name: v for s, v in scene.point.items()})
            for _, results in _curves_of(solved):
                if quantity in results:
                    return Unwritten(results[quantity].value)
        raise UnsupportedError(f"{quantity} is not worked out for this problem")

    @property
    def solution(self) -> Solution:
        solution = self._solution()
        assert solution is not None
        return solution

    @cached_property
    def _curves(self) -> _Cases:
        return _curves_of(self.solution)

    def doubt(self, scene: Scene, quantity: str, truth: sp.Expr) -> Any:
        """How far a numeric solution's own result may lie from the truth."""
        # The error of a logarithm does not shrink with it.
        doubt = scene.doubt(truth, least_size=int(quantity == "gamma"))
        if self.accuracy is not None and truth.has(sp.Float):
            # These two come from the small tail that they leave.
            value = scene.exact(truth)
            size = min(value, 1 - value) if quantity in ("p_d", "auc") else value
            doubt += abs(size) * 10.0**-self.accuracy
        return doubt


def _curves_of(solution: Solution) -> _Cases:
    """The area and the equal error rate."""
    model: Model = solution._model
    if len(model.laws) != 2:
        raise UnsupportedError("an ROC needs exactly two hypotheses")
    if not model.is_vector:
        cases = characteristics(start_notes(model), model, "lrt")
        return [(sp.And(*(c.value for c in k.conditions)), {**k.results}) for k in cases]
    from symdecide.numeric.curves import roc

    plain = {own: symbol for symbol, own in model.origins.items()}
    curve, found = roc(solution), []
    for name in CURVES:
        if (value := getattr(curve, name)) is not None:
            value = value.xreplace(plain)
            pairs = value.args if isinstance(value, sp.Piecewise) else [(value, sp.true)]
            found += [(when, {name: _as_formula(piece)}) for piece, when in pairs]
    return found


def _as_formula(expression: sp.Expr) -> Formula:
    try:
        return Unwritten(expression) if expression.has(sp.Float) else from_object(expression)
    except InputError:
        return Unwritten(expression)


def _holds(condition: Any, scene: Scene) -> bool:
    if condition.is_Relational:
        margin = scene.exact(condition.lhs - condition.rhs)
        return bool(condition.func(int(mpmath.sign(margin)), 0))
    if not condition.args:
        return bool(condition)
    return bool(condition.func(*(_holds(part, scene) for part in condition.args)))
