"""PDF by way of Typst, which comes as a wheel with its own fonts."""

from collections.abc import Sequence
from importlib.util import find_spec
from itertools import pairwise

from symdecide.derivation.blocks import Box, Chain, Display, Figure, Heading, Paragraph, Table, Text
from symdecide.documents.document import Document, asset_text, cells_of, runs
from symdecide.documents.lines import Piece, Run, broken_cells, chain_lines, joined, spelled
from symdecide.documents.widths import PAGE
from symdecide.errors import UnsupportedError
from symdecide.figures.images import image
from symdecide.notation.typst import Typst, typst_string

as_typst = Typst()
_NOTHING = 'class("normal", zws)'  # after which a sign is spaced as between two terms


def require_typst() -> None:
    if find_spec("typst") is None:
        raise UnsupportedError(
            'a PDF needs the pdf extra: pip install "symdecide[pdf]", or pip install typst. '
            "A .html file is typeset too, and needs nothing more."
        )


def to_pdf(document: Document) -> bytes:
    require_typst()
    import typst

    source = to_typst(document).encode()
    # The system's fonts take long to scan, and only some alphabets in users' words need them.
    words = [document.title, *(line for line in source.decode().split('#"')[1:])]
    is_exotic = any("\u052f" < c < "\u1e00" or c > "\u2bff" for part in words for c in part)
    pdf = typst.compile(source, ignore_system_fonts=not is_exotic)
    assert isinstance(pdf, bytes)
    return pdf


def to_typst(document: Document) -> str:
    title = typst_string(document.title)
    pieces = [asset_text("page.typ"), f"#set document(title: {title}, date: none)"]
    if not document.fragment:
        pieces.append(f"#title[{_words(document.title)}]")
    for block, following in pairwise([*runs(document.blocks), None]):
        match block:
            case Heading(text, level):
                pieces.append(f"#heading(level: {level})[{_text(text, 'bold')}]")
            case Paragraph(text) if isinstance(following, list | Display | Table):
                pieces.append(f"#lead[{_text(text)}]")
            case Paragraph(text):
                pieces.append(f"#par[{_text(text)}]")
            case Display():
                cells = cells_of(block)
                pieces.append(f"#grid-of({len(cells[0])}, false, {_cells(cells)})")
            case Box(lines):
                pieces.append(f"#boxed({_cells([(line,) for line in lines])})")
            case Table(header, rows):
                pieces.append(f"#grid-of({len(header)}, true, {_cells([header, *rows])})")
            case Figure(_, caption, _, size):
                data = typst_string(image(block, "svg").decode())
                pieces.append(f"#picture(bytes({data}), {size[0]}in, [{_text(caption)}])")
            case list():
                pieces.append(_chains(block))
    return "\n\n".join(pieces) + "\n"


def _words(words: str) -> str:
    return "#" + typst_string(words.replace("'", "’")) + ";"


def _text(text: Text, style: str = "inline") -> str:
    opening, closing = ("bold(", ")") if style == "bold" else ("", "")
    return "".join(
        _words(p) if isinstance(p, str) else f"${opening}{as_typst(p).strip()}{closing}$"
        for p in text
    )


def _displayed(pieces: Sequence[Piece], lead: str = "") -> str:
    start = lead or (_NOTHING if pieces[0].sign else "")
    return f"$display({start} {joined(pieces, as_typst)})$"


def _cell(lines: list[Run]) -> str:
    shown = [f"box[{spelled(run, _words, _displayed)}]" for run in lines]
    rest = (f"h(1em) + {line}" for line in shown[1:])
    return f"stack(spacing: 0.7em, {', '.join([shown[0], *rest])})" if shown[1:] else shown[0]


def _cells(rows: Sequence[Sequence[Text]]) -> str:
    cells = broken_cells(rows, PAGE._replace(room=74), 2.2)
    return ",\n  ".join(", ".join(map(_cell, row)) for row in cells)


def _chains(chains: list[Chain]) -> str:
    rows = []
    for left, relation, pieces, reason in chain_lines(chains, PAGE):
        before = f"$display({as_typst(left)})$" if left else "[]"
        if relation in ("", "<=>"):
            before, lead = "$⟺$" if relation else "[]", "quad"
        else:
            lead = f"wide {_NOTHING}" if relation is None else as_typst.signs[relation]
        rows.append(f"({before}, {_displayed(pieces, lead)}, [{_text(reason)}])")
    return "#chain(\n  " + ",\n  ".join(rows) + ",\n)"
