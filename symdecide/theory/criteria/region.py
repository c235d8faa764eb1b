"""A rule of one's own: the region as typed, solved into intervals of its statistic."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import sympy as sp

from symdecide.derivation.claims import SameDecision
from symdecide.derivation.notes import Notes
from symdecide.errors import InputError, UnsupportedError
from symdecide.formula.conditions import MIRRORED, SIGNS, AllOf, AnyOf, Comparison, compare
from symdecide.formula.displays import MEAN, SampleSum
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ONE, ZERO, Call, Formula, Symbol, X, sqrt
from symdecide.problems.model import Model
from symdecide.reading.objects import from_object
from symdecide.theory.detector import Regions
from symdecide.theory.ordering import ordered

MOST_COMPARISONS = 12
NEVER, ALWAYS = AnyOf(()), AllOf(())


def measure_of(model: Model, region: Formula) -> Formula:
    """What the region is about: x, the mean, or a sum over the samples."""
    measures = {n for n in region.walk() if n in (X, MEAN) or isinstance(n, SampleSum)}
    if len(measures) != 1 or (measures == {X} and model.samples != ONE):
        raise InputError(
            "region: it must be a condition on x, such as 'x > 1'"
            if model.samples == ONE
            else "region: with several samples it must be about one of xbar, sum(x) and sum(x^2)"
        )
    return measures.pop()


def solved_region(
    notes: Notes, condition: Formula, variable: Symbol, low: Formula = -INFINITY
) -> Iterator[Regions]:
    """The intervals on which a condition holds (decision 1) or fails, once for each case."""
    size = sum(
        1 + 2 * isinstance(n, Call)
        for n in condition.walk()
        if isinstance(n, Comparison) or is_bars(n, variable)
    )
    if size > MOST_COMPARISONS:
        raise UnsupportedError("region: it has too many parts. Write it as a few intervals.")
    for solved in _solved(notes, condition, variable):
        cuts = [node.operands[1] for node in _half_lines(solved)] + [low] * (low != -INFINITY)
        for groups in ordered(notes, list(dict.fromkeys(cuts)), lambda cut: cut):
            places = {cut: 2 * i + 1 for i, group in enumerate(groups) for cut in group}
            start = places.get(low, -1) + 1
            truth = [int(_holds(solved, places, at)) for at in range(start, 2 * len(groups) + 1)]
            changes = [i for i, (a, b) in enumerate(pairwise(truth[::2])) if a != b]
            yield Regions(
                tuple(groups[start // 2 + i][0] for i in changes),
                (truth[0], *(truth[2 * i + 2] for i in changes)),
                tuple(truth[2 * i + 1] for i in changes),
            )


def _half_lines(solved: Formula) -> Iterator[Comparison]:
    if isinstance(solved, Comparison):
        yield solved
    else:
        yield from (half for part in solved.children() for half in _half_lines(part))


def _holds(solved: Formula, places: dict[Formula, int], at: int) -> bool:
    """Odd places are the cuts in order, and even ones the intervals between them."""
    if isinstance(solved, Comparison):
        cut = places[solved.operands[1]]
        return (at > cut) - (at < cut) in SIGNS[solved.relations[0]]
    parts = (_holds(part, places, at) for part in solved.children())
    return all(parts) if isinstance(solved, AllOf) else any(parts)


def is_bars(node: Formula, variable: Symbol) -> bool:
    return isinstance(node, Call) and node.name == "abs" and variable in node.walk()


def without_bars(condition: Formula, bars: Formula) -> Formula:
    """The same condition, with one absolute value taken apart."""
    inner = next(bars.children())
    halves = (
        AllOf((compare(inner, relation, ZERO), condition.substitute({bars: signed})))
        for relation, signed in ((">=", inner), ("<", -inner))
    )
    return AnyOf(tuple(halves))


def _solved(notes: Notes, condition: Formula, variable: Symbol) -> Iterator[Formula]:
    """The condition in `and`, `or` and comparisons of the variable itself with a bound."""
    if isinstance(condition, AllOf | AnyOf):
        if not condition.conditions:
            yield condition
            return
        for first in _solved(notes, condition.conditions[0], variable):
            for rest in _solved(
                notes, replace(condition, conditions=condition.conditions[1:]), variable
            ):
                yield replace(condition, conditions=(first, rest))
        return
    assert isinstance(condition, Comparison)
    links = condition.links()
    if len(links) > 1:
        yield from _solved(notes, AllOf(tuple(compare(*link) for link in links)), variable)
    elif bars := next((node for node in condition.walk() if is_bars(node, variable)), None):
        yield from _solved(notes, without_bars(condition, bars), variable)
    else:
        yield from _solved_link(notes, *links[0], variable)


def _solved_link(
    notes: Notes, left: Formula, relation: str, right: Formula, variable: Symbol
) -> Iterator[Formula]:
    if relation in ("=", "!="):
        raise InputError("region: a single point has probability 0; use < or > in place of =")
    if "<" in relation:
        left, relation, right = right, MIRRORED[relation], left
    margin, x = (left - right).value, variable.value
    if margin.has(sp.oo, -sp.oo):
        yield ALWAYS if margin.xreplace({x: sp.S.One}) == sp.oo else NEVER
        return
    for side, bound, turned in ((left, right, relation), (right, left, MIRRORED[relation])):
        if side == variable and variable not in bound.walk():
            yield compare(variable, turned, tidy(bound))
            return
    if not margin.is_polynomial(x) or not notes.facts.is_zero(margin.diff(x, 3)):
        raise UnsupportedError(
            f"region: it may be linear or quadratic in {variable.name}, with absolute values. "
            "Solve anything else for it first."
        )
    c, b, a = (from_object(margin.diff(x, n).subs(x, 0) / (1 + n // 2)) for n in range(3))
    for solved, factor in _polynomial(notes, a, b, c, relation, variable):
        if factor is not None:
            notes.check(SameDecision(compare(left, relation, right), solved, factor))
        if isinstance(solved, Comparison) and len(solved.operands) == 3:
            low, _, high = solved.operands
            solved = AllOf(
                (compare(variable, relation, low), compare(variable, MIRRORED[relation], high))
            )
        yield solved


def _polynomial(
    notes: Notes, a: Formula, b: Formula, c: Formula, relation: str, x: Symbol
) -> Iterator[tuple[Formula, Formula | None]]:
    """Where a x² + b x + c > 0, each time with the factor that certifies it."""
    below = MIRRORED[relation]
    for opening in notes.cases(a, ZERO):
        if opening:
            discriminant = from_object((b**2 - 4 * a * c).value.expand())
            for sign in notes.cases(discriminant, ZERO, equal=-1):
                if sign < 0:
                    yield ALWAYS if opening > 0 else NEVER, None
                    continue
                low, high = (
                    tidy(-b / (2 * a) + side * opening * sqrt(discriminant) / (2 * a))
                    for side in (-1, 1)
                )
                outside = AnyOf((compare(x, below, low), compare(x, relation, high)))
                yield outside if opening > 0 else compare(low, below, x, below, high), opening / a
            continue
        for slope in notes.cases(b, ZERO):
            if slope:
                yield compare(x, relation if slope > 0 else below, tidy(-c / b)), slope / b
            else:
                signs = notes.cases(c, ZERO, equal=1 if "=" in relation else -1)
                yield from ((ALWAYS if sign > 0 else NEVER, None) for sign in signs)
