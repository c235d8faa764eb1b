"""The verdict on a chain of steps, such as "Q(1) = 0.159", each of which is compared as numbers."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from symdecide.errors import SymdecideError
from symdecide.formula.conditions import Comparison
from symdecide.homework.comparing.attempts import Attempt
from symdecide.homework.diagnosing import Finding, diagnose, examine, is_too_coarse
from symdecide.homework.evaluation.instance import Instance
from symdecide.homework.evaluation.values import Budget, OutOfTimeError, is_small
from symdecide.homework.explaining import counterexample, feedback, written
from symdecide.homework.key.questions import Question
from symdecide.homework.key.rounding import FLOAT_NOISE, Closeness
from symdecide.homework.verdict import Verdict
from symdecide.reading.answers import AnswerStep

Excuse = Callable[[Attempt], Verdict | None]  # another verdict for a wrong step


def judge_chain(
    question: Question, steps: Sequence[AnswerStep], budget: Budget, excuse: Excuse | None = None
) -> Verdict:
    """Every step of a chain must be right, but the last may be rounded as far as one likes."""
    right: list[tuple[Attempt, Finding]] = []
    for step in steps:
        attempt = Attempt(question, step, budget)
        finding = examine(attempt)
        if finding.failure is None and right and attempt.contradicts(right[-1][0]):
            return _in_chain(Verdict("incorrect", method=method_of(question)), attempt, True)
        if finding.failure is None:
            right.append((attempt, finding))
        elif not (right and is_too_coarse(attempt, finding.failure)):
            verdict = _wrong(attempt, finding, excuse)
            if verdict.status == "incorrect" and len(steps) > 1:
                return _in_chain(verdict, attempt, bool(right))
            return verdict
    return _right(*max(right, key=lambda entry: entry[1].closeness))


def method_of(question: Question) -> str:
    return "sampled" if len(question.instances) > 1 or question.has_data else "numeric"


def _right(attempt: Attempt, finding: Finding) -> Verdict:
    question, method = attempt.question, method_of(attempt.question)
    if any(map(attempt.outruns_solution, question.instances)):
        return _too_rough(method)
    count = sum(len(question.places(instance)) for instance in question.instances)
    if any(n.doubt > FLOAT_NOISE * n.size for n in question.target(question.instances[0]).numbers):
        words = "It agrees with the numeric solution, allowing for its accuracy and for rounding."
    elif finding.is_other:
        words = "It is not the derived rule, but differs only where that costs nothing."
    elif finding.closeness < Closeness.EQUAL:
        words = "It agrees with the right answer, allowing for rounding and table look-ups."
    elif not finding.is_partial and is_proved(attempt):
        words, method = "It equals the right answer, which is proved by algebra.", "proved"
    elif question.is_rule and method == "numeric":
        words = "It gives the right rule."
    elif method == "sampled":
        words = f"It equals the right answer at all {count} points tried; that is not a proof."
    else:
        words = "It equals the right answer in every digit compared."
    if attempt.is_region and question.quantity == "threshold" and not question.key.model.is_binary:
        words = "The thresholds are right. Only they were checked, not the decisions between them."
    if finding.is_partial:
        words += " It leaves out the case in which one hypothesis is always decided."
    return Verdict("correct", explanation=words, method=method)


def _too_rough(method: str) -> Verdict:
    words = "It may be right: the solution is numeric, and not accurate enough to tell."
    return Verdict("undecided", explanation=words, method=method)


def _wrong(attempt: Attempt, finding: Finding, excuse: Excuse | None) -> Verdict:
    assert finding.failure is not None
    method = method_of(attempt.question)
    if attempt.is_within_doubt(finding.failure):
        return _too_rough(method)
    if all(map(attempt.is_first_value_inside, attempt.question.instances)):
        advice = "This is right for x ≥ t and wrong for x > t. Give the rule as an inequality."
        return Verdict("undecided", explanation=advice, method=method)
    if excuse and (excused := excuse(attempt)):
        return excused
    mistakes = diagnose(attempt, finding.failure)
    if "ties-swapped" in mistakes and "ties" not in attempt.question.key.model.stated:
        advice = "This is right if ties go to H1. Say so with `ties`, or give your own region too."
        return Verdict("undecided", explanation=advice, method=method)
    words = [feedback(mistakes)] if mistakes else []
    if not mistakes or mistakes == ("case-missed",):
        with suppress(OutOfTimeError):
            words.append(counterexample(attempt, finding.failure))
    return Verdict("incorrect", mistakes, explanation=" ".join(words), method=method)


def _in_chain(verdict: Verdict, attempt: Attempt, follows_right: bool) -> Verdict:
    mistakes, words = verdict.mistakes, verdict.explanation
    if follows_right and not mistakes and not verdict.follow_through:
        mistakes, words = ("arithmetic",), feedback(("arithmetic",))
    return replace(verdict, mistakes=mistakes, explanation=f"At {written(attempt.step)}: {words}")


def is_proved(attempt: Attempt) -> bool:
    cases = {instance.context: instance for instance in reversed(attempt.question.instances)}
    with suppress(SymdecideError):
        return len(cases) <= 4 and all(_in_case(attempt, instance) for instance in cases.values())
    return False


def _in_case(attempt: Attempt, instance: Instance) -> bool:
    context, question, given = instance.context, attempt.question, attempt.step
    if context.regions.randomised and question.is_rule:
        return False
    rights = context.regions.thresholds if question.is_rule else (question.formula(instance),)
    if attempt.is_region:  # only x > t and t < x, whose direction the points have shown
        region = given[0]
        if not isinstance(region, Comparison) or context.symbol not in region.operands:
            return False
        given = tuple(side for side in region.operands if side != context.symbol)
    if len(given) != 1 or not rights or (attempt.is_region and len(rights) != 1):
        return False
    value = context.in_statistic(given[0].value)
    if not is_small(value):
        return False
    right = (rights[1].value - rights[0].value) / 2 if len(rights) == 2 else rights[0].value
    difference = value.xreplace(context.meanings) - right
    return difference == 0 or (is_small(difference) and context.case.facts.is_zero(difference))
