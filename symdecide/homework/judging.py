"""From a typed answer to its verdict."""

import numbers
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from symdecide.errors import InputError, ReadError, quoted
from symdecide.formula.conditions import Comparison, compare
from symdecide.formula.displays import MEAN, SUM_OF_SQUARES
from symdecide.formula.intervals import ImpreciseError
from symdecide.homework.comparing import Attempt
from symdecide.homework.diagnosing import Finding, closeness_at, diagnose, examine, is_too_coarse
from symdecide.homework.explaining import counterexample, lesson, reading_of, revealed, written
from symdecide.homework.key import Question, key_of, question_of
from symdecide.homework.key.rounding import FLOAT_NOISE, Closeness
from symdecide.homework.key.words import data_words
from symdecide.homework.probing import needs_probing, probed
from symdecide.homework.proofs import is_proved
from symdecide.homework.ratios import covers, with_infinities
from symdecide.homework.scenes.scene import Scene
from symdecide.homework.scenes.values import FLOAT_ERRORS, Budget, OutOfTimeError
from symdecide.homework.verdict import CUTS, RATES, Verdict, quantity_named
from symdecide.notation import as_plain
from symdecide.reading.answers import Answer, Claim, Step, read_answer
from symdecide.reading.objects import from_object
from symdecide.theory.solution import Solution, require_solution


def check(
    solution: Solution, quantity: str, answer: Any, *, reveal: bool = False, threshold: Any = None
) -> Verdict:
    """Judge an answer as it was typed: plain text, Unicode, LaTeX or a program's syntax.

    `quantity` is llr, gamma, threshold, region, randomisation, p_fa, p_md, p_d, p_error, risk, auc
    or eer. With `reveal`, the explanation ends with the right answer. `threshold` is the student's
    own threshold or region: an error probability that is right for it is marked as follow-through.
    """
    require_solution(solution)
    question = question_of(key_of(solution), quantity_named(quantity))
    verdict = _verdict(
        question, _as_text(answer), None if threshold is None else _as_text(threshold)
    )
    if reveal and verdict.status != "correct":
        return replace(verdict, explanation=f"{verdict.explanation}\n{revealed(question)}")
    return verdict


def _as_text(answer: Any) -> str:
    if answer is None or isinstance(answer, str):
        return answer or ""
    if isinstance(answer, list | tuple):
        return "; ".join(map(_as_text, answer))
    if isinstance(answer, Decimal | float | numbers.Integral):
        return str(answer)
    try:
        return as_plain(from_object(answer))
    except InputError:
        raise InputError(
            f"an answer is text, a number or a formula, not {quoted(answer)}"
        ) from None


def _verdict(question: Question, typed: str, threshold: str | None) -> Verdict:
    try:
        answer = read_answer(typed, question.kind, question.vocabulary)
    except ReadError as error:
        return unreadable(error)
    if answer.is_rule and not all(_mentions_data(question, step) for step in answer.steps):
        names = data_words(question.scenes[0].setting)
        return unreadable(
            InputError(f"this does not mention what is observed: write it in {names}.")
        )
    verdict = judge(question, answer, threshold)
    if answer.doubt and verdict.status == "incorrect":
        with suppress(ReadError):
            other = read_answer(typed, question.kind, question.vocabulary, other_way=True)
            if judge(question, other).status == "correct":
                return unreadable(answer.doubt)
    return verdict


def _mentions_data(question: Question, step: Step) -> bool:
    """True also of "always" and "never", which compare nothing."""
    setting = question.scenes[0].setting
    comparisons = [
        node for part in step[:2] for node in part.walk() if isinstance(node, Comparison)
    ]
    sides = (side.value.xreplace(setting.meanings) for c in comparisons for side in c.operands)
    data = (*setting.data, MEAN.value, SUM_OF_SQUARES)
    return not comparisons or any(side.has(*data) for side in sides)


def unreadable(error: InputError) -> Verdict:
    text = str(error)
    opens_with_word = text.split()[0].isalpha()
    return Verdict(
        "unreadable", explanation=text[0].upper() + text[1:] if opens_with_word else text
    )


def judge(question: Question, answer: Answer, threshold: str | None = None) -> Verdict:
    if not (question.is_cut and answer.is_rule):
        question.target(question.scenes[0])  # a fault in the key is not the answer's
    budget = Budget()
    try:
        if question.quantity == "threshold":
            verdict = _of_threshold(question, answer, budget)
        elif question.quantity == "region":
            verdict = _of_regions(question, answer, budget)
        elif not covers(question, answer):
            verdict = Verdict("undecided", explanation="This is for some x only: give every case.")
        else:
            verdict = _judged(question, answer.steps, threshold, budget)
            if verdict.status == "correct" and question.quantity == "llr":
                verdict = with_infinities(question, answer, verdict)
            elif verdict.status == "incorrect" and question.quantity == "gamma":
                verdict = _as_chance(question, answer, budget) or verdict
    except OutOfTimeError:
        verdict = Verdict("undecided", explanation="This takes too long to evaluate: simplify it.")
    except (ImpreciseError, InputError) as error:
        verdict = Verdict("undecided", explanation=f"This cannot be judged: {error}.")
    return replace(verdict, reading=reading_of(answer))


def _as_chance(question: Question, answer: Answer, budget: Budget) -> Verdict | None:
    """Many books call the chance of a randomised rule gamma."""
    if question.key.is_random:
        chance = _judged(question_of(question.key, "randomisation"), answer.steps, None, budget)
        if chance.status == "correct":
            words = "Here gamma is the level on the ratio. Check this as `randomisation`."
            return Verdict("undecided", explanation=words, method=chance.method)
    return None


def _of_regions(question: Question, answer: Answer, budget: Budget) -> Verdict:
    """The region of each action that the answer names must be right."""
    for action in dict.fromkeys(claim.action for claim in answer.claims):
        own = question_of(question.key, "region", action)
        steps = [claim.step for claim in answer.claims if claim.action == action]
        sampled = [step for step in steps if needs_probing(own, step)]
        if rest := [step for step in steps if step not in sampled]:
            verdict = _judged(own, rest, None, budget)
            if verdict.status != "correct":
                return verdict
        for step in sampled:
            if (verdict := probed(own, step, budget)).status != "correct":
                return verdict
    return verdict


def _of_threshold(question: Question, answer: Answer, budget: Budget) -> Verdict:
    """An inequality also claims a direction, and a chance beside a threshold is judged too."""
    key, (step, *_) = question.key, answer.steps
    if answer.is_rule and (
        key.model.is_binary or answer.claims[1:] or answer.claims[0].action != 1
    ):
        verdict = _of_regions(question, answer, budget)
        if verdict.status != "incorrect" or not key.is_random or step[1:]:
            return verdict
        if needs_probing(question_of(key, "region"), step):
            return verdict
        cut = _judged(question, answer.steps, None, budget)
        return _with_chance(question, cut, answer, budget) if cut.status == "correct" else verdict
    verdict = _judged(question, answer.steps, None, budget)
    if verdict.status == "correct":
        return _with_chance(question, verdict, answer, budget)
    if key.is_random and not (answer.chance or step[1:] or question.scenes[0].is_discrete):
        for sign in "><":  # a plain cut within a stretch of ties may be as good as a toss
            rule = Claim((compare(question.vocabulary.variable, sign, answer.steps[-1][0]),))
            if (plain := _of_regions(question, Answer((rule,)), budget)).status == "correct":
                return plain
    return verdict


def _with_chance(question: Question, cut: Verdict, answer: Answer, budget: Budget) -> Verdict:
    """The verdict once the threshold itself is known to be right."""
    if answer.chance is None:
        note = " The rule also randomises: check that as `randomisation`, or in `region`."
        return replace(cut, explanation=cut.explanation + note * question.key.is_random)
    if not question.key.is_random:
        words = "The threshold is right, but this rule leaves nothing to chance."
        return cut if answer.chance.value == 0 else Verdict("incorrect", (), "", words, cut.method)
    verdict = _judged(question_of(question.key, "randomisation"), [(answer.chance,)], None, budget)
    return replace(
        verdict, explanation=f"The threshold is right. As for the chance: {verdict.explanation}"
    )


def _judged(
    question: Question, steps: Sequence[Step], threshold: str | None, budget: Budget
) -> Verdict:
    """Every step of a chain must be right, but the last may be rounded as far as one likes."""
    right: list[tuple[Attempt, Finding]] = []
    for step in steps:
        attempt = Attempt(question, step, budget)
        finding = examine(attempt)
        if finding.failure is None and right and attempt.contradicts(right[-1][0]):
            return _in_chain(Verdict("incorrect", method=_method(question)), attempt, True)
        if finding.failure is None:
            right.append((attempt, finding))
        elif not (right and is_too_coarse(attempt, finding.failure)):
            verdict = _wrong(attempt, finding, threshold)
            if verdict.status == "incorrect" and steps[1:]:
                return _in_chain(verdict, attempt, bool(right))
            return verdict
    return _right(*max(right, key=lambda entry: entry[1].closeness))


def _method(question: Question) -> str:
    return "sampled" if question.scenes[1:] or question.has_data else "numeric"


def _right(attempt: Attempt, finding: Finding) -> Verdict:
    question, method = attempt.question, _method(attempt.question)
    if any(map(attempt.outruns_solution, question.scenes)):
        return _too_rough(method)
    count = sum(len(question.places(scene)) for scene in question.scenes)
    if any(n.doubt > FLOAT_NOISE * n.size for n in question.target(question.scenes[0]).numbers):
        words = "It agrees with the numeric solution, allowing for its accuracy and for rounding."
    elif finding.is_other:
        words = "It is not the derived rule, but differs only where that costs nothing."
    elif finding.closeness < Closeness.EQUAL:
        words = "It agrees with the right answer, allowing for rounding and table look-ups."
    elif not finding.is_partial and is_proved(attempt):
        words, method = "It equals the right answer, which is proved by algebra.", "proved"
    elif question.is_cut and method == "numeric":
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


def _wrong(attempt: Attempt, finding: Finding, threshold: str | None) -> Verdict:
    assert finding.failure is not None
    method = _method(attempt.question)
    if attempt.is_within_doubt(finding.failure):
        return _too_rough(method)
    if all(map(attempt.is_first_value_inside, attempt.question.scenes)):
        advice = "This is right for x ≥ t and wrong for x > t. Give the rule as an inequality."
        return Verdict("undecided", explanation=advice, method=method)
    is_rate = attempt.question.quantity in RATES
    if threshold and is_rate and (followed := _follow_through(attempt, threshold)):
        return followed
    mistakes = diagnose(attempt, finding.failure)
    if "ties-swapped" in mistakes and "ties" not in attempt.question.key.model.stated:
        advice = "This is right if ties go to H1. Say so with `ties`, or give your own region too."
        return Verdict("undecided", explanation=advice, method=method)
    words = [lesson(mistakes)] if mistakes else []
    if not mistakes or mistakes == ("case-missed",):
        with suppress(OutOfTimeError):
            words.append(counterexample(attempt, finding.failure))
    return Verdict("incorrect", mistakes, explanation=" ".join(words), method=method)


def _in_chain(verdict: Verdict, attempt: Attempt, follows_right: bool) -> Verdict:
    mistakes, words = verdict.mistakes, verdict.explanation
    if follows_right and not mistakes and not verdict.follow_through:
        mistakes, words = ("arithmetic",), lesson(("arithmetic",))
    return replace(verdict, mistakes=mistakes, explanation=f"At {written(attempt.step)}: {words}")


def _follow_through(attempt: Attempt, threshold: str) -> Verdict | None:
    """The verdict if the attempt is right for the student's own threshold or region."""
    question = attempt.question
    for quantity in ["region"] if question.key.is_random else CUTS:
        with suppress(*FLOAT_ERRORS):
            cuts = question_of(question.key, quantity)
            answer = read_answer(threshold, cuts.kind, cuts.vocabulary)
            own = Attempt(cuts, answer.steps[-1], attempt.budget)
            if own.is_region and (quantity == "threshold" or not question.key.model.is_binary):
                continue
            if not needs_probing(cuts, own.step) and all(
                _follows(attempt, own, s) for s in cuts.scenes
            ):
                return _followed(judge(cuts, answer), _method(question))
    return None


def _follows(attempt: Attempt, own: Attempt, scene: Scene) -> bool:
    question = attempt.question
    target = question.rough_target(scene, *question.rates_of(scene, own.zone(scene)))
    return bool(closeness_at(attempt, scene, target))


def _followed(source: Verdict, method: str) -> Verdict:
    if source.status == "correct":
        words = "It is right for your own rule, which is right too."
        return Verdict("correct", explanation=words, method=method)
    words = f"It is right for your own threshold ({source.reading}), but that is wrong."
    if source.mistakes:
        words += f" {lesson(source.mistakes)}"
    return Verdict("incorrect", source.mistakes, "", words, method, follow_through=True)
