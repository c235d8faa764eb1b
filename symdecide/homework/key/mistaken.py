"""What each slip would give as the answer to a question."""

from contextlib import suppress
from typing import Any

from symdecide.homework.evaluation.instance import Scene
from symdecide.homework.evaluation.values import EXACTLY, FLOAT_ERRORS, TABLE, Habit
from symdecide.homework.key.questions import Question, Target, kept
from symdecide.homework.key.results import CURVES
from symdecide.homework.mistakes.catalogue import SLIPS
from symdecide.homework.mistakes.mistake import Slip, require
from symdecide.homework.mistakes.solver import replay_of
from symdecide.homework.verdict import QUANTITIES
from symdecide.theory.partition import RANDOM


def slips_for(question: Question, scene: Scene) -> list[Slip]:
    """Those that can be made in this question. A table of losses has none."""
    if not question.key.model.laws or not question.has_slips:
        return []
    kind = replay_of(scene).kind
    return [
        slip
        for slip in SLIPS
        if question.quantity in (slip.only or QUANTITIES) and kind in (slip.kinds or [kind])
    ]


@kept
def slipped(question: Question, scene: Scene) -> dict[Slip, Target]:
    """Only where that differs from the right answer."""
    found = {}
    for slip in slips_for(question, scene):
        with suppress(*FLOAT_ERRORS):
            target = _target(question, scene, slip)
            if not _same(*(_numbers(question, t) for t in (target, question.target(scene)))):
                found[slip] = target
    return found


def _numbers(question: Question, target: Target) -> list[Any]:
    values = [1 - n.value if target.flipped else n.value for n in target.numbers]
    return [*values, *(target.decisions if question.quantity == "region" else ())]


def _same(these: list[Any], those: list[Any]) -> bool:
    return len(these) == len(those) and all(
        a == b or abs(a - b) <= 1e-9 * abs(b) + 1e-15 * (not b)
        for a, b in zip(these, those, strict=True)
    )


def _target(question: Question, scene: Scene, slip: Slip) -> Target:
    replay = replay_of(scene)
    if question.is_cut:
        require(not slip.breaks_rates)
        return question.rule_target(scene, question.seen(replay.zone(slip)))
    if question.has_data:
        ratio = replay.ratio(slip)
        values = (ratio({s: float(v) for s, v in at.items()}) for at in question.places(scene))
        return Target(tuple(question.expected(scene, value) for value in values))
    habits = (EXACTLY,) if scene.point else (EXACTLY, TABLE)
    return question.rough_target(scene, *(_value(question, scene, slip, h) for h in habits))


def _value(question: Question, scene: Scene, slip: Slip, habit: Habit) -> float:
    replay, quantity = replay_of(scene), question.quantity

    def right(other: str) -> float:
        if other == "threshold":
            require(scene.setting.is_plain)
            (cut,) = replay.true_zone.thresholds
            return cut
        if other == "toss":
            return replay.null_mass(RANDOM, habit)
        require(other in scene.setting.outcome.results)
        return scene.rough(scene.setting.outcome.results[other], habit)

    if slip.result:
        return slip.result(scene.rough(question.formula(scene), habit), right)
    if quantity == "gamma":
        require(not slip.zone and not slip.breaks_rates)
        return replay.level(slip)
    if quantity in CURVES:
        require(slip.tails and not slip.design)
        return replay.curve(quantity, slip, habit)
    if quantity == "randomisation":
        require(slip.misread and (chance := replay.zone(slip).randomisation))
        return chance
    require(not slip.weights or quantity in ("p_error", "risk"))
    return replay.rate(quantity, replay.zone(slip), slip, habit)
