"""The verdict on a typed log-likelihood ratio, at observations that make the true one infinite."""

from contextlib import suppress
from dataclasses import replace

import mpmath
import sympy as sp

from symdecide.analysis.intervals import UndefinedError
from symdecide.analysis.special import IfLess
from symdecide.homework.evaluation.conditions import holds_at
from symdecide.homework.evaluation.context import RATIO
from symdecide.homework.evaluation.instance import Instance
from symdecide.homework.evaluation.observations import Data, observations
from symdecide.homework.key.questions import Question
from symdecide.homework.verdict import Verdict
from symdecide.reading.answers import Answer


def covers(question: Question, answer: Answer) -> bool:
    """Whether the answer is said to hold wherever it is compared."""
    return answer.domain is None or all(
        holds_at(answer.domain, instance, data)
        for instance in question.instances
        for data in question.places(instance)
    )


def with_infinities(question: Question, answer: Answer, verdict: Verdict) -> Verdict:
    """The verdict once the observations that rule out a hypothesis are tried too."""
    is_silent = False
    for instance in question.instances:
        typed = instance.context.in_statistic(answer.steps[-1][0].value)
        others = observations(instance, is_finite=False)
        instances = question.instances if others else []
        usual = {_case(typed, s, at) for s in instances for at in observations(s)}
        for data in others:
            case = _case(typed, instance, data)
            if case is sp.nan or case in usual or not (case.is_number or typed.has(sp.oo, -sp.oo)):
                is_silent = True
            elif case != sp.oo * int(
                mpmath.sign(instance.exact(instance.context.meanings[RATIO], data))
            ):
                place = instance.described({s: data[s] for s in typed.free_symbols & data.keys()})
                words = f"At {place} only one hypothesis is possible, and its case there is wrong."
                return Verdict("incorrect", explanation=words, method=verdict.method)
    note = " That is where both hypotheses are possible; elsewhere the ratio is infinite."
    return replace(verdict, explanation=verdict.explanation + note * is_silent)


def _case(expression: sp.Expr, instance: Instance, data: Data) -> sp.Expr:
    """The piece of a formula that holds at these data."""
    with suppress(UndefinedError):
        while isinstance(expression, IfLess):
            a, b, then, otherwise = expression.args
            expression = then if instance.exact(a - b, data) < 0 else otherwise
    return expression
