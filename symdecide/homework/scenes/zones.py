"""Regions as numbers: the places at which a decision changes, at one point of the symbols."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise, product
from typing import Any, NamedTuple

import mpmath
import sympy as sp

from symdecide.errors import SymdecideError
from symdecide.formula.conditions import SIGNS, AllOf, Comparison
from symdecide.formula.tree import Formula
from symdecide.homework.scenes.scene import Scene
from symdecide.homework.scenes.values import EXACTLY, FLOAT_ERRORS, Budget, compiled
from symdecide.reading.degrees import degree_bound

MOST_BARS = 3
FARTHEST = 1e12  # in scales: a root beyond this comes from a curvature that is only noise
_GRID = [math.sinh(step / 10) for step in range(-41, 42)]  # out to 30 scales


class Zone(NamedTuple):
    """Ascending cuts, and the decision on each interval between them."""

    cuts: tuple[Any, ...]
    decisions: tuple[int, ...]

    def decision(self, place: Any) -> int:
        return self.decisions[bisect_right(self.cuts, place)]

    def where(self, action: int) -> "Zone":
        """1 where the action is taken, and 0 elsewhere."""
        return merged(self.cuts, [int(decision == action) for decision in self.decisions])

    def moved(self, move: Callable[[Any], Any]) -> "Zone":
        return Zone(tuple(map(move, self.cuts)), self.decisions)


def merged(cuts: Sequence[Any], decisions: Sequence[int]) -> Zone:
    changes = [i for i in range(len(cuts)) if decisions[i] != decisions[i + 1]]
    return Zone(
        tuple(cuts[i] for i in changes), (decisions[0], *(decisions[i + 1] for i in changes))
    )


def zone_between(scene: Scene, candidates: Iterable[Any], decide: Callable[[Any], int]) -> Zone:
    """The zone on the statistic's support, given all the places at which it could change."""
    low, high = scene.support
    if scene.is_discrete:
        return _on_lattice(scene, candidates, decide)
    cuts: list[Any] = []
    for cut in sorted(c for c in candidates if low < c < high):
        if not cuts or cut - cuts[-1] > 1e-13 * max(scene.scale, abs(cut)):
            cuts.append(cut)
    ends = pairwise((low, *cuts, high))
    return merged(cuts, [decide(_inside(scene, a, b)) for a, b in ends])


def _inside(scene: Scene, low: Any, high: Any) -> mpmath.mpf:
    if mpmath.isinf(low) and mpmath.isinf(high):
        return mpmath.mpf(scene.measures[0][0] + 0.37 * scene.scale)
    if mpmath.isinf(low) or mpmath.isinf(high):
        end, side = (high, -1) if mpmath.isinf(low) else (low, 1)
        return mpmath.mpf(end) + side * max(0.37 * scene.scale, abs(end) * 1e-3)
    return mpmath.mpf(low) + (high - low) * 0.37


def _on_lattice(scene: Scene, candidates: Iterable[Any], decide: Callable[[Any], int]) -> Zone:
    """Each cut is the last value of the interval on its left."""
    low, high = scene.support
    places: list[Any] = list(scene.lattice)
    if not places:
        anchors = [c for c in (*candidates, low, high, scene.measures[0][0]) if mpmath.isfinite(c)]
        near = {int(mpmath.floor(c)) + step for c in anchors for step in (-1, 0, 1, 2)}
        places = [mpmath.mpf(value) for value in sorted(near) if low <= value <= high]
    return merged([mpmath.mpf(float(p)) for p in places[:-1]], [decide(p) for p in places])


def quadratic_roots(scene: Scene, function: Callable[[Any], Any]) -> list[Any]:
    """The real roots of a function that is a polynomial of degree two at most."""
    centre, step = scene.measures[0]
    with mpmath.workprec(128):
        left, c, right = (function(mpmath.mpf(centre) + k * mpmath.mpf(step)) for k in (-1, 0, 1))
        a, b = (left + right) / 2 - c, (right - left) / 2
        if not (mpmath.isfinite(c) and b * b >= 4 * a * c):
            return []
        q = -(b + (1 if b >= 0 else -1) * mpmath.sqrt(b * b - 4 * a * c)) / 2
        roots = [top / bottom for top, bottom in ((q, a), (c, q)) if bottom]
        return [centre + step * root for root in roots if abs(root) < FARTHEST]


def scanned(scene: Scene, decide: Callable[[float], int], near: Iterable[Any] = ()) -> list[float]:
    """Where a decision changes, from a grid around each law and around the places `near`."""
    grid = {centre + scale * u for centre, scale in scene.measures for u in _GRID}
    grid |= {float(cut) + scene.scale * u for cut in near for u in (-0.01, 0.01)}
    low, high = map(float, scene.support)
    grid |= {end + side * scene.scale * 1e-9 for end, side in ((low, 1), (high, -1))}
    places = sorted(place for place in grid if low < place < high)
    found = []
    for (a, first), (b, second) in pairwise((place, decide(place)) for place in places):
        if first != second:
            for _ in range(52):
                middle = (a + b) / 2
                a, b = (middle, b) if decide(middle) == first else (a, middle)
            found.append(b)
    return found


class Condition:
    """A typed region, ready to be solved at any point."""

    def __init__(self, formula: Formula, scene: Scene) -> None:
        self.formula, self.variable = formula, scene.setting.variable
        self.margins = {
            link: scene.setting.in_statistic(link[0].value - link[2].value)
            for node in formula.walk()
            if isinstance(node, Comparison)
            for link in node.links()
        }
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
            with suppress(SymdecideError):  # as for ln x where x is negative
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
                found = sign(margin, mpmath.mpf(place))
                return 2 if found is None else found or -1

            yield from scanned(scene, side, near)

        def holds(node: Formula, place: Any) -> bool:
            if isinstance(node, Comparison):
                return all(sign(self.margins[k], place) in SIGNS[k[1]] for k in node.links())
            parts = (holds(part, place) for part in node.children())
            return all(parts) if isinstance(node, AllOf) else any(parts)

        cuts = [cut for margin in self.pieces for cut in candidates(margin)]
        return zone_between(scene, cuts, lambda place: int(holds(self.formula, place)))
