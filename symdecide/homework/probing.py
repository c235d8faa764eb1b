"""Judging a region that is not about one statistic, by trying it on whole observations."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symdecide.formula.conditions import Comparison, negated
from symdecide.homework.comparing.membership import Membership
from symdecide.homework.diagnosing import MOST_INSTANCES, MOST_MISTAKES
from symdecide.homework.evaluation.conditions import margins_of
from symdecide.homework.evaluation.instance import Instance
from symdecide.homework.evaluation.values import FLOAT_ERRORS, Budget, OutOfTimeError
from symdecide.homework.explaining import WRONG_SHARE, feedback, misdecided
from symdecide.homework.key.mistaken import mistakes_for
from symdecide.homework.key.probes import EITHER, Probes, probes_of
from symdecide.homework.key.questions import Question, can_probe
from symdecide.homework.mistakes.mistake import NO_MISTAKE, Mistake
from symdecide.homework.verdict import Verdict
from symdecide.reading.answers import AnswerStep


class _Fault(NamedTuple):
    fault: str = ""  # what the rule does wrong
    is_open: bool = False  # it splits the ties in a way that cannot be added up


def needs_probing(question: Question, step: AnswerStep) -> bool:
    if question.quantity != "region":
        return False
    contexts = question.key.contexts
    if not all(context.is_plain for context in contexts):
        return True
    if not (contexts[0].components and all(map(can_probe, contexts))):
        return False
    margins = (m for region in step[:2] for m in margins_of(region, contexts[0]).values())
    return not all(map(contexts[0].is_in_statistic, margins))


def probed(question: Question, step: AnswerStep, budget: Budget) -> Verdict:
    """An equation in a continuous x is a boundary, which is right if either of its sides is."""
    region, is_discrete = step[0], question.vocabulary.is_discrete
    if is_discrete or not isinstance(region, Comparison) or region.relations != ("=",):
        return _RegionTrial(question, step, budget).verdict()
    sides = (replace(region, relations=(relation,)) for relation in "><")
    verdicts = [_RegionTrial(question, (side,), budget).verdict() for side in sides]
    for verdict in verdicts:
        if verdict.status != "incorrect":
            note = " It gives the boundary, and does not say on which side H1 is decided."
            return replace(verdict, explanation=verdict.explanation + note)
    names = tuple(dict.fromkeys(name for verdict in verdicts for name in verdict.mistakes))
    return _incorrect(names, "It is not the boundary.")


def _incorrect(mistakes: tuple[str, ...], otherwise: str) -> Verdict:
    words = feedback(mistakes) if mistakes else otherwise
    return Verdict("incorrect", mistakes, explanation=words, method="sampled")


class _RegionTrial:
    def __init__(self, question: Question, step: AnswerStep, budget: Budget) -> None:
        self.question, self.step, self.budget = question, step, budget
        self.rounding = question.rounding(step)

    def verdict(self) -> Verdict:
        instances, is_open = self.question.instances, False
        for instance in instances:
            case = self.case(instance, NO_MISTAKE)
            if case.fault:
                mistakes = tuple(dict.fromkeys(self._mistakes(instance, case)))[:MOST_MISTAKES]
                lead = f"At {instance.described()} it" if instance.point else "It"
                return _incorrect(mistakes, f"{lead} {case.fault}.")
            is_open |= case.is_open
        tried = [self._probes(instance, NO_MISTAKE) for instance in instances]
        if is_open or not any(p.is_telling for p in tried) or any(p.is_vague for p in tried):
            words = "It fits all the observations tried, but they cannot settle this rule."
            return Verdict("undecided", explanation=words, method="sampled")
        count = sum(len(probes.drawn) + len(probes.crossings) for probes in tried)
        if tried[0].is_complete and not instances[0].point:
            words = f"It takes the right decision for each of the {count:,} possible observations."
            return Verdict("correct", explanation=words, method="numeric")
        words = f"It takes the right decision at all {count:,} points tried; that is not a proof."
        return Verdict("correct", explanation=words, method="sampled")

    def _probes(self, instance: Instance, mistake: Mistake) -> Probes:
        with self.budget.paused():
            return probes_of(instance, self.question.action, mistake)

    def case(self, instance: Instance, mistake: Mistake) -> _Fault:
        probes, rule = (
            self._probes(instance, mistake),
            Membership(self.rounding, instance, self.budget),
        )
        ties: list[tuple[float, float]] = []  # each one's probability under H0, and H1's share
        for point, wanted, null_mass in probes.listed(self.budget):
            if wanted == EITHER:
                ties += [(null_mass, rule.share(point))] if probes.rho and null_mass else []
            elif (share := rule.share(point)) not in wanted:
                is_rounded = share in (0, 1) and rule.could_flip(point)
                if not (is_rounded and probes.is_near_boundary(point)):
                    values = ", ".join(f"{x:.12g}" for x in point)
                    place = f"x = ({values})" if len(point) > 1 else f"x = {values}"
                    return _Fault(misdecided(share, self.question.action, place))
        if not probes.rho:
            return _Fault()
        if not probes.is_complete and len({share for _, share in ties}) != 1:
            return _Fault(is_open=True)
        total, spent = sum(mass for mass, _ in ties), sum(mass * share for mass, share in ties)
        slack = rule.rho_slack * sum(mass for mass, share in ties if share % 1) + 1e-8 * total
        return _Fault(WRONG_SHARE * (abs(spent - probes.rho * total) > slack))

    def _mistakes(self, failure: Instance, case: _Fault) -> Iterator[str]:
        if case.fault == WRONG_SHARE:
            yield from ["not-randomised"] * (len(self.step) < 2)
            return
        instances = list(dict.fromkeys([failure, *self.question.instances]))[:MOST_INSTANCES]
        flipped = _RegionTrial(self.question, (negated(self.step[0]),), self.budget)
        trials = [("region-complement", flipped, NO_MISTAKE)] * (len(self.step) < 2)
        mistakes = mistakes_for(self.question, failure)
        trials += [(s.name, self, s) for s in mistakes if (s.scoring or s.gamma) and not s.ratio]
        for name, trial, mistake in trials:
            with suppress(OutOfTimeError, *FLOAT_ERRORS):
                if not any(trial.case(instance, mistake).fault for instance in instances):
                    yield name
