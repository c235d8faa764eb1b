"""The distributions, one short file each, and reading one from text."""

import inspect
from typing import Any

from symdecide.errors import InputError, quoted, suggestion
from symdecide.families.base import Family
from symdecide.families.normal import Normal
from symdecide.families.vector import vector_parts
from symdecide.formula.tree import Formula
from symdecide.reading.parser import Parser

FAMILIES: tuple[type[Family], ...] = (Normal,)
_EXAMPLE = "write one as N(mean, variance), such as N(0, 1)"


def read_family(item: Any) -> Family:
    """A distribution, or its text such as N(0, sd=2)."""
    if isinstance(item, Family):
        return item
    if not isinstance(item, str):
        raise InputError(f"{quoted(item)} is not a distribution: {_EXAMPLE}")
    if (parts := vector_parts(item)) is not None:
        return Normal(*parts)
    parser = Parser(item.rpartition("~")[2] if item.partition("~")[0].strip() in "xX" else item)
    head = parser.accept("name", "function")
    opening = parser.accept("(", "[", "{")
    if head is None or opening is None:
        parser.fail(f"this is not a distribution: {_EXAMPLE}", head)
    known = {name.lower(): family for family in FAMILIES for name in family.spellings}
    if head.text.lower() not in known:
        names = ", ".join(family.__name__ for family in FAMILIES)
        parser.fail(f"unknown distribution '{head.text}'. Supported: {names}; {_EXAMPLE}", head)
    family = known[head.text.lower()]
    positional, keywords = _arguments(parser, family)
    parser.close(opening)
    parser.finish()
    try:
        inspect.signature(family.__init__).bind(None, *positional, **keywords)
    except TypeError:
        parser.fail(f"too many parameters: {_EXAMPLE}. A decimal has a point, not a comma.", head)
    return family(*positional, **keywords)


def _arguments(parser: Parser, family: type[Family]) -> tuple[list[Formula], dict[str, Formula]]:
    names = list(inspect.signature(family.__init__).parameters)[1:]
    positional: list[Formula] = []
    keywords: dict[str, Formula] = {}
    while True:
        token = parser.token
        if token.kind == "name" and parser.tokens[parser.at + 1].kind == "=":
            key = token.text.lower()
            if key not in names:
                parser.fail(f"unknown parameter '{token.text}'. {suggestion(key, names)}")
            if key in keywords:
                parser.fail(f"'{key}' is given twice")
            parser.at += 2
            keywords[key] = parser.expression()
        else:
            positional.append(parser.expression())
        if not parser.accept(","):
            return positional, keywords
