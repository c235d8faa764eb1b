"""The equalities that a derivation sets aside, such as equal variances, each solved by itself."""

import re
import warnings
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from symdecide.errors import SymdecideError, SymdecideWarning
from symdecide.formula.conditions import Comparison, compare
from symdecide.formula.tree import Formula, spelled_out
from symdecide.notation import as_plain
from symdecide.problems.model import Model
from symdecide.problems.problem import Problem
from symdecide.reading import read_expression
from symdecide.theory.outcome import Outcome
from symdecide.theory.solution import Solution
from symdecide.theory.solver import solve
from symdecide.theory.values import open_conditions

MOST_SPECIAL_CASES = 12
_FORMULA_KEYS = (
    "hypotheses",
    "priors",
    "costs",
    "utilities",
    "alpha",
    "region",
    "samples",
    "assume",
)
Fixed = dict[sp.Symbol, sp.Expr]


@dataclass(frozen=True)
class Case:
    conditions: tuple[Formula, ...]
    outcome: Outcome
    model: Model


def all_cases(solution: Solution) -> list[Case]:
    """The derivation's own cases come first. Parameters that fall in no case are refused."""
    cases: list[Case] = []
    waiting: list[tuple[tuple[Formula, ...], Fixed, Solution]] = [((), {}, solution)]
    for equalities, fixed, solved in waiting:
        for outcome in solved._outcomes:
            conditions = (*equalities, *open_conditions(outcome.conditions))
            facts = outcome.facts
            for symbol, value in fixed.items():
                facts = facts.defining({symbol: facts.resolved(value)})
            cases.append(Case(conditions, replace(outcome, facts=facts), solved._model))
        for equality in _set_aside(solved):
            if len(waiting) <= MOST_SPECIAL_CASES and (found := _solved_on(solved, equality)):
                waiting.append(((*equalities, equality), fixed | found[0], found[1]))
    return cases


def _set_aside(solution: Solution) -> list[Comparison]:
    relations: dict[tuple[Formula, ...], set[str]] = {}
    for outcome in solution._outcomes:
        for condition in open_conditions(outcome.conditions):
            if isinstance(condition, Comparison) and len(condition.operands) == 2:
                relations.setdefault(condition.operands, set()).update(condition.relations)
    return [
        compare(left, "=", right)
        for (left, right), signs in relations.items()
        if signs <= {"<", ">", "!="}
    ]


def _solved_on(solution: Solution, equality: Comparison) -> tuple[Fixed, Solution] | None:
    """The problem with one symbol replaced, if the equality is linear in one."""
    left, right = map(spelled_out, equality.operands)
    difference = solution._model.facts.resolved(left.value - right.value)
    for symbol in sorted(difference.free_symbols, key=str, reverse=True):
        slope = difference.diff(symbol)
        if slope.free_symbols or slope == 0:
            continue
        value, table = sp.expand(symbol - difference / slope), solution.problem.to_dict()
        if value.is_number and value != sp.Rational(float(value)):
            return None  # no float meets the equality
        try:
            text = f"({as_plain(read_expression(value))})"
            table |= {
                k: _replaced(table[k], symbol.name, text) for k in _FORMULA_KEYS if k in table
            }
            with warnings.catch_warnings(action="ignore", category=SymdecideWarning):
                return {symbol: value}, solve(Problem.from_dict(table | {"roc": False}))
        except SymdecideError:
            continue
    return None


def _replaced(entry: Any, name: str, text: str) -> Any:
    """In the problem's own plain text, a name before = or ( is a keyword or a function."""
    if isinstance(entry, list):
        return [_replaced(part, name, text) for part in entry]
    return re.sub(rf"\b{re.escape(name)}\b(?![=(])", lambda _: text, entry)
