"""A whole decision rule: the region of each action, and what is left to chance."""

import re
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from symdecide.errors import ReadError
from symdecide.formula.conditions import (
    EVERYWHERE,
    NOWHERE,
    AllOf,
    AnyOf,
    Comparison,
    compare,
    negated,
)
from symdecide.formula.tree import ONE, ZERO, Formula
from symdecide.reading.answers.cleaning import TextSpan, blanked, outside_brackets
from symdecide.reading.answers.phrases import clauses
from symdecide.reading.answers.randomisation import Toss, cases_in, toss_in
from symdecide.reading.answers.reader import INEQUALITY, MOST_STEPS, AnswerReader, AnswerStep

_EQUIVALENT = r",?\s*(?:[⇒⇔]|\b(?:i\.e\.,?|that is,?|so\b|(?:or )?equivalently,?))"
_WHERE = "say where the rule randomises, as in: x > 7, and with probability 0.4 if x = 7"


class RuleClaim(NamedTuple):
    """A step of an answer. If it is a region, `action` is what is decided there."""

    step: AnswerStep
    action: int = 1


class RuleReader(AnswerReader):
    def rule(self, span: TextSpan) -> list[RuleClaim]:
        """Each stated form of each region. With two actions, each is turned into that of H1."""
        if cases := cases_in(self.text, span):
            return self._test_function(cases)
        if toss := toss_in(self.text, span, self.vocabulary.hypotheses):
            return self._randomised(toss, span)
        return self._claims(span)

    def domain(self, span: TextSpan) -> tuple[TextSpan, Formula | None]:
        """A formula, and the condition that ends it, as in "x - ln 2 for x >= 0"."""
        joints = list(outside_brackets(self.text, span, r",?\s(?:for|if|when)\s|,\s"))
        if joints and re.search(INEQUALITY, self.text[joints[0].end() : span[1]]):
            return (span[0], joints[0].start()), self._forms((joints[0].end(), span[1]))[-1]
        return span, None

    def _claims(self, span: TextSpan) -> list[RuleClaim]:
        names = self.vocabulary.hypotheses
        regions: dict[int, list[Formula]] = {}
        found = clauses(self.text, span, names)
        if len(found) > MOST_STEPS:
            self.fail(f"this has too many parts: the limit is {MOST_STEPS}", span)
        for part, action, constant, is_rest in found:
            if action is None:
                self.fail("these words are not understood: write 'decide H1 if ...'", part)
            if action >= len(names):
                self.fail(f"this problem has no H{action}", part)
            if is_rest and len(names) == 2 and list(regions) == [1 - action]:
                continue  # it says nothing new
            if is_rest:
                forms = [negated(_either([each[-1] for each in regions.values()]))]
            else:
                forms = self._forms(part) if constant is None else [[NOWHERE, EVERYWHERE][constant]]
            regions[action] = (
                [AnyOf((regions[action][-1], forms[-1]))] if action in regions else forms
            )
        claims = [RuleClaim((form,), action) for action, forms in regions.items() for form in forms]
        if len(names) > 2:
            return claims
        return [RuleClaim((form if action else negated(form),)) for (form,), action in claims]

    def _randomised(self, toss: Toss, span: TextSpan) -> list[RuleClaim]:
        if len(self.vocabulary.hypotheses) > 2 or toss.action not in (0, 1):
            self.fail(
                "only a rule between two hypotheses can be left to chance", toss.randomisation
            )
        first, *later = self.chain(toss.randomisation)
        probabilities = [c if toss.action else 1 - c for c in (first, *later[-1:])]
        place, rest = toss.place, toss.rest
        if place is not None and toss.is_bare and not re.search(r"[<>≤≥=]", rest):
            cause = f"it is not clear what this probability belongs to: {_WHERE}"
            self.doubts.append(ReadError(cause, self.typed, toss.randomisation[0]))
            is_apart = self.text[place[1] :].lstrip().startswith(",")
            if self.other_way != (is_apart and self.vocabulary.is_discrete):
                return [
                    self.at_edge(self._forms(place)[-1], c, toss.randomisation)
                    for c in probabilities
                ]
        if place is not None and toss.is_bare and re.search(r"\bor\b", self.text[slice(*place)]):
            self.fail("put a comma before the part that is left to chance", place)
        whole, self.text = self.text, rest
        try:
            has_rest = rest[slice(*span)].strip()
            sures = [claim.step[0] for claim in self._claims(span)] if has_rest else [NOWHERE]
        finally:
            self.text = whole
        if place is None:  # "otherwise": all that no clause has given to a hypothesis
            actions = {clause.action for clause in clauses(rest, span, self.vocabulary.hypotheses)}
            if len(actions) > 1:
                self.fail(_WHERE, toss.randomisation)
            is_null = actions == {0}
            parts = [(NOWHERE, sure) if is_null else (sure, negated(sure)) for sure in sures]
        elif self.text[slice(*place)].strip():
            parts = [(sure, self._forms(place)[-1]) for sure in sures]
        else:
            return [self.at_edge(s, c, toss.randomisation) for s in sures for c in probabilities]
        return [RuleClaim((*part, rho)) for part in parts for rho in probabilities]

    def at_edge(self, sure: Formula, rho: Formula, span: TextSpan) -> RuleClaim:
        """x > 7 with a chance and no place for it: the chance belongs to x = 7."""
        links = [link for n in sure.walk() if isinstance(n, Comparison) for link in n.links()]
        is_strict = links and all("=" not in relation for _, relation, _ in links)
        if not (self.vocabulary.is_discrete and is_strict):
            self.fail(_WHERE, span)
        return RuleClaim((sure, _either([compare(a, "=", b) for a, _, b in links]), rho))

    def _test_function(self, cases: list[tuple[TextSpan, TextSpan | None]]) -> list[RuleClaim]:
        """The probability of deciding H1, case by case."""
        regions: dict[Formula, list[Formula]] = {}
        for value, where in cases:
            earlier = [condition for some in regions.values() for condition in some]
            condition = negated(_either(earlier)) if where is None else self._forms(where)[-1]
            regions.setdefault(self.chain(value)[0], []).append(condition)
        sure, probabilities = (
            _either(regions.get(ONE, [])),
            [v for v in regions if v not in (ZERO, ONE)],
        )
        if len(probabilities) > 1 or len(self.vocabulary.hypotheses) > 2:
            self.fail("a test function may take the values 0, 1 and one chance", cases[0][0])
        toss = (_either(regions[probabilities[0]]), probabilities[0]) if probabilities else ()
        is_stated = ZERO in regions and all(where for _, where in cases)
        forms = [sure, negated(_either(regions[ZERO]))] if is_stated else [sure]
        return [RuleClaim((form, *toss)) for form in forms]

    def _forms(self, span: TextSpan) -> list[Formula]:
        *earlier, last = self.parts(
            span, rf"{_EQUIVALENT}|(?<=[)\]}}])\s*=(?=\s*[({{\[][^()]*,)(?<!\d\)=)(?<!\d\) =)"
        )
        forms = []
        for part in earlier:
            with suppress(ReadError):
                forms += self._condition(part)
        return forms + self._condition(last)

    def _condition(self, span: TextSpan) -> list[Formula]:
        text = self.text
        if (match := re.compile(r"\s*=").match(text, *span)) is not None:
            text = blanked(text, match.span())
        parser = self.parser(span, text)
        condition = parser.region()
        parser.finish()
        try:
            first, last = (
                _one_side(condition, i, self.vocabulary.allows_equations) for i in (0, -1)
            )
        except ValueError as error:
            self.fail(str(error), span)
        forms = []
        with suppress(ReadError):
            forms += [self.finished(parser, first)] if first != last else []
        return [*forms, self.finished(parser, last)]


def _either(conditions: list[Formula]) -> Formula:
    return conditions[0] if len(conditions) == 1 else AnyOf(tuple(conditions))


def _one_side(condition: Formula, end: int, allows_equations: bool) -> Formula:
    """x > a = b as x > a, or as x > b."""
    if isinstance(condition, AllOf | AnyOf):
        return condition.map(lambda part: _one_side(part, end, allows_equations))
    assert isinstance(condition, Comparison)
    if allows_equations and (set(condition.relations) == {"="} or condition.relations == ("!=",)):
        return condition
    relations = tuple(relation for relation in condition.relations if relation != "=")
    if not relations or "!=" in relations:
        raise ValueError("a region is an inequality such as x > 1, or an interval")
    places = [
        sum(r != "=" for r in condition.relations[:i]) for i in range(len(condition.operands))
    ]
    groups = groupby(zip(places, condition.operands, strict=True), key=lambda pair: pair[0])
    return Comparison(tuple(list(group)[end][1] for _, group in groups), relations)
