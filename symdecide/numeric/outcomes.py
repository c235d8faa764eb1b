"""What every numeric consumer needs: a solution with no symbols left."""

from collections.abc import Iterable
from typing import Any

import sympy as sp

from symdecide.analysis.intervals import precise
from symdecide.analysis.quadrature import Approx
from symdecide.errors import InputError, UnsupportedError
from symdecide.formula.tree import Formula
from symdecide.theory.detector import Outcome
from symdecide.theory.solved import Solution, require_solution


def numeric_outcome(solution: Solution, what: str) -> Outcome:
    """The one case of a solution that has no symbols left."""
    require_solution(solution)
    model, outcome = solution._model, solution._outcomes[0]
    if not model.laws:
        raise UnsupportedError(f"{what} needs `hypotheses`: a table of losses has no observations")
    formulas = [p for family in solution.problem.hypotheses for p in family._parameters()]
    formulas = [formula.substitute(solution.problem._model.values) for formula in formulas]
    if model.find == "dprime":  # the answer has taken the place of a parameter
        formulas = [part for law in model.laws for part in (law.location, law.scale)]
    formulas += [model.samples, *model.priors, *(cost for row in model.costs for cost in row)]
    formulas += [t for case in solution._outcomes for t in case.regions.thresholds]
    formulas += [part for condition in outcome.conditions for part in condition.children()]
    require_numbers(what, formulas)
    return outcome


def stated_error(solution: Solution, action: int, truth: int) -> Any:
    """How far off a cell of the confusion table may be, if it was found numerically."""
    if (errors := getattr(solution, "_cell_errors", None)) is not None:
        return errors[action, truth]
    return approximation_error(solution._outcomes[0].confusion[action][truth].value)


def approximation_error(value: sp.Expr) -> Any:
    digits = [int(rough.args[1]) for rough in value.atoms(Approx)]
    return abs(precise(value)) * 10.0 ** -min(digits) if digits else 0


def require_numbers(what: str, formulas: Iterable[Formula], but: str = "") -> None:
    if names := sorted({s.name for f in formulas for s in f.value.free_symbols} - {but}):
        raise InputError(
            f"{what} needs numbers, but there are none for {', '.join(names)}. Give them under "
            f"`values`, as in {names[0]}=1."
        )
