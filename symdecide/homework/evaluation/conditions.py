"""A typed region, solved for the statistic at one point of the symbols."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

import mpmath
import sympy as sp

from symdecide.analysis.intervals import ImpreciseError, UndefinedError
from symdecide.analysis.roots import degree_bound
from symdecide.formula.conditions import SIGNS, Link, fold, links_of
from symdecide.formula.tree import Formula
from symdecide.homework.evaluation.context import CaseContext
from symdecide.homework.evaluation.instance import Instance
from symdecide.homework.evaluation.partitions import quadratic_roots, rule_between, scanned
from symdecide.homework.evaluation.values import EXACTLY, FLOAT_ERRORS, Budget, compiled
from symdecide.theory.partition import NumericRule

MOST_BARS = 3


def margins_of(formula: Formula, context: CaseContext) -> dict[Link, sp.Expr]:
    """The left side less the right, for each comparison in a region."""
    return {link: context.in_statistic(link[0].value - link[2].value) for link in links_of(formula)}


def holds_at(formula: Formula, instance: Instance, data: Mapping[sp.Symbol, Any]) -> bool:
    def link(left: Formula, relation: str, right: Formula) -> bool:
        margin = instance.context.in_statistic(left.value - right.value)
        return mpmath.sign(instance.exact(margin, data)) in SIGNS[relation]

    return fold(formula, link, all, any)


class Condition:
    def __init__(self, formula: Formula, context: CaseContext) -> None:
        self.formula, self.variable = formula, context.variable
        self.margins = margins_of(formula, context)
        self.pieces = {margin: self._pieces(margin) for margin in self.margins.values()}

    def _pieces(self, margin: sp.Expr) -> list[sp.Expr] | None:
        """Quadratics whose roots include all of the margin's, if there are such."""
        bars = [bar for bar in margin.atoms(sp.Abs) if bar.has(self.variable)]
        if len(bars) > MOST_BARS:
            return None
        choices = product(*([(bar, bar.args[0]), (bar, -bar.args[0])] for bar in bars))
        pieces = [margin.xreplace(dict(choice)) for choice in choices]
        return pieces if all(degree_bound(p, self.variable) <= 2 for p in pieces) else None

    def rule(
        self, instance: Instance, also: Mapping[sp.Symbol, Any], near: Sequence[Any], budget: Budget
    ) -> NumericRule:
        def value(expression: sp.Expr, place: Any) -> mpmath.mpf:
            return instance.exact(expression, {**also, self.variable: place}, budget)

        def sign(margin: sp.Expr, place: Any) -> int | None:
            if self.pieces[margin] is not None:
                return int(mpmath.sign(value(margin, place)))
            with suppress(UndefinedError):  # as for ln x where x is negative
                return int(mpmath.sign(value(margin, place)))
            return None

        def candidates(margin: sp.Expr) -> Iterator[Any]:
            if (pieces := self.pieces[margin]) is not None:
                for piece in pieces:
                    yield from quadratic_roots(instance, partial(value, piece))
                return
            at = instance.floats(margin) | {symbol: float(v) for symbol, v in also.items()}

            def side(place: float) -> int:
                budget.spend()
                with suppress(*FLOAT_ERRORS):
                    rough = compiled(margin)(at | {self.variable: place}, EXACTLY)
                    if abs(rough) > 1e-290:
                        return 1 if rough > 0 else -1
                with suppress(ImpreciseError):
                    found = sign(margin, mpmath.mpf(place))
                    return 2 if found is None else found or -1
                return 2

            yield from scanned(instance, side, near)

        def decide(place: Any) -> int:
            def holds(*link: Any) -> bool:
                return sign(self.margins[link], place) in SIGNS[link[1]]

            return int(fold(self.formula, holds, all, any))

        thresholds = [t for margin in self.pieces for t in candidates(margin)]
        return rule_between(instance, thresholds, decide)
