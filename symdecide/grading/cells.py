"""An answer as the student typed it, from the cell that an export made of it."""

import html
import json
import re
from contextlib import suppress

# Gradescope wraps the fields of a question as {"0"=>"text"}.
_ONE_FIELD = re.compile(r'\{"0" ?(?:=>|:) ?("(?:[^"\\]|\\.)*+")\}')
# A formula question in Canvas lists the student's numbers first: mu1=>75,sigma=>8,67.5
_CANVAS_VALUE = re.compile(r"([A-Za-z]\w*)=>(-?[0-9.]+(?:e[+-]?[0-9]+)?),")
_HTML = re.compile(r"<(?:p|div|span)[ >]")
_HTML_PARTS = (
    (r'<img\b[^<>]*\bdata-equation-content="([^"<]*)"[^<>]*>', r"\1"),
    (r"<sup>([^<>]*)</sup>", r"^(\1)"),
    (r"<sub>([^<>]*)</sub>", r"_{\1}"),
    (r"</(?:p|div)>|<br ?/?>", "\n"),
    (r"</?(?:p|div|span|em|strong|b|i|code)(?: [^<>]*)?>", ""),
)
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(
    rf"\d{{4}}-\d\d-\d\d(?: [\d:]+)?|\d\d?-(?:{_MONTH})(?:-\d+)?|(?:{_MONTH})-\d\d"
    r"|\d\d?/\d\d?/(?:19|20)\d\d|\d\d\.\d\d\.\d{4}|\d\d:\d\d:\d\d",
    re.IGNORECASE,
)
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|Err:\d+")


def typed_answer(cell: str) -> str:
    if field := _ONE_FIELD.fullmatch(cell):
        with suppress(ValueError):
            cell = json.loads(field[1]).encode(errors="replace").decode()
    if _HTML.match(cell):
        for pattern, replacement in _HTML_PARTS:
            cell = re.sub(pattern, replacement, cell)
        cell = html.unescape(cell)
    # An apostrophe keeps a spreadsheet from calculating, and = is how one begins a formula.
    return re.sub(r"^'(?=[=+\-@])", "", cell.strip()).removeprefix("=").strip() or cell.strip()


def split_values(cell: str) -> tuple[dict[str, str], str]:
    """The student's own numbers that Canvas puts before an answer, and the answer."""
    values, start = {}, 0
    while match := _CANVAS_VALUE.match(cell, start):
        values[match[1]], start = match[2], match.end()
    return values, cell[start:].replace("\\,", ",") if values else cell


def damage(answer: str) -> str | None:
    """Why the cell no longer holds what was typed, if a spreadsheet has changed it."""
    if _DATE.fullmatch(answer):
        return "A spreadsheet seems to have turned this answer into a date. See the original."
    if _SPREADSHEET_ERROR.fullmatch(answer):
        return "A spreadsheet took this answer for a formula, and lost it. See the original."
    return None
