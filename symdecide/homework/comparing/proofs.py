"""Algebra that turns "agrees at every point tried" into "proved", where that is quick."""

from contextlib import suppress

from symdecide.errors import SymdecideError
from symdecide.formula.conditions import Comparison
from symdecide.homework.comparing.attempts import Attempt
from symdecide.homework.evaluation.instance import Scene
from symdecide.homework.evaluation.values import is_small


def is_proved(attempt: Attempt) -> bool:
    cases = {scene.setting: scene for scene in reversed(attempt.question.scenes)}
    with suppress(SymdecideError):
        return len(cases) <= 4 and all(_in_case(attempt, scene) for scene in cases.values())
    return False


def _in_case(attempt: Attempt, scene: Scene) -> bool:
    setting, question, given = scene.setting, attempt.question, attempt.step
    if setting.regions.randomised and question.is_cut:
        return False
    rights = setting.regions.thresholds if question.is_cut else (question.formula(scene),)
    if attempt.is_region:  # only x > t and t < x, whose direction the points have shown
        region = given[0]
        if not isinstance(region, Comparison) or setting.symbol not in region.operands:
            return False
        given = tuple(side for side in region.operands if side != setting.symbol)
    if len(given) != 1 or not rights or (attempt.is_region and len(rights) != 1):
        return False
    value = setting.in_statistic(given[0].value)
    if not is_small(value):
        return False
    right = (rights[1].value - rights[0].value) / 2 if len(rights) == 2 else rights[0].value
    difference = value.xreplace(setting.meanings) - right
    return difference == 0 or (is_small(difference) and setting.outcome.facts.is_zero(difference))
