"""Judging a region that is not about one statistic, by trying it on whole observations."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symdecide.formula.conditions import Comparison, negated
from symdecide.homework.comparing.membership import Membership
from symdecide.homework.diagnosing import MOST_MISTAKES, SCENES_FOR_SLIPS
from symdecide.homework.evaluation.conditions import margins_of
from symdecide.homework.evaluation.instance import Scene
from symdecide.homework.evaluation.values import FLOAT_ERRORS, Budget, OutOfTimeError
from symdecide.homework.explaining import WRONG_SHARE, lesson, misdecided
from symdecide.homework.key.mistaken import slips_for
from symdecide.homework.key.probes import EITHER, Probes, probes_of
from symdecide.homework.key.questions import Question, can_probe
from symdecide.homework.mistakes.mistake import NO_SLIP, Slip
from symdecide.homework.verdict import Verdict
from symdecide.reading.answers import Step


class _Outcome(NamedTuple):
    fault: str = ""  # what the rule does wrong
    is_open: bool = False  # it splits the ties in a way that cannot be added up


def needs_probing(question: Question, step: Step) -> bool:
    if question.quantity != "region":
        return False
    settings = question.key.settings
    if not all(setting.is_plain for setting in settings):
        return True
    if not (settings[0].components and all(map(can_probe, settings))):
        return False
    margins = (m for region in step[:2] for m in margins_of(region, settings[0]).values())
    return not all(map(settings[0].is_in_statistic, margins))


def probed(question: Question, step: Step, budget: Budget) -> Verdict:
    """An equation in a continuous x is a boundary, which is right if either of its sides is."""
    region, is_discrete = step[0], question.vocabulary.is_discrete
    if is_discrete or not isinstance(region, Comparison) or region.relations != ("=",):
        return _Trial(question, step, budget).verdict()
    sides = (replace(region, relations=(relation,)) for relation in "><")
    verdicts = [_Trial(question, (side,), budget).verdict() for side in sides]
    for verdict in verdicts:
        if verdict.status != "incorrect":
            note = " It gives the boundary, and does not say on which side H1 is decided."
            return replace(verdict, explanation=verdict.explanation + note)
    names = tuple(dict.fromkeys(name for verdict in verdicts for name in verdict.mistakes))
    return _incorrect(names, "It is not the boundary.")


def _incorrect(mistakes: tuple[str, ...], otherwise: str) -> Verdict:
    words = lesson(mistakes) if mistakes else otherwise
    return Verdict("incorrect", mistakes, explanation=words, method="sampled")


class _Trial:
    def __init__(self, question: Question, step: Step, budget: Budget) -> None:
        self.question, self.step, self.budget = question, step, budget
        self.rounding = question.rounding(step)

    def verdict(self) -> Verdict:
        scenes, is_open = self.question.scenes, False
        for scene in scenes:
            outcome = self.outcome(scene, NO_SLIP)
            if outcome.fault:
                mistakes = tuple(dict.fromkeys(self._mistakes(scene, outcome)))[:MOST_MISTAKES]
                lead = f"At {scene.described()} it" if scene.point else "It"
                return _incorrect(mistakes, f"{lead} {outcome.fault}.")
            is_open |= outcome.is_open
        tried = [self._probes(scene, NO_SLIP) for scene in scenes]
        if is_open or not any(p.is_telling for p in tried) or any(p.is_vague for p in tried):
            words = "It fits all the observations tried, but they cannot settle this rule."
            return Verdict("undecided", explanation=words, method="sampled")
        count = sum(len(probes.drawn) + len(probes.crossings) for probes in tried)
        if tried[0].is_complete and not scenes[0].point:
            words = f"It takes the right decision for each of the {count:,} possible observations."
            return Verdict("correct", explanation=words, method="numeric")
        words = f"It takes the right decision at all {count:,} points tried; that is not a proof."
        return Verdict("correct", explanation=words, method="sampled")

    def _probes(self, scene: Scene, slip: Slip) -> Probes:
        with self.budget.paused():
            return probes_of(scene, self.question.action, slip)

    def outcome(self, scene: Scene, slip: Slip) -> _Outcome:
        probes, rule = self._probes(scene, slip), Membership(self.rounding, scene, self.budget)
        ties: list[tuple[float, float]] = []  # each one's probability under H0, and H1's share
        for point, wanted, null_mass in probes.listed(self.budget):
            if wanted == EITHER:
                ties += [(null_mass, rule.share(point))] if probes.chance and null_mass else []
            elif (share := rule.share(point)) not in wanted:
                is_rounded = share in (0, 1) and rule.could_flip(point)
                if not (is_rounded and probes.is_near_boundary(point)):
                    values = ", ".join(f"{x:.12g}" for x in point)
                    place = f"x = ({values})" if point[1:] else f"x = {values}"
                    return _Outcome(misdecided(share, self.question.action, place))
        if not probes.chance:
            return _Outcome()
        if not probes.is_complete and len({share for _, share in ties}) != 1:
            return _Outcome(is_open=True)
        total, spent = sum(mass for mass, _ in ties), sum(mass * share for mass, share in ties)
        slack = rule.chance_slack * sum(mass for mass, share in ties if share % 1) + 1e-8 * total
        return _Outcome(WRONG_SHARE * (abs(spent - probes.chance * total) > slack))

    def _mistakes(self, failure: Scene, outcome: _Outcome) -> Iterator[str]:
        if outcome.fault == WRONG_SHARE:
            yield from ["not-randomised"] * (not self.step[1:])
            return
        scenes = list(dict.fromkeys([failure, *self.question.scenes]))[:SCENES_FOR_SLIPS]
        flipped = _Trial(self.question, (negated(self.step[0]),), self.budget)
        trials = [("region-complement", flipped, NO_SLIP)] * (not self.step[1:])
        slips = slips_for(self.question, failure)
        trials += [(s.name, self, s) for s in slips if (s.stakes or s.level) and not s.ratio]
        for name, trial, slip in trials:
            with suppress(OutOfTimeError, *FLOAT_ERRORS):
                if not any(trial.outcome(scene, slip).fault for scene in scenes):
                    yield name
