"""Regions as inequalities, intervals, unions and set-builder notation."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from symdecide.errors import ReadError
from symdecide.formula.conditions import (
    EVERYWHERE,
    NOWHERE,
    AllOf,
    AnyOf,
    Comparison,
    compare,
    conjunction,
    disjunction,
    negated,
)
from symdecide.formula.tree import INFINITY, Formula, X
from symdecide.reading.answers.sums import SumParser
from symdecide.reading.lexer import Token

Read = TypeVar("Read")

_MEMBERSHIP = ("in", "outside", "between")


class RegionParser(SumParser):
    def region(self) -> Formula:
        """Inequalities, intervals and sets, in any mix, as one condition."""
        kinds = [token.kind for token in self.tokens[:2]]
        if self.at == 0 and self.vocabulary.is_discrete and kinds == ["number", ","]:
            return self._values()
        parts = [self._intersection()]
        while joint := self.accept("or", "|", ",", ";"):
            if joint.kind in ",;" and (more := self._more_values(parts[-1])):
                parts.append(more)
                continue
            if joint.kind in ",;" and not self.accept("or"):
                self._doubt("this comma could mean 'and' or 'or': write the word", joint)
                if self.other_way:
                    parts.append(AllOf((parts.pop(), self._intersection())))
                    continue
            parts.append(self._intersection())
        return disjunction(parts)

    def _more_values(self, before: Formula) -> Formula | None:
        """The rest of x = 0, 1, 2."""
        is_value = isinstance(before, Comparison) and before.relations == ("=",)
        if not (is_value and self.vocabulary.is_discrete and self.token.kind in ("number", "…")):
            return None
        subject, last = before.children()
        self.at -= 1
        return AnyOf(tuple(self._listed(subject, last)))

    def _intersection(self) -> Formula:
        parts = [self._piece()]
        while joint := self.accept("and", "∖"):
            parts.append(negated(self._piece()) if joint.kind == "∖" else self._piece())
        parts = [part for part in parts if part != EVERYWHERE] or [EVERYWHERE]
        return conjunction(parts)

    def _piece(self) -> Formula:
        with self.nested():
            if self.accept("∅"):
                return NOWHERE
            if self.token.text == "Interval":
                self.at += 1
            if self.accept("not"):
                return negated(self._piece())
            following = self.tokens[min(self.at + 1, len(self.tokens) - 1)].kind
            if self.token.node == self.vocabulary.variable and following in _MEMBERSHIP:
                self.at += 1
            if self.vocabulary.components and self.vocabulary.allows_equations:
                with suppress(ReadError):
                    return self._first_of(self._points)
            if word := self.accept(*_MEMBERSHIP):
                return self._membership(word)
            if self.token.text == "R" and following in ("∖", "-", "end", ":", "|"):
                self.at += 1
                return negated(self._piece()) if self.accept("-") else EVERYWHERE
            return self._first_of(self._inequality, self._interval, self._set)

    def _points(self) -> Formula:
        """(1, 0) or {(1, 0), (1, 1)}, perhaps after "x =" or "(x1, x2) in"."""
        components = self.vocabulary.components
        start = self.at
        with suppress(ReadError):
            subject = [self.token.node] if self.token.node == X else self._first_of(self._tuple)
            self.at += subject == [X]
            if subject not in ([X], list(components)) or not self.accept("=", "in"):
                self.at = start
        opening, points = self.accept("{"), [self._tuple()]
        while opening and self.accept(",", ";"):
            points.append(self._tuple())
        if opening:
            self.close(opening)
        if any(len(p) != len(components) or INFINITY in p or -INFINITY in p for p in points):
            self.fail("expected a value of each component")
        parts = [
            AllOf(tuple(compare(x, "=", value) for x, value in zip(components, point, strict=True)))
            for point in points
        ]
        return disjunction(parts)

    def _tuple(self) -> list[Formula]:
        opening = self.accept("(", "[") or self.fail("expected a bracket here")
        entries = [self.expression()]
        while self.accept(","):
            entries.append(self.expression())
        self.close(opening)
        return entries

    def _membership(self, word: Token) -> Formula:
        if word.kind != "between":
            if word.kind == "in":
                return self._piece()
            return negated(self.region())
        low = self.expression()
        if not self.accept("and"):
            self.fail("expected 'and' here")
        if self.vocabulary.is_discrete:
            self._doubt("'between' may or may not include its ends: use < or <=", word)
        sign = "<=" if self.vocabulary.is_discrete and not self.other_way else "<"
        return compare(low, sign, self.vocabulary.variable, sign, self.expression())

    def _first_of(self, *readers: Callable[[], Read]) -> Read:
        """The first reading that works, or else the error of the one that got furthest."""
        state, errors = (self.at, self.depth, self.in_bars), []
        for read in readers:
            try:
                return read()
            except ReadError as error:
                errors.append((self.at, error))
                self.at, self.depth, self.in_bars = state
        raise max(errors, key=lambda entry: entry[0])[1]

    def _inequality(self) -> Formula:
        if self.at == 0 and (sign := self.accept("<", ">", "<=", ">=")):
            return compare(self.vocabulary.variable, sign.kind, self.expression())
        start, node = self.token, self._comparison()
        if not isinstance(node, Comparison):
            self.fail("a region is an inequality such as x > 1, or an interval", start)
        return node

    def _interval(self) -> Formula:
        opening = self.accept("(", "[", "]") or self.fail("expected an interval here")
        low = self.expression()
        if not self.accept(",", ";"):
            self.fail("expected ',' here")
        ends = [i for i, t in enumerate(self.tokens) if i > self.at and t.kind == "["]
        if ends and self.tokens[ends[0] + 1].kind in ("end", "or"):  # as in ]0, 1[
            self.tokens[ends[0]] = self.tokens[ends[0]]._replace(kind=")")
        high = self.expression()
        closing = self.accept(")", "]") or self.fail("this interval is never closed", opening)
        chain: list[Formula | str] = [self.vocabulary.variable]
        if low.value != -INFINITY.value:
            chain = [low, "<=" if opening.kind == "[" else "<", *chain]
        if high.value != INFINITY.value:
            chain += ["<=" if closing.kind == "]" else "<", high]
        return compare(*chain) if len(chain) > 1 else EVERYWHERE

    def _set(self) -> Formula:
        opening = self.accept("(", "[", "{") or self.fail("expected a set here")
        if opening.kind == "{" and self.accept("}"):
            return NOWHERE
        if (
            opening.kind == "{"
            and self.vocabulary.is_discrete
            and self.token.kind in ("number", "-")
        ):
            return self._first_of(lambda: self._values(opening), lambda: self._inner(opening))
        return self._inner(opening)

    def _values(self, opening: Token | None = None) -> Formula:
        """The rest of {0, 1}, {0, 1, ..., 5} or {4, 5, ...}."""
        x, first = self.vocabulary.variable, self.expression()
        parts = [compare(x, "=", first), *self._listed(x, first)]
        if opening:
            self.close(opening)
        return disjunction(parts)

    def _listed(self, x: Formula, last: Formula) -> Iterator[Formula]:
        step = 1
        while self.accept(",", ";"):
            if not (dots := self.accept("…")):
                before, last = last, self.expression()
                step = (last - before).value
                yield compare(x, "=", last)
            elif step != 1:
                self.fail("dots stand for each whole number in turn: list these values", dots)
            elif self.accept(",", ";"):
                yield compare(last, "<=", x, "<=", last := self.expression())
            else:
                yield compare(x, ">=", last)

    def _inner(self, opening: Token) -> Formula:
        kinds = [token.kind for token in self.tokens[self.at : self.at + 4]]
        if opening.kind == "{" and kinds[0] == "name":  # {x : ...} and {x in R | ...}
            skipped = 3 if kinds[1:3] == ["in", "name"] else 1
            self.at += (skipped + 1) * (kinds[skipped:][:1] in ([":"], ["|"]))
        inner = self.region()
        self.close(opening)
        if self.accept("^"):
            if self.token.text not in ("c", "C"):
                self.fail("only ^c, for the complement, may follow a set")
            self.at += 1
            return negated(inner)
        return inner
