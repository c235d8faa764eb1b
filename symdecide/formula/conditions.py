"""Formulas that are true or false."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import sympy as sp

from symdecide.formula.tree import INFINITY, Formula

MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "=": "=", "!=": "!="}
NEGATED = {"<": ">=", ">": "<=", "<=": ">", ">=": "<", "=": "!=", "!=": "="}
SIGNS = {"<": {-1}, ">": {1}, "<=": {-1, 0}, ">=": {0, 1}, "=": {0}, "!=": {-1, 1}}


@dataclass(frozen=True)
class Comparison(Formula):
    """A chain such as a < b <= c."""

    operands: tuple[Formula, ...]
    relations: tuple[str, ...]
    parts = ("operands",)

    def links(self) -> list[tuple[Formula, str, Formula]]:
        pairs = zip(pairwise(self.operands), self.relations, strict=True)
        return [(left, relation, right) for (left, right), relation in pairs]

    def _evaluate(self) -> Any:
        links = [(a.value, b.value, "==" if r == "=" else r) for a, r, b in self.links()]
        return sp.And(*(sp.Rel(*link) for link in links))


@dataclass(frozen=True)
class AllOf(Formula):
    conditions: tuple[Formula, ...]
    parts = ("conditions",)

    def _evaluate(self) -> Any:
        return sp.And(*(condition.value for condition in self.conditions))


@dataclass(frozen=True)
class AnyOf(Formula):
    conditions: tuple[Formula, ...]
    parts = ("conditions",)

    def _evaluate(self) -> Any:
        return sp.Or(*(condition.value for condition in self.conditions))


def compare(*chain: Formula | str) -> Comparison:
    """compare(a, "<", b, "<", c)"""
    operands = tuple(item for item in chain if isinstance(item, Formula))
    return Comparison(operands, tuple(item for item in chain if isinstance(item, str)))


def turned(relation: str, direction: int) -> str:
    """The relation after both sides are multiplied by a number of this sign."""
    return relation if direction > 0 else MIRRORED[relation]


def is_condition(formula: Formula) -> bool:
    return isinstance(formula, Comparison | AllOf | AnyOf)


def between(low: Formula, x: Formula, high: Formula, relation: str = "<") -> Formula | None:
    """low < x < high without its infinite ends, or None for the whole line."""
    if low == -INFINITY:
        return None if high == INFINITY else compare(x, relation, high)
    if high == INFINITY:
        return compare(x, relation.replace("<", ">"), low)
    return compare(low, relation, x, relation, high)
