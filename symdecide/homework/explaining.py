"""The words of a verdict."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Any

import mpmath

from symdecide.errors import SymdecideError
from symdecide.formula.conditions import (
    EVERYWHERE,
    NOWHERE,
    AllOf,
    AnyOf,
    between,
    compare,
    is_condition,
)
from symdecide.formula.displays import Unwritten
from symdecide.formula.tidy import number
from symdecide.formula.tree import Formula, Named, Number, Symbol, has_root, spelled_out
from symdecide.homework.comparing.attempts import Attempt
from symdecide.homework.comparing.equivalence import has_equivalents
from symdecide.homework.evaluation.conditions import margins_of
from symdecide.homework.evaluation.instance import Scene
from symdecide.homework.evaluation.values import FLOAT_ERRORS
from symdecide.homework.key.questions import Question
from symdecide.homework.mistakes.feedback import MISTAKES
from symdecide.notation import as_plain
from symdecide.reading.answers import Answer, Step
from symdecide.theory.partition import RANDOM, NumericRule

WRONG_SHARE = "gives H1 the wrong share of the borderline observations"


def written(step: Step, action: int | None = None) -> str:
    if is_condition(step[0]) and step[1:]:
        sure = [_plain(step[0])] * (step[0] != NOWHERE)
        return ", and ".join([*sure, f"with probability {_plain(step[2])} if {_plain(step[1])}"])
    if action is not None:
        return f"H{action} if {_plain(step[0])}"
    return ", ".join(map(_plain, step))


def _plain(formula: Formula) -> str:
    if isinstance(formula, AllOf | AnyOf) and not formula.conditions:
        return "everywhere" if isinstance(formula, AllOf) else "nowhere"
    return as_plain(formula)


def reading_of(answer: Answer) -> str:
    """The answer as it was understood, in plain text."""
    joint = "; " if is_condition(answer.steps[0][0]) or answer.steps[0][1:] else " = "
    nodes = (node for step in answer.steps for formula in step for node in formula.walk())
    own = dict.fromkeys(n for n in nodes if isinstance(n, Named) and isinstance(n.label, Symbol))
    definitions = ", ".join(f"{as_plain(n.label)} = {as_plain(n.definition)}" for n in own)
    is_named = any(claim.action != 1 for claim in answer.claims)
    text = joint.join(written(step, action if is_named else None) for step, action in answer.claims)
    text += f", with probability {_plain(answer.chance)}" if answer.chance else ""
    return text + (f" where {definitions}" if own else "")


def number_text(value: Any) -> str:
    return str(mpmath.nstr(mpmath.mpf(value), 4, min_fixed=-5, max_fixed=7)).removesuffix(".0")


def lesson(mistakes: tuple[str, ...]) -> str:
    """The sentence of each mistake that fits."""
    first, *others = (MISTAKES[name] for name in mistakes)
    return " ".join([first, *(f"Or: {sentence}" for sentence in others)])


def counterexample(attempt: Attempt, scene: Scene) -> str:
    """Values at which the answer fails, without the right value there."""
    question = attempt.question
    where = scene.described()
    try:
        given = attempt.given(scene)
    except SymdecideError as error:
        return f"{'At ' + where + ' it' if where else 'It'} has no value: {error}."
    if question.has_data:
        pairs = zip(given.numbers, question.target(scene).numbers, strict=True)
        errors = [abs(value - expected.value) for value, expected in pairs]
        place = errors.index(max(errors))
        data, setting = question.places(scene)[place], scene.setting
        typed = attempt.step[0].value.free_symbols
        is_pooled = setting.variable in data and typed <= {setting.variable, *scene.point}
        shown = [x.value for x in setting.components if not is_pooled] or setting.data[:1]
        where = scene.described({symbol: data[symbol] for symbol in shown})
        return f"At {where} it gives {number_text(given.numbers[place])}, which is not right."
    lead = f"At {where} it" if where else "It"
    if question.quantity == "region":
        return f"{lead} {_misplaced(attempt, scene)}."
    count = len(question.target(scene).numbers)
    if question.is_cut and len(given.numbers) != count and len(given.numbers) != 1:
        return f"{lead} has the wrong number of thresholds."
    if attempt.alone and not where:
        return "It is not the right value, and none of the usual slips gives it."
    return f"{lead} gives {', '.join(map(number_text, given.numbers))}, which is not right."


def _misplaced(attempt: Attempt, scene: Scene) -> str:
    own, right = attempt.zone(scene), attempt.question.zone(scene)
    margins = margins_of(attempt.step[0], scene.setting).values()
    if not all(map(scene.setting.is_in_statistic, margins)):
        return f"depends on more than {scene.setting.variable}, which is all that the rule needs"
    if has_equivalents(attempt.question, scene):
        with suppress(*FLOAT_ERRORS):
            own = attempt.lenient.zone(scene)
    is_alike = own.map(float).thresholds == right.map(float).thresholds
    if is_alike and own.decisions == right.decisions and RANDOM in own.decisions:
        return WRONG_SHARE
    if not attempt.zone(scene).thresholds and RANDOM not in own.decisions:
        return "holds " + ("for every observation" if own.decisions[0] else "for no observation")
    for place, decision in (_at_values if scene.is_discrete else _at_places)(scene, own, right):
        shown = f"{scene.setting.variable} = {float(place):.{15 if scene.is_discrete else 4}g}"
        return misdecided(decision, attempt.question.action, shown)
    return "has a boundary in the wrong place"


def misdecided(share: float, action: int, place: str) -> str:
    verbs: dict[float, str] = {0: f"does not decide H{action}", 1: f"decides H{action}"}
    return f"{verbs.get(share, 'randomises')} at {place}, which is wrong"


def _at_values(scene: Scene, own: NumericRule, right: NumericRule) -> Iterator[tuple[Any, int]]:
    """Values of a discrete statistic that are wrongly decided."""
    for value in map(float, scene.values_near((*own.thresholds, *right.thresholds))):
        if own.decision_at(value) != right.decision_at(value):
            yield value, own.decision_at(value)


def _at_places(scene: Scene, own: NumericRule, right: NumericRule) -> Iterator[tuple[Any, int]]:
    """Short decimals that are wrongly decided."""
    steps = product((0.5, 0.1, 1e-2), own.thresholds, (-1, 1))
    places = [cut + side * scene.scale * u for u, cut, side in steps]
    places += [centre + scale * u for centre, scale in scene.measures for u in range(-8, 9)]
    low, high = scene.support
    for place in places:
        shown = mpmath.mpf(number_text(place))
        if low < shown < high and own.decision_at(shown) != right.decision_at(shown):
            yield shown, own.decision_at(shown)


def revealed(question: Question) -> str:
    """The right answer, in each case."""
    cases = {scene.setting: scene for scene in question.scenes}
    answers: dict[str, str] = {}
    for setting, scene in cases.items():
        conditions = map(spelled_out, setting.outcome.conditions)
        answers.setdefault(_right(question, scene), " and ".join(map(_plain, conditions)))
    if len(answers) == 1:
        return f"The answer is {next(iter(answers))}."
    return " ".join(f"If {when}, the answer is {answer}." for answer, when in answers.items())


def _right(question: Question, scene: Scene) -> str:
    if question.quantity == "region":
        return _right_region(question, scene)
    if not question.is_cut:
        return _with_value(spelled_out(question.formula(scene)), scene)
    cuts = scene.setting.regions.thresholds
    numbers = map(number_text, question.zone(scene).thresholds)
    return ", ".join([_with_value(spelled_out(cut), scene) for cut in cuts] or numbers)


def _right_region(question: Question, scene: Scene) -> str:
    setting, outcome = scene.setting, scene.setting.outcome
    regions, variable = setting.regions, setting.symbol
    if not setting.is_plain:
        if not (setting.model.is_binary and "gamma" in outcome.results):
            return "where that action has the least expected cost"
        ratio = as_plain(spelled_out(outcome.results["llr"])) if "llr" in outcome.results else ""
        ratio = ratio if 0 < len(ratio) <= 200 and "ifless" not in ratio else "ln(p(x|H1)/p(x|H0))"
        sure = f"{ratio} > {_with_value(spelled_out(outcome.results['gamma']), scene)}"
        places = ["they are equal"]
    else:
        sure = "everywhere" if regions.spans(question.action) else "nowhere"
        if regions.spans(question.action) and regions.thresholds:
            region = regions.condition(question.action, variable)
            if not scene.point:
                region = region.substitute({t: _decimal(t, scene) for t in regions.thresholds})
            sure = as_plain(spelled_out(region))
        spans = (
            compare(variable, "=", low) if low == high else between(low, variable, high)
            for low, high in regions.randomised
        )
        places = [_plain(spelled_out(span or EVERYWHERE)) for span in spans]
    if not regions.randomisation:
        return sure
    chance = _with_value(spelled_out(regions.randomisation), scene)
    toss = f"with probability {chance} if {' or '.join(places)}"
    return toss if sure == "nowhere" else f"{sure}, and {toss}"


def _decimal(formula: Formula, scene: Scene) -> Formula:
    return number(Fraction(mpmath.nstr(scene.exact(formula.value), 6)), decimal=True)


def _with_value(formula: Formula, scene: Scene) -> str:
    if isinstance(formula, Unwritten):
        return (
            "not known in closed form" if scene.point else number_text(scene.exact(formula.value))
        )
    text = as_plain(formula)
    if not formula.value.free_symbols and not (isinstance(formula, Number) and len(text) < 12):
        with suppress(SymdecideError):
            value = number_text(scene.exact(formula.value))
            is_long = has_root(formula) or len(text) > 80 or isinstance(formula, Number)
            return value if is_long or value == text else f"{text} ≈ {value}"
    return "not known in closed form" if len(text) > 400 else text
