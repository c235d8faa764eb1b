"""Rules that differ from the derived one, and are just as good."""

import math
from itertools import pairwise
from typing import Any

from symdecide.families.normal import Gaussian
from symdecide.homework.evaluation.instance import Scene
from symdecide.homework.key.questions import Question
from symdecide.homework.key.rounding import FLAT_SHARE
from symdecide.homework.mistakes.mistake import NO_SLIP, relative
from symdecide.homework.mistakes.solver import replay_of
from symdecide.theory.criteria.risk import RiskCriterion
from symdecide.theory.partition import RANDOM, NumericRule, merged


def has_equivalents(question: Question, scene: Scene) -> bool:
    """Gaussians have no gaps, and tie at single points only."""
    return question.is_cut and any(not isinstance(law, Gaussian) for law in scene.laws)


def settled(question: Question, scene: Scene, own: NumericRule) -> NumericRule:
    """A typed rule, changed into the derived one wherever that makes no difference.

    Where the derived rule tosses a coin, only the share that goes to H1 matters.
    """
    replay, right = replay_of(scene), question.zone(scene).map(float)
    exact = {float(cut): cut for cut in (*own.thresholds, *question.zone(scene).thresholds)}
    own = own.map(float)
    # In pieces so small that gains and losses cannot cancel.
    marks = [centre + scale * u / 3 for centre, scale in scene.measures for u in range(-9, 10)]
    marks = list(map(scene.last_value, marks)) if scene.is_discrete else marks
    edges = sorted({*exact, *map(float, scene.listed), *marks})
    decisions, spent = [], 0.0
    for low, high in pairwise((None, *edges, None)):
        given, wanted = (_decision_up_to(zone, high) for zone in (own, right))
        if wanted == RANDOM:
            spent += replay.mass(0, low, high) * float(
                own.randomisation if given == RANDOM else given
            )
        is_free = given == wanted or wanted == RANDOM or _is_free(question, scene, own, low, high)
        decisions.append(wanted if is_free else given)
    chance = spent / replay.null_mass(RANDOM) if RANDOM in right.decisions else own.randomisation
    return merged([exact.get(edge, edge) for edge in edges], decisions, chance)


def _decision_up_to(zone: NumericRule, high: float | None) -> int:
    return zone.decisions[-1] if high is None else zone.decision_at(high)


def _is_free(question: Question, scene: Scene, own: NumericRule, low: Any, high: Any) -> bool:
    """Whether x cannot fall here, or the typed decision ties with the best one."""
    replay, model = replay_of(scene), question.key.model
    places = _within(scene, low, high)
    logs = [[scene.log_density(law, place) for law in scene.laws] for place in places]
    logs = [each for each in logs if max(each) > -math.inf]
    if not logs:
        return all(replay.mass(truth, low, high) < 1e-12 for truth in range(len(scene.laws)))
    if model.alpha is not None and all(other == -math.inf for _, other in logs):
        # Where nothing is missed, the level may have room for more false alarms.
        level = scene.rough(model.alpha) * (1 + FLAT_SHARE)
        return replay.rate("p_md", replay.true_zone) < 1e-14 and replay.rate("p_fa", own) <= level
    if not isinstance(scene.setting.criterion, RiskCriterion):
        return False
    given, stakes = _decision_up_to(own, high), replay.stakes(NO_SLIP)
    bests = [stakes.best(relative(each)) for each in logs]
    if question.quantity == "threshold":
        return all(given in best for best in bests)
    marks = ({int(action == question.action) for action in best} for best in bests)
    return all(each == {0, 1} or given in each for each in marks)


def _within(scene: Scene, low: float | None, high: float | None) -> list[float]:
    """Places near both ends of a piece, and between them."""
    start = -math.inf if low is None else low
    end = math.inf if high is None else high
    if scene.is_discrete:
        return [v for v in map(float, scene.values_near((start, end))) if start < v <= end]
    if math.isinf(end - start):
        edge, side = (end, -1) if low is None else (start, 1)
        return [edge + side * scene.scale * u for u in (1e-6, 0.3, 3, 30)]
    return [start + (end - start) * u for u in (1e-6, 0.37, 1 - 1e-6)]
