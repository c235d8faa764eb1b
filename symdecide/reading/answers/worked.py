"""A worked solution as lines: a step a line, or the rows of LaTeX displays."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symdecide.errors import InputError
from symdecide.reading.answers.cleaning import padded

MOST_LINES = 200

_DISPLAY = re.compile(
    r"\\begin\{((?:align|alignat|aligned|gather|equation|eqnarray|multline|split)\*?)\}(?:\{\d\})?"
    r"(.*?)(?:\\end\{\1\}|\Z)|(?<!\\)\\\[(?![A-Z][a-z]+\])(.*?)(?:\\\]|\Z)|\$\$(.*?)(?:\$\$|\Z)",
    re.DOTALL,
)
_ROW_END = re.compile(r"\\\\\*?(?:\[\d+\w\w\])?")
_NOT_A_STEP = re.compile(
    r"\\(?:documentclass|usepackage|(?:sub)*section|title|author|newcommand|intertext)\b.*"
    r"|^[ \t]*(?:#|%|```).*|[ \t]#[ \t].*|(?<![\\\d])(?<!\d )%.*"
    r"|^[ \t]*(?:\(?\d{1,3}[.)]|[*•]|\\item|(?i:step)[ ]\d+[:.])[ \t]+(?=[\w\\$=(])",
    re.MULTILINE,
)
_REASON = re.compile(r"(?:&&|\\q?quad)\s*\(?\\text\{[^{}]*\}\)?\s*$")


class WorkedLine(NamedTuple):
    number: int  # in the file
    text: str


def worked_lines(text: str) -> list[WorkedLine]:
    """A line that opens with + or - goes on with the one before."""
    text = _NOT_A_STEP.sub(padded, text)
    lines: list[WorkedLine] = []
    for start, row in _rows(text):
        words = _REASON.sub("", row) if "\\text" in row[-200:] and len(row) < 2000 else row
        words = " ".join(re.sub(r"&(?=\s*[=<>≈≤≥\\+-])|(?<=[=<>])\s*&|^\s*&", " ", words).split())
        words = words.rstrip(",")
        if lines and re.match(r"(?:\\q?quad )?[-+−] ", words) and not re.search("[=<>]", words):
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {words}")
        elif words:
            place = start + len(row) - len(row.lstrip())
            lines.append(WorkedLine(text.count("\n", 0, place) + 1, words))
        if len(lines) > MOST_LINES:
            raise InputError(f"a worked solution may have up to {MOST_LINES} steps")
    return lines


def _rows(text: str) -> Iterator[tuple[int, str]]:
    at = 0
    for display in _DISPLAY.finditer(text):
        yield from _cut(text, at, display.start(), re.compile(rf"\n|{_ROW_END.pattern}"))
        yield from _cut(text, *display.span(display.lastindex or 0), _ROW_END)
        at = display.end()
    yield from _cut(text, at, len(text), re.compile(rf"\n|{_ROW_END.pattern}"))


def _cut(text: str, start: int, end: int, joint: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    for match in joint.finditer(text, start, end):
        yield start, text[start : match.start()]
        start = match.end()
    yield start, text[start:end]
