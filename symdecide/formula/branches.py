"""Formulas that are given piece by piece."""

from collections.abc import Callable, Sequence

from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ZERO, Call, Formula, call

Side = Callable[[Formula], int]  # the sign of the variable minus a break


def if_less(a: Formula, b: Formula, then: Formula, otherwise: Formula) -> Formula:
    if a == -INFINITY or b == INFINITY:
        return otherwise if a == b else then
    if a == INFINITY or b == -INFINITY or then == otherwise:
        return otherwise
    return call("ifless", a, b, then, otherwise)


def by_pieces(x: Formula, breaks: Sequence[Formula], pieces: Sequence[Formula]) -> Formula:
    """One more piece than there are breaks. A break belongs to the piece on its right."""
    if not breaks:
        return pieces[0]
    half = len(breaks) // 2
    before = by_pieces(x, breaks[:half], pieces[: half + 1])
    return if_less(x, breaks[half], before, by_pieces(x, breaks[half + 1 :], pieces[half + 1 :]))


def bounded(
    x: Formula, low: Formula, high: Formula, before: Formula, inside: Formula, after: Formula
) -> Formula:
    """`inside` from `low` to `high`, both included."""
    if x in (INFINITY, -INFINITY):
        return after if x == INFINITY else before
    return if_less(x, low, before, if_less(high, x, after, inside))


def has_pieces(formula: Formula) -> bool:
    return any(node.name == "ifless" for node in formula.find(Call))


def _break_of(node: Formula, x: Formula) -> Formula | None:
    match node:
        case Call("ifless", (a, b, _, _)) if x in (a, b):
            return b if a == x else a
        case Call("abs", (inner,)) if x in inner.walk() and x not in tidy(x - inner).walk():
            return tidy(x - inner)
    return None


def breaks_of(formula: Formula, x: Formula) -> list[Formula]:
    """The breakpoints of a piecewise formula, in no order. That of |x - m| is m."""
    found = (_break_of(node, x) for node in formula.walk())
    return list(dict.fromkeys(place for place in found if place is not None))


def on_side(formula: Formula, x: Formula, side: Side, keep_bars: bool = False) -> Formula:
    """The piece that holds where x lies as `side` says."""

    def chosen(node: Formula) -> Formula:
        place = _break_of(node, x)
        if place is None or not isinstance(node, Call) or (keep_bars and node.name == "abs"):
            return node.map(chosen)
        if node.name == "abs":
            return node.arguments[0] if side(place) > 0 else tidy(ZERO - node.arguments[0])
        a, _, then, otherwise = node.arguments
        return chosen(then if side(place) == (-1 if a == x else 1) else otherwise)

    return tidy(chosen(formula))


def settled(formula: Formula, sign: Callable[[Formula], int | None]) -> Formula:
    """The formula without the pieces that `sign` rules out."""

    def chosen(node: Formula) -> Formula:
        if isinstance(node, Call) and node.name == "ifless":
            a, b, then, otherwise = node.arguments
            if (known := sign(a - b)) is not None:
                return chosen(then if known < 0 else otherwise)
        return node.map(chosen)

    return tidy(chosen(formula))
