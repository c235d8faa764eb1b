"""Markdown with LaTeX mathematics, as GitHub and Jupyter show it."""

import re

from symdecide.derivation.blocks import Box, Chain, Display, Heading, Paragraph, Table, Text
from symdecide.documents.document import Document, runs
from symdecide.documents.typesetting import aligned_lines
from symdecide.notation import as_latex

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "<span>\\$</span>"}


def escaped(words: str) -> str:
    """Users' words as Markdown text: no markup, no HTML and no mathematics."""
    return re.sub(r"[\\`*_\[\]#|~!&<>$]", lambda m: _ENTITIES.get(m[0], "\\" + m[0]), words)


def _math(latex: str) -> str:
    """Markdown takes the backslash from punctuation, and < for the start of a tag."""
    for mark, command in (
        (r"\,", r"\thinspace "),
        (r"\!", ""),
        ("<", r"\lt"),
        (">", r"\gt"),
        ("*", r"\ast"),
    ):
        latex = latex.replace(mark, command)
    return re.sub(r"(?<=[_^])\{(\w)\}", r"\1", latex)


def _text(text: Text) -> str:
    return "".join(escaped(p) if isinstance(p, str) else f"${_math(as_latex(p))}$" for p in text)


def to_markdown(document: Document) -> str:
    pieces = [] if document.fragment else [f"# {escaped(document.title)}"]
    for block in runs(document.blocks):
        match block:
            case Heading(text, level):
                pieces.append(f"{'#' * min(level + 1, 6)} {_text(text)}")
            case Paragraph(text):
                pieces.append(_text(text))
            case Display(lines) if all(len(line) == 1 for line in lines):
                pieces += [f"$$\n{_text(line)[1:-1]}\n$$" for line in lines]
            case Display(lines):
                pieces.append("\n".join(f"- {_text(line)}" for line in lines))
            case Box(lines):
                pieces.append("\n>\n".join(f"> {_text(line)}" for line in lines))
            case Table(header, rows):
                cells = [
                    list(map(_text, header)),
                    ["---"] * len(header),
                    *(list(map(_text, r)) for r in rows),
                ]
                pieces.append("\n".join(f"| {' | '.join(row)} |" for row in cells))
            case list():
                pieces.append(_chains(block))
    return "\n\n".join(pieces) + "\n"


def _chains(chains: list[Chain]) -> str:
    rows = []
    for line in aligned_lines(chains):
        reason = "".join(
            rf"\text{{{p}}}" if isinstance(p, str) else as_latex(p) for p in line.reason
        )
        rows.append(
            _math(f"{line.left} &{line.right}" + (f" && {reason}" if reason else "")).strip()
        )
    return "$$\n\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}\n$$"
