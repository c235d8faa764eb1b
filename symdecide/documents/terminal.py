"""Unicode text for a terminal."""

import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest

from symdecide.derivation.blocks import Box, Chain, Display, Figure, Heading, Paragraph, Table
from symdecide.documents.document import Document, cells_of, runs
from symdecide.documents.lines import (
    Ruler,
    Run,
    broken,
    broken_cells,
    chain_lines,
    joined,
    margin_of,
    spelled,
)
from symdecide.formula.displays import Text
from symdecide.notation import as_unicode, as_words
from symdecide.notation.words import printable

WIDTH = 88
INDENT = "    "
_UNBROKEN = "\0"


def columns(text: str) -> int:
    """The number of terminal cells that the text takes."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(bool(unicodedata.combining(c)) for c in text)


_RULER = Ruler(WIDTH - len(INDENT), 3, lambda formula: columns(as_unicode(formula)), columns)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def _filled(text: Text) -> str:
    words = as_words(text, _UNBROKEN)
    filled = textwrap.fill(words, WIDTH, break_long_words=False, break_on_hyphens=False)
    return filled.replace(_UNBROKEN, " ")


def _underlined(text: Text, rule: str) -> str:
    title = _filled(text)
    return f"{title}\n{rule * max(map(columns, title.splitlines() or ['']))}"


def to_terminal(document: Document) -> str:
    pieces = [] if document.fragment else [_underlined((document.title,), "═")]
    for block in runs(document.blocks):
        match block:
            case Heading(text, level):
                pieces.append(_underlined(text, "─") if level == 1 else _filled(("▸ ", *text)))
            case Paragraph(text):
                pieces.append(_filled(text))
            case Display():
                pieces.append(_grid(cells_of(block), 2, is_ruled=False))
            case Box(lines):
                pieces.append(_box(lines))
            case Table():
                pieces.append(table(block))
            case Figure(_, caption):
                pieces.append(_filled(("[A figure, in the PDF or HTML: ", *caption, "]")))
            case list():
                pieces.append(_chains(block))
    return "\n\n".join(pieces) + "\n"


def _lines(cell: list[Run]) -> list[str]:
    shown = (spelled(run, printable, lambda pieces: joined(pieces, as_unicode)) for run in cell)
    return [INDENT * (place > 0) + line.rstrip() for place, line in enumerate(shown)]


def _box(texts: tuple[Text, ...]) -> str:
    lines = [line for text in texts for line in _lines(broken(text, _RULER, _RULER.room - 6))]
    width = max(map(columns, lines))
    framed = [f"│ {_padded(line, width)} │" for line in lines]
    return "\n".join(
        INDENT + line for line in (f"┌{'─' * (width + 2)}┐", *framed, f"└{'─' * (width + 2)}┘")
    )


def table(block: Table) -> str:
    return _grid((block.header, *block.rows), 3, is_ruled=True)


def _grid(cells: Sequence[Sequence[Text]], gap: int, is_ruled: bool) -> str:
    groups = [
        list(zip_longest(*map(_lines, row), fillvalue=""))
        for row in broken_cells(cells, _RULER, gap)
    ]
    rows = [row for group in groups for row in group]
    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
    if is_ruled:
        rows.insert(len(groups[0]), tuple("─" * width for width in widths))
    return "\n".join(INDENT + (" " * gap).join(map(_padded, row, widths)).rstrip() for row in rows)


def _chains(chains: list[Chain]) -> str:
    margin, lines = int(margin_of(chains, _RULER)), []
    for left, relation, pieces, reason in chain_lines(chains, _RULER):
        start = _padded(as_unicode(left) if left else "", margin + bool(margin))
        sign = INDENT if relation is None else as_unicode.signs.get(relation, " ")
        lines.append(f"{INDENT}{start}{sign} {joined(pieces, as_unicode)}")
        if reason:
            why = f"[{as_words(reason)}]"
            if columns(lines[-1] + why) + 2 > WIDTH:
                lines.append("")
            lines[-1] = _padded(lines[-1], WIDTH - columns(why)) + why
    return "\n".join(lines)
