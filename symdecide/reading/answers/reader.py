"""A whole typed answer: its labels, its chain of steps, its lists and its own definitions."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NoReturn

from symdecide.errors import ReadError
from symdecide.formula.conditions import AllOf, AnyOf, Comparison
from symdecide.formula.tree import Formula, Named, Negative, Symbol
from symdecide.reading.answers.cleaning import (
    Span,
    blanked,
    cleaned,
    closing,
    padded,
    split,
    stripped,
)
from symdecide.reading.answers.expressions import AnswerParser
from symdecide.reading.answers.phrases import clauses, unstacked
from symdecide.reading.answers.regions import EVERYWHERE, NOWHERE, RegionParser, negated
from symdecide.reading.answers.tokens import AnswerLexer
from symdecide.reading.answers.vocabulary import Vocabulary
from symdecide.reading.lexer import LONGEST_TEXT

MOST_STEPS = 12
MOST_NODES = 600
SECONDS = 1.0  # of processor time

EQUALS = r"(?<![<>!=])(?::=|==?)(?![<=])|≈"
INEQUALITY = r"[<>≤≥⩽⩾≦≧≷≶∈∉]|\\[lg](?:t|eq?|eqslant)(?![a-z])"
_CHAIN = rf"{EQUALS}|[:⇒]|\b(?:is|are|equals|i\.e\.|so)(?!\w)"
_HEDGES = re.compile(
    r"\b(?:approximately|approx\b\.?(?!\s*\()|about|roughly|around|circa)", re.IGNORECASE
)
_REMARK = re.compile(r"(?<=\s)\((?:[A-Za-z]{2,}[ -]|[Qa][ -]|\d )+[A-Za-z.]{2,}\)\s*$")
_ALSO_PERCENT = re.compile(r"(?<=\d)(?:\s\s*\(|,?\s+or\s)\s*([\d.,]+\s*%)\)?\s*$")
DEFINITION = r"\s*\\?[^\W\d][\w{}'′]*\s*=(?!=)"

Step = tuple[Formula, ...]  # one value or one condition, or several thresholds


@dataclass(frozen=True)
class Answer:
    """Steps that are all claimed to be the answer. `doubt` says where custom chose a reading."""

    steps: tuple[Step, ...]
    doubt: ReadError | None = None


def read_answer(typed: str, kind: str, vocabulary: Vocabulary, other_way: bool = False) -> Answer:
    """Read a "value", a "list" of thresholds or a "region"."""
    reader = AnswerReader(typed, vocabulary, other_way)
    if (comma := re.search(r"(?<=\d),\d", reader.text)) is None:
        return reader.answer(kind)
    readings, errors = [], []
    for each in (reader, AnswerReader(typed, vocabulary, other_way, comma=True)):
        try:
            readings.append(each.answer(kind))
        except ReadError as error:
            if "comma is ambiguous" in error.cause:
                raise
            errors.append(error)
    if not readings:
        raise max(errors, key=lambda error: error.position)
    listed, decimal = readings[0], readings[-1]
    if kind != "list" or re.search(r"\d\.\d", reader.text) or listed.steps == decimal.steps:
        return listed
    if len(listed.steps[-1]) != vocabulary.cuts:
        return decimal
    # Where there are two thresholds, -1,3 is usually both of them, and 1,36 the t of |x| > t.
    is_listed = vocabulary.cuts > 2 or isinstance(listed.steps[-1][0], Negative)
    cause = "this comma is ambiguous: write a decimal with a point, or a list with a space after it"
    chosen = listed if is_listed != other_way else decimal
    return replace(chosen, doubt=ReadError(cause, typed, comma.start()))


class AnswerReader:
    def __init__(
        self, typed: str, vocabulary: Vocabulary, other_way: bool = False, comma: bool = False
    ) -> None:
        if len(typed) > LONGEST_TEXT:
            cause = f"this answer is too long: the limit is {LONGEST_TEXT:,} characters"
            raise ReadError(cause, typed, LONGEST_TEXT)
        self.typed, self.vocabulary = typed, vocabulary
        self.other_way, self.comma = other_way, comma
        self.text = unstacked(_REMARK.sub(padded, _HEDGES.sub(padded, cleaned(typed))))
        self.text = _ALSO_PERCENT.sub(lambda m: padded(m, f"={m[1]}"), self.text)
        self.definitions: dict[Formula, Formula] = {}
        self.doubts: list[ReadError] = []
        self.deadline = time.thread_time() + SECONDS

    def fail(self, cause: str, span: Span) -> NoReturn:
        raise ReadError(cause, self.typed, stripped(self.text, span)[0])

    def answer(self, kind: str) -> Answer:
        if not self.text.strip():
            self.fail("the answer is empty", (0, 0))
        span = self._without_definitions(kind)
        if kind == "region" or (kind == "list" and re.search(INEQUALITY, self.text[: span[1]])):
            steps: list[Step] = [(condition,) for condition in self.regions(span)]
        else:
            steps = self.thresholds(span) if kind == "list" else [(f,) for f in self._chain(span)]
        return Answer(tuple(steps), self.doubts[0] if self.doubts else None)

    def parts(self, span: Span, pattern: str) -> list[Span]:
        parts = split(self.text, span, pattern)
        if len(parts) > MOST_STEPS:
            self.fail(f"this has too many parts: the limit is {MOST_STEPS}", parts[MOST_STEPS])
        return parts

    def _parser(self, span: Span, text: str | None = None) -> RegionParser:
        lexer = AnswerLexer(self.typed, text or self.text, span, self.vocabulary, self.comma)
        return RegionParser(lexer, self.other_way, self.deadline)

    def _finished(self, parser: AnswerParser, formula: Formula) -> Formula:
        parser.require_known(formula)
        self.doubts += parser.doubts
        formula = formula.substitute(self.definitions) if self.definitions else formula
        if any(count > MOST_NODES for count, _ in enumerate(formula.walk())):
            parser.fail(f"this is too long: the limit is {MOST_NODES} terms", parser.tokens[0])
        return formula

    def expression(self, span: Span, text: str | None = None) -> Formula:
        parser = self._parser(span, text)
        try:
            formula = parser.expression()
            parser.finish()
        except ReadError as error:
            if re.match(r"\s*[A-Za-z']{2,} +[A-Za-z']{2,}\b", self.text[span[0] : span[1]]):
                names = [t for t in parser.tokens[:2] if t.kind == "name"]
                if not any(self.vocabulary.known(name.text) for name in names):
                    self.fail("this is not a number or a formula", span)
            raise error
        return self._finished(parser, formula)

    def name(self, span: Span) -> Symbol | None:
        """The one symbol that the span holds, known or not."""
        words = replace(self.vocabulary, symbols=frozenset(), either_case=frozenset())
        with suppress(ReadError):
            *tokens, _ = AnswerLexer(self.typed, self.text, span, words).tokens()
            if len(tokens) == 1 and isinstance(tokens[0].node, Symbol):
                return tokens[0].node
        return None

    def define(self, name: Symbol, formula: Formula) -> None:
        self.definitions[name] = Named(name, formula)
        self.vocabulary = replace(
            self.vocabulary,
            symbols=self.vocabulary.symbols | {name.name},
            refused={k: why for k, why in self.vocabulary.refused.items() if k != name.name},
        )

    def _without_definitions(self, kind: str) -> Span:
        """Take in "where d = ...", and return what comes before it."""
        opening = r",?\s(?:where|with)\b" + ("" if kind == "list" else "|[,;]")
        span = stripped(self.text, (0, len(self.text)))
        main, *rest = self.parts(span, rf"(?:{opening})(?={DEFINITION})")
        joint = rf"(?:[,;]|\band\b)(?={DEFINITION})"
        for part in reversed([each for some in rest for each in self.parts(some, joint)]):
            label, *_ = self.parts(part, EQUALS)
            name = self.name(label) or self.fail("only a name can be defined", label)
            if name.name in self.vocabulary.either_case:
                self.fail(f"{name.name} is a symbol of the problem, and cannot be set", label)
            self.define(name, self._chain(part)[-1])
        return main

    def _chain(self, span: Span, text: str | None = None) -> list[Formula]:
        """The sides of a = b ≈ c. Before the last, whatever has no value here is a label."""
        *earlier, last = self.parts(span, _CHAIN)
        formulas: list[Formula] = []
        for part in earlier:
            if re.fullmatch(r"\s*\\?\w+\s*(?:\^\{?2\}?|²|\*\*2)\s*", self.text[part[0] : part[1]]):
                if part == earlier[-1] or not any(map(self.name, earlier)):
                    self.fail("this gives a square: solve for the quantity itself", part)
                formulas = []
            elif formulas or self.name(part) is None:
                with suppress(ReadError):
                    formulas.append(self.expression(part, text))
        return [*formulas, self.expression(last, text)]

    def thresholds(self, span: Span) -> list[Step]:
        span = self.parts(span, r"⇒|\b(?:so|hence|thus|therefore)\b")[-1]
        start, end = stripped(self.text, self.parts(span, _CHAIN)[-1])
        separator = r";|\band\b|\bor\b|&|\n|" + (r",(?!\d)|(?<!\d)," if self.comma else ",")
        is_bracketed = start < end - 1 == closing(self.text, start)
        if is_bracketed and self.parts((start + 1, end - 1), separator)[1:]:
            span = start + 1, end - 1
        chains = []
        for part in self.parts(span, rf"(?:{separator})(?:\s*and\b)?"):
            words = self.text[part[0] : part[1]]
            signs = ("-+", "+-") if re.search("[±∓]", words) else ("+-",)
            for pair in signs:
                chains.append(self._chain(part, self.text.translate(str.maketrans("±∓", pair))))
        firsts, lasts = (tuple(chain[end] for chain in chains) for end in (0, -1))
        if len(chains) == 1:
            return [(formula,) for formula in chains[0]]
        return [lasts] if firsts == lasts else [firsts, lasts]

    def regions(self, span: Span) -> list[Formula]:
        """Each stated form of the set on which H1 is decided."""
        names = self.vocabulary.hypotheses
        conditions: list[Formula] = []
        for part, action, constant in clauses(self.text, span, names)[:MOST_STEPS]:
            if action != 1 and (action or len(names) > 2):
                self.fail("give only the region in which H1 is decided", span)
            found = self._forms(part) if constant is None else [EVERYWHERE if constant else NOWHERE]
            conditions += found if action else map(negated, found)
        return conditions

    def _forms(self, span: Span) -> list[Formula]:
        joint = r",?\s*(?:[⇒⇔]|\b(?:i\.e\.,?|that is,?|so\b|(?:or )?equivalently,?))"
        *earlier, last = self.parts(span, rf"{joint}|(?<=[)\]}}])\s*=(?=\s*[({{\[][^()]*,)")
        forms = []
        for part in earlier:
            with suppress(ReadError):
                forms += self._condition(part)
        return forms + self._condition(last)

    def _condition(self, span: Span) -> list[Formula]:
        text = self.text
        if (match := re.compile(r"\s*=").match(text, *span)) is not None:
            text = blanked(text, match.span())
        parser = self._parser(span, text)
        condition = parser.region()
        parser.finish()
        try:
            first, last = (
                _one_side(condition, end, self.vocabulary.allows_equations) for end in (0, -1)
            )
        except ValueError as error:
            self.fail(str(error), span)
        forms = []
        with suppress(ReadError):
            forms += [self._finished(parser, first)] if first != last else []
        return [*forms, self._finished(parser, last)]


def _one_side(condition: Formula, end: int, allows_equations: bool) -> Formula:
    """x > a = b as x > a, or as x > b."""
    if isinstance(condition, AllOf | AnyOf):
        return condition.map(lambda part: _one_side(part, end, allows_equations))
    assert isinstance(condition, Comparison)
    if allows_equations and condition.relations in (("=",), ("!=",)):
        return condition
    relations = tuple(relation for relation in condition.relations if relation != "=")
    if not relations or "!=" in relations:
        raise ValueError("a region is an inequality such as x > 1, or an interval")
    places = [
        sum(r != "=" for r in condition.relations[:i]) for i in range(len(condition.operands))
    ]
    groups = groupby(zip(places, condition.operands, strict=True), key=lambda pair: pair[0])
    return Comparison(tuple(list(group)[end][1] for _, group in groups), relations)
