"""A density of one's own, in one formula or piece by piece."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

import mpmath
import sympy as sp

from symdecide.errors import InputError, SymdecideError, UnsupportedError
from symdecide.families.base import Family, Requirement
from symdecide.families.integration import VARIABLE, integral_tails, typical_point
from symdecide.families.scalar import ScalarLaw
from symdecide.families.table import as_text, read_formulas
from symdecide.formula.branches import by_pieces
from symdecide.formula.conditions import compare
from symdecide.formula.intervals import Enclosure, Point, ends, numeric_sign, precise
from symdecide.formula.isolation import sign_changes
from symdecide.formula.limits import inside
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ONE, ZERO, Call, Formula, Symbol, X, total
from symdecide.notation import as_plain
from symdecide.reading import read_expression
from symdecide.reading.objects import from_object
from symdecide.reasoning.facts import Facts

MOST_PIECES = 16
HIGHEST_POWER = 60
Piece = tuple[Formula, Formula, Formula]  # a formula in x, and the ends of its interval


@dataclass(frozen=True)
class DensityLaw(ScalarLaw):
    edges: tuple[Formula, ...]
    heights: tuple[Formula, ...]  # in x, one for each piece
    uppers: tuple[Formula, ...]
    lowers: tuple[Formula, ...]
    title = "Density"

    @property
    def support(self) -> tuple[Formula, Formula]:
        return self.edges[0], self.edges[-1]

    @property
    def _finite_edges(self) -> list[Formula]:
        return [edge for edge in self.edges if not edge.value.is_infinite] or [ZERO]

    @property
    def location(self) -> Formula:
        return self._finite_edges[0]

    @property
    def scale(self) -> Formula:
        first, *others = self._finite_edges
        return tidy(others[-1] - first) if others else ONE

    def written(self) -> Formula:
        return Symbol(self.title)

    def _at(self, x: Formula, pieces: Sequence[Formula]) -> Formula:
        return by_pieces(x, self.edges[1:-1], [piece.substitute({X: x}) for piece in pieces])

    def height(self, x: Formula) -> Formula:
        return self._at(x, self.heights)

    def upper_tail(self, t: Formula) -> Formula:
        return self._at(t, self.uppers)

    def lower_tail(self, t: Formula) -> Formula:
        return self._at(t, self.lowers)


def law_of_pieces(pieces: Sequence[Piece], point: Point) -> tuple[DensityLaw, Formula]:
    """The law, and the whole integral, which its tails take to be 1."""
    uppers, lowers, areas = zip(*(integral_tails(*piece, point) for piece in pieces), strict=True)
    before = accumulate(areas, lambda a, b: a + b, initial=ZERO)
    after = list(accumulate(areas[:0:-1], lambda a, b: a + b, initial=ZERO))[::-1]
    law = DensityLaw(
        (pieces[0][1], *(high for _, _, high in pieces)),
        tuple(height for height, _, _ in pieces),
        tuple(tidy(tail + rest) for tail, rest in zip(uppers, after, strict=True)),
        tuple(tidy(rest + tail) for tail, rest in zip(lowers, before, strict=False)),
    )
    return law, tidy(total(areas))


def _choice(node: Formula) -> tuple[Formula, Formula, Formula] | None:
    """A margin in x, what the node is where that is negative, and what it is elsewhere."""
    match node:
        case Call("abs", (u,)):
            return u, -u, u
        case Call("min" | "max" as name, (a, b)):
            return (a - b, a, b) if name == "min" else (a - b, b, a)
        case Call("ifless", (a, b, then, otherwise)):
            return a - b, then, otherwise
    return None


def _smooth_pieces(height: Formula, low: Formula, high: Formula, point: Point) -> Iterator[Piece]:
    """Cut where an abs, min or max changes, innermost first."""
    choices = [(n, c) for n in height.walk() if (c := _choice(n)) and X in c[0].walk()]
    if not choices:
        yield tidy(height), low, high
        return
    node, (margin, negative, positive) = choices[-1]
    x = X.value
    if not margin.value.is_polynomial(x) or sp.degree(margin.value, x) > 2:
        raise UnsupportedError(
            f"cannot tell where {as_plain(node)} changes. Give the density piece by piece, as in "
            "Density([x, 2 - x], [0, 1, 2])."
        )
    roots = [root for root in sp.roots(margin.value, x) if not root.has(sp.I)]
    within = [
        root
        for root in roots
        if all(numeric_sign(gap, point, 256) == 1 for gap in (root - low.value, high.value - root))
    ]
    cuts = map(from_object, sorted(within, key=lambda root: precise(root, point=point)))
    for a, b in pairwise([low, *cuts, high]):
        sign = numeric_sign(margin.value.xreplace({x: inside(a.value, b.value)}), point, 256)
        chosen = height.substitute({node: negative if sign == -1 else positive})
        yield from _smooth_pieces(chosen, a, b, point)


def _decay(pieces: Sequence[Piece], point: Point) -> Iterator[Requirement]:
    """An exponential factor falls towards an infinite end."""
    for height, *edges in pieces:
        for grown in height.value.atoms(sp.exp) if any(e.value.is_infinite for e in edges) else ():
            if grown.has(X.value) and grown.args[0].is_polynomial(X.value):
                lead = sp.Poly(grown.args[0], X.value).LC()
                if lead.free_symbols:
                    size = from_object(lead * (numeric_sign(lead, point) or 1))
                    yield Requirement(compare(size, ">", ZERO), "a density has a finite integral")


def _at_edges(pieces: Sequence[Piece]) -> Iterator[Requirement]:
    """A polynomial with symbols is not negative at the ends of its interval."""
    for height, *edges in pieces:
        for edge in edges if height.value.is_polynomial(X.value) else ():
            value = tidy(height.substitute({X: edge}))
            if not edge.value.is_infinite and sp.expand(value.value).free_symbols:
                yield Requirement(compare(value, ">=", ZERO), "a density is not negative")


def _refuse_wild(height: Formula) -> None:
    for power in height.value.atoms(sp.Pow):
        is_high = power.exp.is_Number and abs(power.exp) > HIGHEST_POWER
        if power.base.has(X.value) and (is_high or power.exp.has(X.value)):
            raise UnsupportedError(
                f"in a density, a power of x may have an exponent up to {HIGHEST_POWER}, without "
                "x in it"
            )


class Density(Family):
    """Density(formula in x, low, high), or Density([formulas], [edges]) with one more edge.

    It is zero outside. The formula may hold abs, min and max, and the ends may be -inf and inf.
    """

    spellings = ("Density", "pdf")
    usage = "Density(formula in x, low, high) or Density([formulas], [edges])"

    def __init__(self, formula: Any = None, low: Any = None, high: Any = None) -> None:
        if isinstance(formula, list | tuple) and high is None:
            self._heights = read_formulas(formula, "the formulas")
            self._edges = read_formulas(low, "the edges")
        elif formula is None or low is None or high is None:
            raise InputError(f"write this distribution as {self.usage}")
        else:
            self._heights = (tidy(read_expression(_without_piecewise(formula))),)
            self._edges = tidy(read_expression(low)), tidy(read_expression(high))
        if len(self._edges) != len(self._heights) + 1 or len(self._heights) > MOST_PIECES:
            raise InputError(f"give up to {MOST_PIECES} formulas, and one more edge than formulas")
        if any(X in edge.walk() for edge in self._edges):
            raise InputError("the ends of a density's interval cannot hold x")
        for height in self._heights:
            _refuse_wild(height)
        point = typical_point(self._heights, self._edges)
        self._pieces = [
            piece
            for height, edges in zip(self._heights, pairwise(self._edges), strict=True)
            for piece in _smooth_pieces(height, *edges, point)
        ]
        self._law, self._integral = law_of_pieces(self._pieces, point)
        finite = [e for e in self._edges if not e.value.is_infinite]
        constants = [n for h in self._heights for n in h.walk() if isinstance(n, Symbol) and n != X]
        self._positional, self._keywords = (*finite, *dict.fromkeys(constants)), {}
        order = [
            Requirement(compare(a, "<", b), "an interval runs from low to high")
            for _, a, b in self._pieces
            if not (a.value.is_infinite or b.value.is_infinite)
        ]
        self._requirements = (*order, *_decay(self._pieces, point), *_at_edges(self._pieces))

    def __str__(self) -> str:
        if self._heights[1:]:
            return f"Density({as_text(self._heights)}, {as_text(self._edges)})"
        return f"Density({', '.join(map(as_plain, (*self._heights, *self._edges)))})"

    def _check(self, facts: Facts) -> None:
        symbols = [facts.resolved(parameter.value) for parameter in self._positional]
        for point in facts.points(*symbols) if any(s.free_symbols for s in symbols) else [{}]:
            numbers = {symbol: sp.Rational(value) for symbol, value in point.items()}
            where = ", ".join(
                f"{s} = {float(v):.3g}" for s, v in point.items() if any(p.has(s) for p in symbols)
            )
            hint = f" That is at {where}; if that cannot be, say so under `assume`."
            pieces = ([facts.resolved(f.value).xreplace(numbers) for f in p] for p in self._pieces)
            fault = next(filter(None, (_fault(*piece) for piece in pieces)), None)
            if fault or not _is_one(facts.resolved(self._integral.value).xreplace(numbers)):
                integral = f"its integral is {self._shown_integral(facts)}"
                cause = (
                    f"{fault}, and {integral}."
                    if fault
                    else f"{integral}, not 1. Divide the formula by that."
                )
                raise InputError(f"{self} is not a density: {cause}{hint * bool(where and fault)}")

    def _shown_integral(self, facts: Facts) -> str:
        value = facts.resolved(self._integral.value)
        if VARIABLE not in self._integral.walk():
            return as_plain(from_object(sp.expand(value)))
        return (
            "a function of its symbols"
            if value.free_symbols
            else "about " + mpmath.nstr(ends(Enclosure({}, 64)(value))[0], 10)
        )


def _is_one(integral: sp.Expr) -> bool:
    try:
        return all(abs(end - 1) < 1e-25 for end in ends(Enclosure({}, 128)(integral)))
    except SymdecideError:
        return False


def _fault(height: sp.Expr, low: sp.Expr, high: sp.Expr) -> str | None:
    """Why the formula cannot be a density on an interval, if it cannot."""
    x = X.value
    divisors = [p.base for p in height.atoms(sp.Pow) if p.exp.is_negative and p.base.has(x)]
    try:
        if any(sign_changes(divisor, x, low, high) for divisor in divisors):
            return "it is infinite within its interval (if that is meant, end a piece there)"
        changes = sign_changes(height, x, low, high) if height.has(x) else []
        places = [inside(low, high, Fraction(k, 8)) for k in (4, 1, 7)]
        places += [sp.Rational(end) for bracket in changes for end in bracket]
        negative = [p for p in places if numeric_sign(height.xreplace({x: p}), most_bits=512) == -1]
    except SymdecideError:
        return "it is not a real number all over its interval, or its sign cannot be told"
    return f"it is negative at x = {float(negative[0]):.4g}" if negative else None


def _without_piecewise(item: Any) -> Any:
    """A SymPy Piecewise as a formula."""
    if isinstance(item, sp.Piecewise):
        result: Formula = ZERO
        for piece, condition in reversed(item.args):
            result = _where(condition, read_expression(_without_piecewise(piece)), result)
        return result
    return item


def _where(condition: Any, then: Formula, otherwise: Formula) -> Formula:
    if condition is sp.true:
        return then
    if isinstance(condition, sp.And | sp.Or):
        first, rest = condition.args[0], condition.func(*condition.args[1:])
        inner = _where(rest, then, otherwise)
        return (
            _where(first, inner, otherwise)
            if isinstance(condition, sp.And)
            else _where(first, then, inner)
        )
    if not hasattr(condition, "lts"):
        raise InputError("the conditions of a Piecewise density must be inequalities")
    return Call("ifless", (from_object(condition.lts), from_object(condition.gts), then, otherwise))
