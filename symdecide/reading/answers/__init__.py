"""Reading a typed answer: it is cleaned, then taken as tokens, expressions, regions and a rule."""

import re
from dataclasses import dataclass, replace

from symdecide.errors import AmbiguousCommaError, ReadError
from symdecide.formula.conditions import is_condition
from symdecide.formula.tree import Formula, Negative
from symdecide.reading.answers.cleaning import TextSpan
from symdecide.reading.answers.randomisation import toss_in
from symdecide.reading.answers.reader import INEQUALITY, AnswerStep
from symdecide.reading.answers.rules import RuleClaim, RuleReader
from symdecide.reading.answers.vocabulary import Vocabulary

__all__ = ["Answer", "AnswerStep", "RuleClaim", "Vocabulary", "read_answer"]


@dataclass(frozen=True)
class Answer:
    """Steps that are all claimed to be the answer. `doubt` says where custom chose a reading."""

    claims: tuple[RuleClaim, ...]
    doubt: ReadError | None = None
    randomisation: Formula | None = None  # given beside a bare threshold
    domain: Formula | None = None  # where a formula is said to hold

    @property
    def steps(self) -> tuple[AnswerStep, ...]:
        return tuple(claim.step for claim in self.claims)

    @property
    def is_rule(self) -> bool:
        return is_condition(self.claims[0].step[0])


def read_answer(typed: str, kind: str, vocabulary: Vocabulary, other_way: bool = False) -> Answer:
    """Read a "value", a "function" of the data, a "list" of thresholds or a "region"."""
    reader = RuleReader(typed, vocabulary, other_way)
    if (comma := re.search(r"(?<=\d),\d", reader.text)) is None:
        return _answer(reader, kind)
    readings, errors = [], []
    for each in (reader, RuleReader(typed, vocabulary, other_way, comma=True)):
        try:
            readings.append(_answer(each, kind))
        except AmbiguousCommaError:
            raise
        except ReadError as error:
            errors.append(error)
    if not readings:
        raise max(errors, key=lambda error: error.position)
    listed, decimal = readings[0], readings[-1]
    if kind != "list" or re.search(r"\d\.\d", reader.text) or listed.steps == decimal.steps:
        return listed
    if listed.is_rule or len(listed.steps[-1]) != vocabulary.thresholds:
        return listed if listed.is_rule else decimal
    # Where there are two thresholds, -1,3 is usually both of them, and 1,36 the t of |x| > t.
    is_listed = vocabulary.thresholds > 2 or isinstance(listed.steps[-1][0], Negative)
    cause = "this comma is ambiguous: write a decimal with a point, or a list with a space after it"
    chosen = listed if is_listed != other_way else decimal
    return replace(chosen, doubt=ReadError(cause, typed, comma.start()))


def _answer(reader: RuleReader, kind: str) -> Answer:
    if not reader.text.strip():
        reader.fail("the answer is empty", (0, 0))
    span, rho, domain = reader.without_definitions(kind == "list"), None, None
    if kind in ("value", "function"):
        span, domain = reader.domain(span) if kind == "function" else (span, None)
        claims = [RuleClaim((formula,)) for formula in reader.chain(span)]
    elif kind == "region" or re.search(INEQUALITY, reader.text[: span[1]]):
        claims = reader.rule(span)
        if len(claims[0].step) < 2 and (spare := _spare(reader, claims)):
            claims = [reader.at_edge(claim.step[0], spare, span) for claim in claims]
    else:
        claims, rho = _thresholds(reader, span)
    return Answer(tuple(claims), reader.doubts[0] if reader.doubts else None, rho, domain)


def _spare(reader: RuleReader, claims: list[RuleClaim]) -> Formula | None:
    """The one name that is defined and not used, as in "x > 7, rho = 0.4"."""
    roots = (*(f for claim in claims for f in claim.step), *reader.definitions.values())
    used = [node for root in roots for node in root.walk()]
    spare = [named for named in reader.definitions.values() if used.count(named) == 1]
    return next(spare[0].children()) if reader.vocabulary.is_random and len(spare) == 1 else None


def _thresholds(reader: RuleReader, span: TextSpan) -> tuple[list[RuleClaim], Formula | None]:
    """Typed thresholds, and any randomisation: "7 with probability 0.4", or "7, 0.4"."""
    if marker := toss_in(reader.text, span, reader.vocabulary.hypotheses):
        before = re.split(r",?\s*(?:and\s+)?\b(?:with|w\.?p|prob|chance|rand)", reader.text)[0]
        rho = reader.chain(marker.randomisation)[0]
        return list(map(RuleClaim, reader.thresholds((span[0], len(before))))), rho
    claims = list(map(RuleClaim, reader.thresholds(span)))
    *thresholds, last = claims[-1].step
    words = reader.vocabulary
    is_randomisation = words.is_random and len(thresholds) == words.thresholds
    if is_randomisation and thresholds and last.value.is_Rational and 0 < last.value < 1:
        return [RuleClaim(tuple(thresholds))], last
    return claims, _spare(reader, claims)
