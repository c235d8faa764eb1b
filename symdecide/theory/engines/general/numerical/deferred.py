"""Rates with no closed form in symbols, as functions that solve the problem once given numbers."""

import json
import warnings
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from symdecide.analysis.intervals import Enclosure, Interval
from symdecide.analysis.special import EnclosedFunction
from symdecide.derivation.notes import Notes
from symdecide.errors import SymdecideWarning
from symdecide.formula.tree import Call, Formula, Symbol
from symdecide.problems.model import Model
from symdecide.problems.problem import Problem


class Numerically(EnclosedFunction):
    """Numerically(cell, *values): a cell of the confusion table, at these values of the symbols."""

    @classmethod
    def eval(cls, cell: Str, *values: sp.Expr) -> sp.Expr | None:
        if any(value.free_symbols for value in values):
            return None
        problem, names, action, truth = json.loads(cell.name)
        return _confusion(problem, tuple(zip(names, values, strict=True)))[action][truth]

    def enclosure(self, around: Enclosure) -> Interval:
        return around(around.put_in(self))

    def _eval_is_commutative(self) -> bool:
        return True

    def _sympystr(self, printer: Any) -> str:
        return f"numerically({', '.join(map(printer._print, self.args[1:]))})"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = rf"\operatorname{{numerically}}({', '.join(map(printer._print, self.args[1:]))})"
        return text if exp is None else f"{text}^{{{exp}}}"


@lru_cache(maxsize=64)
def _confusion(problem: str, values: tuple[tuple[str, sp.Expr], ...]) -> list[list[sp.Expr]]:
    from symdecide.theory.solver import solve

    table = json.loads(problem)
    table["values"] = {**table.get("values", {}), **dict(values)}
    with warnings.catch_warnings(action="ignore", category=SymdecideWarning):
        solution = solve(Problem.from_dict(table))
    return [[cell.value for cell in row] for row in solution._outcomes[0].confusion]


@dataclass(frozen=True)
class _Cell(Call):
    key: str = ""

    def _evaluate(self) -> sp.Expr:
        return Numerically(Str(self.key), *(argument.value for argument in self.arguments))


def deferred_cells(notes: Notes, problem: Problem, model: Model, why: str) -> list[list[Formula]]:
    free = [Symbol(name) for name in model.symbol_names]
    free = [
        s for s in free if s.value not in model.facts.definitions and s not in problem._model.values
    ]
    notes.section("The decision regions")
    notes.say(
        "In symbols the derivation ends here: {}. The error probabilities are left as functions of "
        "the symbols, which work out the regions numerically as soon as numbers are put in. Give "
        "`values` to see the thresholds.",
        why.partition(". ")[0],
    )
    table = {k: v for k, v in problem.to_dict().items() if k not in ("roc", "observed")}
    text, names = json.dumps(table), [symbol.name for symbol in free]
    return [
        [
            _Cell("numerically", tuple(free), json.dumps([text, names, action, truth]))
            for truth in range(len(model.laws))
        ]
        for action in range(len(model.costs))
    ]
