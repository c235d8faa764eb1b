"""Where an attempt fails, and which mistakes would explain that."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symdecide.analysis.intervals import UndefinedError
from symdecide.errors import SymdecideError
from symdecide.homework.comparing.attempts import Attempt
from symdecide.homework.comparing.equivalence import has_equivalents
from symdecide.homework.evaluation.instance import Scene
from symdecide.homework.evaluation.values import FLOAT_ERRORS, OutOfTimeError
from symdecide.homework.key.mistaken import slipped
from symdecide.homework.key.questions import Target
from symdecide.homework.key.rounding import Closeness, literal
from symdecide.homework.mistakes.mistake import Slip
from symdecide.homework.typos import mended
from symdecide.homework.verdict import PROBABILITIES

MOST_MISTAKES = 4
SCENES_FOR_SLIPS = 3


class Finding(NamedTuple):
    closeness: Closeness
    failure: Scene | None = None
    is_partial: bool = False  # it has no value in a case where one hypothesis always wins
    is_other: bool = False  # it is not the derived rule, but one that is as good


def closeness_at(attempt: Attempt, scene: Scene, target: Target) -> Closeness:
    try:
        return attempt.closeness(scene, target)
    except UndefinedError:
        return Closeness.FAR


def examine(attempt: Attempt) -> Finding:
    """Compare at every point, up to the first at which the attempt fails."""
    question, least, is_partial, is_other = attempt.question, Closeness.EQUAL, False, False
    has_cuts = any(scene.setting.regions.thresholds for scene in question.scenes)
    for scene in question.scenes:
        with attempt.budget.paused():
            target = question.target(scene)
        try:
            found = attempt.closeness(scene, target)
        except UndefinedError:
            if has_cuts and not scene.setting.regions.thresholds:
                is_partial = True
                continue
            return Finding(Closeness.FAR, scene)
        if not found and has_equivalents(question, scene):
            with suppress(*FLOAT_ERRORS):
                found = attempt.lenient.closeness(scene, target)
                is_other = True
        if not found:
            return Finding(Closeness.FAR, scene)
        least = min(least, found)
    if least == Closeness.NEAR and fitting_slips(attempt, Closeness.ROUNDED):
        return Finding(Closeness.FAR, question.scenes[0])
    return Finding(least, None, is_partial, is_other)


def fitting_slips(attempt: Attempt, least: Closeness = Closeness.NEAR) -> list[str]:
    """The slips that give the attempt, or those that give it best."""
    question = attempt.question
    usual = [s for s in question.scenes if s.setting.regions.thresholds] or question.scenes
    fits: dict[Slip, Closeness] | None = None
    tried = 0
    for scene in usual:
        if tried == SCENES_FOR_SLIPS or fits == {}:
            break
        try:
            attempt.given(scene)
        except UndefinedError:
            continue
        if attempt.closeness(scene, question.target(scene)) == Closeness.EQUAL:
            continue
        with attempt.budget.paused():
            tried, targets = tried + 1, slipped(question, scene)
        before = dict.fromkeys(targets, Closeness.EQUAL) if fits is None else fits
        found = {
            slip: min(closeness, closeness_at(attempt, scene, targets[slip]))
            for slip, closeness in before.items()
            if slip in targets
        }
        fits = {slip: closeness for slip, closeness in found.items() if closeness >= least}
    best = min(max((fits or {}).values(), default=least), Closeness.ROUNDED)
    return list(dict.fromkeys(slip.name for slip, c in (fits or {}).items() if c >= best))


def diagnose(attempt: Attempt, failure: Scene) -> tuple[str, ...]:
    """The names of the mistakes that fit a wrong attempt."""
    names: list[str] = []
    with suppress(OutOfTimeError, SymdecideError):
        if _holds_in_some_case(attempt):
            return ("case-missed",)
        if is_too_coarse(attempt, failure):
            names.append("rounded-too-far")
        names += fitting_slips(attempt) or dict.fromkeys(_slips_of_the_pen(attempt))
        if _is_impossible(attempt, failure):
            names = [*names[: MOST_MISTAKES - 1], "impossible-probability"]
    return tuple(names[:MOST_MISTAKES])


def _is_impossible(attempt: Attempt, scene: Scene) -> bool:
    is_probability = attempt.question.quantity in PROBABILITIES
    return is_probability and not 0 <= attempt.given(scene).numbers[0] <= 1


def is_too_coarse(attempt: Attempt, scene: Scene) -> bool:
    """Whether a number alone is the truth, rounded to too few digits."""
    question, typed = attempt.question, literal(attempt.step[0])
    if typed is None or scene.point or attempt.step[1:] or question.has_data:
        return False
    target = question.target(scene)
    if question.is_cut and (scene.is_discrete or not target.numbers):
        return False
    (given,), right = attempt.given(scene, target.flipped).numbers, target.numbers[-1].value
    if given == 0:
        return question.quantity in PROBABILITIES and abs(right) < min(0.01, typed.half_unit)
    return bool(abs(given - right) <= min(typed.half_unit, abs(right) / 2))


def _slips_of_the_pen(attempt: Attempt) -> Iterator[str]:
    if attempt.alone or attempt.step[1:]:
        return
    for name, formula in mended(attempt.step[0], attempt.question.key.model):
        if formula != attempt.step[0]:
            with suppress(SymdecideError):
                finding = examine(Attempt(attempt.question, (formula,), attempt.budget))
                yield from [name] * (finding.failure is None)


def _holds_in_some_case(attempt: Attempt) -> bool:
    question = attempt.question
    cases = [s for s in question.key.settings if s.regions.thresholds]
    return len(question.key.settings) > 1 and any(
        scenes and all(closeness_at(attempt, scene, question.target(scene)) for scene in scenes)
        for scenes in ([s for s in question.scenes if s.setting is case] for case in cases)
    )
