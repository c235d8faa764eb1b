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
from symdecide.homework.evaluation.context import Setting
from symdecide.homework.evaluation.instance import Scene
from symdecide.homework.evaluation.partitions import quadratic_roots, scanned, zone_between
from symdecide.homework.evaluation.values import EXACTLY, FLOAT_ERRORS, Budget, compiled
from symdecide.theory.partition import NumericRule

MOST_BARS = 3


def margins_of(formula: Formula, setting: Setting) -> dict[Link, sp.Expr]:
    """The left side less the right, for each comparison in a region."""
    return {link: setting.in_statistic(link[0].value - link[2].value) for link in links_of(formula)}


def holds_at(formula: Formula, scene: Scene, data: Mapping[sp.Symbol, Any]) -> bool:
    def link(left: Formula, relation: str, right: Formula) -> bool:
        margin = scene.setting.in_statistic(left.value - right.value)
        return mpmath.sign(scene.exact(margin, data)) in SIGNS[relation]

    return fold(formula, link, all, any)


class Condition:
    def __init__(self, formula: Formula, setting: Setting) -> None:
        self.formula, self.variable = formula, setting.variable
        self.margins = margins_of(formula, setting)
        self.pieces = {margin: self._pieces(margin) for margin in self.margins.values()}

    def _pieces(self, margin: sp.Expr) -> list[sp.Expr] | None:
        """Quadratics whose roots include all of the margin's, if there are such."""
        bars = [bar for bar in margin.atoms(sp.Abs) if bar.has(self.variable)]
        if len(bars) > MOST_BARS:
            return None
        pieces = [
            margin.xreplace(
                {bar: sign * bar.args[0] for bar, sign in zip(bars, signs, strict=True)}
            )
            for signs in product((1, -1), repeat=len(bars))
        ]
        return pieces if all(degree_bound(p, self.variable) <= 2 for p in pieces) else None

    def zone(
        self, scene: Scene, also: Mapping[sp.Symbol, Any], near: Sequence[Any], budget: Budget
    ) -> NumericRule:
        def value(expression: sp.Expr, place: Any) -> mpmath.mpf:
            return scene.exact(expression, {**also, self.variable: place}, budget)

        def sign(margin: sp.Expr, place: Any) -> int | None:
            if self.pieces[margin] is not None:
                return int(mpmath.sign(value(margin, place)))
            with suppress(UndefinedError):  # as for ln x where x is negative
                return int(mpmath.sign(value(margin, place)))
            return None

        def candidates(margin: sp.Expr) -> Iterator[Any]:
            if (pieces := self.pieces[margin]) is not None:
                for piece in pieces:
                    yield from quadratic_roots(scene, partial(value, piece))
                return
            at = scene.floats(margin) | {symbol: float(v) for symbol, v in also.items()}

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

            yield from scanned(scene, side, near)

        def decide(place: Any) -> int:
            return int(
                fold(self.formula, lambda *k: sign(self.margins[k], place) in SIGNS[k[1]], all, any)
            )

        cuts = [cut for margin in self.pieces for cut in candidates(margin)]
        return zone_between(scene, cuts, decide)
