"""Algebra that turns "agrees at every point tried" into "proved", where that is quick."""

from contextlib import suppress

import sympy as sp

from symdecide.errors import SymdecideError
from symdecide.formula.conditions import Comparison
from symdecide.homework.comparing import Attempt
from symdecide.homework.scenes.scene import Scene

MOST_NODES = 120
HIGHEST_POWER = 4
MOST_TERMS = 200


def is_proved(attempt: Attempt) -> bool:
    cases = {scene.setting: scene for scene in reversed(attempt.question.scenes)}
    with suppress(SymdecideError):
        return len(cases) <= 4 and all(_in_case(attempt, scene) for scene in cases.values())
    return False


def _in_case(attempt: Attempt, scene: Scene) -> bool:
    setting, question, given = scene.setting, attempt.question, attempt.step
    rights = setting.outcome.regions.thresholds if question.is_cut else (question.formula(scene),)
    if attempt.is_region:  # only x > t and t < x, whose direction the points have shown
        (region,) = given
        if not isinstance(region, Comparison) or setting.statistic.symbol not in region.operands:
            return False
        given = tuple(side for side in region.operands if side != setting.statistic.symbol)
    if len(given) != 1 or not rights or (attempt.is_region and len(rights) != 1):
        return False
    value = setting.in_statistic(given[0].value)
    if value.has(sp.Lambda) or not _is_small(value):
        return False
    right = (rights[1].value - rights[0].value) / 2 if len(rights) == 2 else rights[0].value
    difference = value.xreplace(setting.meanings) - right
    return difference == 0 or (_is_small(difference) and setting.outcome.facts.is_zero(difference))


def _is_small(expression: sp.Expr) -> bool:
    nodes = list(sp.preorder_traversal(expression))
    exponents = [node.exp for node in nodes if isinstance(node, sp.Pow | sp.exp)]
    return (
        len(nodes) <= MOST_NODES
        and all(abs(n.p) < 10**6 > n.q for n in expression.atoms(sp.Rational))
        and all(abs(n) <= HIGHEST_POWER for e in exponents for n in e.atoms(sp.Rational))
        and _terms(expression) <= MOST_TERMS
    )


def _terms(expression: sp.Expr) -> int:
    """At least the number of terms once all brackets are multiplied out."""
    counts = [_terms(part) for part in expression.args]
    if expression.is_Pow and expression.exp.is_Rational:
        return int(min(counts[0], MOST_TERMS + 1) ** max(1, int(abs(expression.exp))))
    return int(sp.prod(counts)) if expression.is_Mul else sum(counts) or 1
