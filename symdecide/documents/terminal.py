"""Unicode text for a terminal."""

import textwrap
import unicodedata

from symdecide.derivation.blocks import Box, Chain, Display, Heading, Paragraph, Table, Text
from symdecide.documents.document import Document, Row, rows_of, runs
from symdecide.formula.tree import Formula, Sum
from symdecide.notation import as_unicode

WIDTH = 88
INDENT = "    "
_UNBROKEN = "\0"


def columns(text: str) -> int:
    """The number of terminal cells that the text takes."""
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(bool(unicodedata.combining(c)) for c in text)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def words(text: Text, space: str = " ") -> str:
    return "".join(p if isinstance(p, str) else as_unicode(p).replace(" ", space) for p in text)


def to_terminal(document: Document) -> str:
    pieces = (
        []
        if document.fragment
        else [f"{document.title}\n{'═' * min(WIDTH, columns(document.title))}"]
    )
    for block in runs(document.blocks):
        match block:
            case Heading(text, level):
                title = words(text)
                pieces.append(
                    f"{title}\n{'─' * min(WIDTH, columns(title))}" if level == 1 else f"▸ {title}"
                )
            case Paragraph(text):
                filled = textwrap.fill(
                    words(text, _UNBROKEN), WIDTH, break_long_words=False, break_on_hyphens=False
                )
                pieces.append(filled.replace(_UNBROKEN, " "))
            case Display(lines):
                pieces.append("\n".join(INDENT + words(line) for line in lines))
            case Box(lines):
                pieces.append(_box([words(line) for line in lines]))
            case Table():
                pieces.append(table(block))
            case list():
                pieces.append(_chains(block))
    return "\n\n".join(pieces) + "\n"


def _box(lines: list[str]) -> str:
    width = max(map(columns, lines))
    framed = [f"│ {_padded(line, width)} │" for line in lines]
    return "\n".join(
        INDENT + line for line in (f"┌{'─' * (width + 2)}┐", *framed, f"└{'─' * (width + 2)}┘")
    )


def table(block: Table) -> str:
    rows = [[words(cell) for cell in row] for row in (block.header, *block.rows)]
    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["─" * width for width in widths])
    lines = ("   ".join(map(_padded, row, widths)) for row in rows)
    return "\n".join(INDENT + line.rstrip() for line in lines)


def _width(formula: Formula) -> float:
    return columns(as_unicode(formula))


def _chains(chains: list[Chain]) -> str:
    rows = [row for chain in chains for row in rows_of(chain, WIDTH - len(INDENT), _width)]
    margin = max(int(_width(row.left)) + 1 if row.left else 0 for row in rows)
    return "\n".join(line for row in rows for line in _row(row, margin))


def _row(row: Row, margin: int) -> list[str]:
    lines = [INDENT + _padded(as_unicode(row.left) if row.left else "", margin)]
    for relation, formula in row.parts:
        lines[-1] += " " * (lines[-1][-1] != " ") + as_unicode.signs.get(relation, " ")
        for term in (
            as_unicode.terms(formula) if isinstance(formula, Sum) else [as_unicode(formula)]
        ):
            if columns(lines[-1] + term) >= WIDTH and term[0] in "+−" and term[1] == " ":
                lines.append(" " * (len(INDENT) + margin + 3))
            lines[-1] += " " + term
    if row.reason:
        reason = f"[{words(row.reason)}]"
        if columns(lines[-1] + reason) + 2 > WIDTH:
            lines.append("")
        lines[-1] = _padded(lines[-1], WIDTH - columns(reason)) + reason
    return lines
