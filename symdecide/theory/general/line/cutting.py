"""Where a ratio exceeds a level, stretch by stretch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import sympy as sp

from symdecide.derivation.notes import Notes
from symdecide.formula.collecting import terms_of
from symdecide.formula.conditions import between, compare
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import (
    ONE,
    ZERO,
    Formula,
    Symbol,
    call,
    has_root,
    ln,
    spelled_out,
    total,
)
from symdecide.theory.general.comparing import each, neat, side, written
from symdecide.theory.general.line.parts import Part, joined
from symdecide.theory.general.line.solving import named, say_solved, solved
from symdecide.theory.general.line.stretches import Stretch
from symdecide.theory.outcome import Regions
from symdecide.theory.rules.region import solved_region


def cut(
    notes: Notes,
    stretches: Sequence[Stretch],
    level: Formula,
    ties: int,
    unit: Formula,
    tag: str = "",
) -> Iterator[Regions]:
    """The regions of the test ratio > level, once for each case. `tag` marks the names."""
    values = list({end.value: end for s in stretches for end in (s.start, s.end)}.values())
    for signs in each(values, lambda value: side(notes, value, level, 1 if ties else -1)):
        sign = {value.value: s for value, s in zip(values, signs, strict=True)}
        crossed = [s for s in stretches if sign[s.start.value] * sign[s.end.value] < 0]
        parts: list[Part] = []
        for s in stretches:
            if s in crossed:
                number = f"{crossed.index(s) + 1}" if crossed[1:] else ""
                t = crossing(notes, s, level, f"t{tag}{number}", unit, ties, len(stretches) > 1)
                parts += split(s, t)
                continue
            lead = sign[s.start.value] + sign[s.end.value]
            if not lead:
                where = between(s.low, s.cell.variable, s.high) or "every observation"
                notes.say("For {}, the ratio equals the level: an exact tie.", where)
            parts.append(Part(s.low, s.high, int(lead > 0) if lead else ties, s.claim))
        if not crossed:
            notes.say("The ratio does not cross the level {} within any stretch.", level)
        yield joined(parts, ties)


def cut_quadratics(
    notes: Notes, sides: tuple[Formula, Formula], x: Symbol, level: Formula, ties: int
) -> Iterator[Regions]:
    """The test ln(top / bottom) > level on the whole line, for two positive quadratics."""
    (top, bottom), relation = sides, ">" + "=" * ties
    odds = neat(call("exp", spelled_out(level)))
    notes.established(ln(odds), "=", level)
    notes.say("Both quadratics are positive, so the test is")
    margin = sp.Poly((top - odds * bottom).value, x.value)
    content, margin = (
        margin.primitive() if margin.domain.is_QQ or margin.domain.is_ZZ else (sp.S.One, margin)
    )
    terms = (written(sp.factor(c)) * x**power for (power,), c in margin.terms())
    test = compare(tidy(total(terms)), relation, ZERO)
    working = notes.chain(compare(top, relation, tidy(odds * bottom)))
    working.rearranges(test, written(1 / content), "collect the powers of {}", x)
    for regions in solved_region(notes, test, x):
        count = len(regions.thresholds)
        notes.say(
            ("The left side keeps its sign.", "It changes at", "It changes at the roots")[count]
        )
        names = [notes.symbol(f"t{i + 1}" if count > 1 else "t") for i in range(count)]
        cuts = (neat(written(sp.factor_terms(t.value))) for t in regions.thresholds)
        yield replace(regions, thresholds=tuple(map(partial(named, notes), names, cuts)))


def split(stretch: Stretch, t: Formula) -> list[Part]:
    rises = int(stretch.direction > 0)
    return [Part(stretch.low, t, 1 - rises, stretch.claim), Part(t, stretch.high, rises)]


def crossing(
    notes: Notes,
    s: Stretch,
    level: Formula,
    name: str,
    unit: Formula,
    ties: int = 0,
    is_one_of_many: bool = True,
) -> Formula:
    """The threshold on a stretch that is known to cross the level."""
    x = s.cell.variable
    place = solved(notes.facts, s.ratio, level, x, s.low, s.high)
    if is_one_of_many:
        notes.say("For {}:", between(s.low, x, s.high) or x)
    terms = terms_of(s.ratio, x)
    if set(terms) - {ONE} == {x} and not has_root(place, into_names=False):
        relation = (">" if s.direction > 0 else "<") + "=" * ties
        why = "the slope is " + (
            "positive" if s.direction > 0 else "negative, so the inequality turns"
        )
        notes.say("we solve the test for {}." if is_one_of_many else "We solve the test for {}:", x)
        working = notes.chain(compare(s.ratio, ">" + "=" * ties, level))
        working.rearranges(compare(x, relation, place), tidy(s.direction / terms[x]), why)
        notes.say("The threshold is")
    else:
        opening = "the" if is_one_of_many else "The"
        notes.say("{} threshold is where {}.", opening, compare(s.ratio, "=", level))
        say_solved(notes, x, place)
    t = named(notes, notes.symbol(name), place, unit)
    notes.established(s.ratio.substitute({x: t}), "=", level)
    return t
