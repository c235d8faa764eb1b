"""The words of a verdict."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import mpmath

from symdecide.errors import SymdecideError
from symdecide.formula.conditions import AllOf, AnyOf, is_condition
from symdecide.formula.tidy import number
from symdecide.formula.tree import Formula, Named, Number, Symbol, has_root, spelled_out
from symdecide.homework.comparing import Attempt
from symdecide.homework.key.questions import Question, Unwritten
from symdecide.homework.scenes.scene import Scene
from symdecide.homework.scenes.zones import Zone
from symdecide.homework.slips.lessons import MISTAKES
from symdecide.notation import as_plain
from symdecide.reading.answers.reader import Answer, Step


def written(step: Step) -> str:
    return ", ".join(map(_plain, step))


def _plain(formula: Formula) -> str:
    if isinstance(formula, AllOf | AnyOf) and not formula.conditions:
        return "everywhere" if isinstance(formula, AllOf) else "nowhere"
    return as_plain(formula)


def reading_of(answer: Answer) -> str:
    """The answer as it was understood, in plain text."""
    joint = "; " if is_condition(answer.steps[0][0]) or answer.steps[0][1:] else " = "
    nodes = (node for step in answer.steps for formula in step for node in formula.walk())
    own = dict.fromkeys(n for n in nodes if isinstance(n, Named) and isinstance(n.label, Symbol))
    definitions = ", ".join(f"{as_plain(n.label)} = {as_plain(n.definition)}" for n in own)
    return joint.join(map(written, answer.steps)) + (f" where {definitions}" if own else "")


def number_text(value: Any) -> str:
    return str(mpmath.nstr(mpmath.mpf(value), 4, min_fixed=-5, max_fixed=7)).removesuffix(".0")


def lesson(mistakes: tuple[str, ...]) -> str:
    """The sentence of each mistake that fits."""
    first, *others = (MISTAKES[name] for name in mistakes)
    return " ".join([first, *(f"Or: {sentence}" for sentence in others)])


def counterexample(attempt: Attempt, scene: Scene) -> str:
    """Values at which the answer fails, without the right value there."""
    question = attempt.question
    where = scene.described()
    try:
        given = attempt.given(scene)
    except SymdecideError as error:
        return f"{'At ' + where + ' it' if where else 'It'} has no value: {error}."
    if question.quantity == "llr":
        pairs = zip(given.numbers, question.target(scene).numbers, strict=True)
        errors = [abs(value - expected.value) for value, expected in pairs]
        place = errors.index(max(errors))
        where = scene.described(scene.observations[place])
        return f"At {where} it gives {number_text(given.numbers[place])}, which is not right."
    lead = f"At {where} it" if where else "It"
    if question.quantity == "region":
        return f"{lead} {_misplaced(attempt, scene)}."
    count = len(question.target(scene).numbers)
    if question.is_cut and len(given.numbers) != count and len(given.numbers) != 1:
        return f"{lead} has the wrong number of thresholds."
    if attempt.alone and not where:
        return "It is not the right value, and none of the usual slips gives it."
    return f"{lead} gives {', '.join(map(number_text, given.numbers))}, which is not right."


def _misplaced(attempt: Attempt, scene: Scene) -> str:
    own, right = attempt.zone(scene), attempt.question.zone(scene).where(1)
    if attempt.is_equation:
        return "is not the boundary"
    if not own.cuts and scene.setting.is_scalar:
        return "holds " + ("for every observation" if own.decisions[0] else "for no observation")
    for place, decision in (_at_values if scene.is_discrete else _at_places)(scene, own, right):
        verb = "decides" if decision else "does not decide"
        return f"{verb} H1 at {scene.place_text(place)}, which is wrong"
    return "has a boundary in the wrong place"


def _at_values(scene: Scene, own: Zone, right: Zone) -> Iterator[tuple[Any, int]]:
    """Values of a discrete statistic that are wrongly decided. A cut belongs to its left."""
    low, high = scene.support
    near = [int(cut) + step for cut in (*own.cuts, *right.cuts) for step in (0, 1)]
    for value in map(float, scene.lattice or near):
        given, wanted = (zone.decisions[bisect_left(zone.cuts, value)] for zone in (own, right))
        if given != wanted and (scene.lattice or low <= value <= high):
            yield value, given


def _at_places(scene: Scene, own: Zone, right: Zone) -> Iterator[tuple[Any, int]]:
    """Short decimals that are wrongly decided."""
    places = [
        cut + side * scene.scale * u
        for u in (0.5, 0.1, 1e-2)
        for cut in own.cuts
        for side in (-1, 1)
    ]
    places += [centre + scale * u for centre, scale in scene.measures for u in range(-8, 9)]
    low, high = scene.support
    for place in places:
        shown = mpmath.mpf(number_text(place))
        if low < shown < high and own.decision(shown) != right.decision(shown):
            yield shown, own.decision(shown)


def revealed(question: Question) -> str:
    """The right answer, in each case."""
    cases = {scene.setting: scene for scene in question.scenes}
    answers: dict[str, str] = {}
    for setting, scene in cases.items():
        conditions = map(spelled_out, setting.outcome.conditions)
        answers.setdefault(_right(question, scene), " and ".join(map(_plain, conditions)))
    if len(answers) == 1:
        return f"The answer is {next(iter(answers))}."
    return " ".join(f"If {when}, the answer is {answer}." for answer, when in answers.items())


def _right(question: Question, scene: Scene) -> str:
    regions, variable = scene.setting.outcome.regions, scene.setting.statistic.symbol
    if question.quantity == "region" and scene.setting.model.is_vector:
        ratio, level = (spelled_out(scene.setting.outcome.results[k]) for k in ("llr", "gamma"))
        return f"{as_plain(ratio)} > {as_plain(level)}"
    if question.quantity == "region":
        if not regions.spans(1) or not regions.thresholds:
            return "everywhere" if regions.spans(1) else "nowhere"
        region = regions.condition(1, variable)
        if not scene.point:
            region = region.substitute({t: _decimal(t, scene) for t in regions.thresholds})
        return as_plain(spelled_out(region))
    formulas = regions.thresholds if question.is_cut else (question.formula(scene),)
    return ", ".join(_with_value(spelled_out(formula), scene) for formula in formulas)


def _decimal(formula: Formula, scene: Scene) -> Formula:
    return number(Fraction(mpmath.nstr(scene.exact(formula.value), 6)), decimal=True)


def _with_value(formula: Formula, scene: Scene) -> str:
    if isinstance(formula, Unwritten):
        return "the root of an equation" if scene.point else number_text(scene.exact(formula.value))
    text = as_plain(formula)
    if not formula.value.free_symbols and not isinstance(formula, Number):
        with suppress(SymdecideError):
            value = number_text(scene.exact(formula.value))
            is_long = has_root(formula) or len(text) > 80
            return value if is_long or value == text else f"{text} ≈ {value}"
    return text
