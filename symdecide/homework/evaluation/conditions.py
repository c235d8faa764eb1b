"""A typed region, solved for the statistic at one point of the symbols."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

import mpmath
import sympy as sp

from symdecide.analysis.intervals import ImpreciseError, UndefinedError
from symdecide.formula.conditions import SIGNS, AllOf, Comparison
from symdecide.formula.tree import Formula
from symdecide.homework.evaluation.context import Setting
from symdecide.homework.evaluation.instance import Scene
from symdecide.homework.evaluation.partitions import Zone, quadratic_roots, scanned, zone_between
from symdecide.homework.evaluation.values import EXACTLY, FLOAT_ERRORS, Budget, compiled
from symdecide.reading.degrees import degree_bound

MOST_BARS = 3

Link = tuple[Formula, str, Formula]


def margins_of(formula: Formula, setting: Setting) -> dict[Link, sp.Expr]:
    """The left side less the right, for each comparison in a region."""
    return {
        link: setting.in_statistic(link[0].value - link[2].value)
        for node in formula.walk()
        if isinstance(node, Comparison)
        for link in node.links()
    }


def holds_at(formula: Formula, scene: Scene, data: Mapping[sp.Symbol, Any]) -> bool:
    if not isinstance(formula, Comparison):
        parts = (holds_at(part, scene, data) for part in formula.children())
        return all(parts) if isinstance(formula, AllOf) else any(parts)
    margins = margins_of(formula, scene.setting).items()
    return all(mpmath.sign(scene.exact(m, data)) in SIGNS[link[1]] for link, m in margins)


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
    ) -> Zone:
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

        def holds(node: Formula, place: Any) -> bool:
            if isinstance(node, Comparison):
                return all(sign(self.margins[k], place) in SIGNS[k[1]] for k in node.links())
            parts = (holds(part, place) for part in node.children())
            return all(parts) if isinstance(node, AllOf) else any(parts)

        cuts = [cut for margin in self.pieces for cut in candidates(margin)]
        return zone_between(scene, cuts, lambda place: int(holds(self.formula, place)))
