"""LaTeX for pdflatex, with standard packages only."""

import unicodedata

from symdecide.derivation.blocks import Box, Chain, Display, Heading, Paragraph, Table, Text
from symdecide.documents.document import Document, runs
from symdecide.documents.typesetting import LINE, aligned_lines, width
from symdecide.formula.names import GREEK
from symdecide.notation import as_latex

PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage[margin=2.4cm]{geometry}
\usepackage{amsmath,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\setlength{\emergencystretch}{3em}
\setcounter{secnumdepth}{0}
\allowdisplaybreaks
"""
# \sdfit[f]{...} shrinks its content if it is wider than f of the line.
_FIT = r"""\providecommand{\sdfit}[2][1]{{\sbox0{#2}\ifdim\wd0>#1\linewidth
  \resizebox{#1\linewidth}{!}{\usebox0}\else\usebox0\fi}}"""
_HEADINGS = ("section", "subsection", "subsubsection")
_ESCAPES = {
    **{character: "\\" + character for character in "%&_#${}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "*": "{*}",
    "†": r"\dag{}",
    "–": "--",
    **{letter: rf"\ensuremath{{\{name}}}" for name, letter in GREEK.items() if name != "omicron"},
    **{
        sign: rf"\ensuremath{{\{name}}}"
        for sign, name in zip("≤≥≠≈∞→", ["le", "ge", "ne", "approx", "infty", "to"], strict=True)
    },
    **{digit: rf"\textsubscript{{{value}}}" for value, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    "−": r"\ensuremath{-}",
    "′": r"\ensuremath{'}",
}
_NOT_IN_T1 = "ĦħĸĿŀŉŦŧſ"


def escaped(words: str) -> str:
    """Users' words as LaTeX text. A character that pdflatex lacks is shown by its number."""

    def one(character: str) -> str:
        if character in _ESCAPES:
            return _ESCAPES[character]
        is_known = (character < "ƀ" and character not in _NOT_IN_T1) or character in "—‘’“”„…€"
        return character if is_known else f"{{[}}U+{ord(character):04X}{{]}}"

    return "".join(map(one, unicodedata.normalize("NFC", words)))


def _text(text: Text, style: str = "") -> str:
    return "".join(escaped(p) if isinstance(p, str) else f"${style}{as_latex(p)}$" for p in text)


def _displayed(text: Text) -> str:
    return _text(text, r"\displaystyle ")


def _paragraph(text: Text) -> str:
    is_wide = [not isinstance(part, str) and width(part) > LINE / 2 for part in text]
    parts = (_text((part,)) for part in text)
    return "".join(
        rf"\sdfit[0.97]{{{p}}}" if wide else p for p, wide in zip(parts, is_wide, strict=True)
    )


def to_tex(document: Document) -> str:
    body = ""
    for block in runs(document.blocks):
        is_display = isinstance(block, list | Display)
        body += ("\n" if is_display else "\n\n") + _block(block)
    if document.fragment:
        return f"% Needs the packages amsmath and graphicx.\n{_FIT}{body}\n"
    title = rf"{{\LARGE\bfseries\raggedright {escaped(document.title)}\par}}"
    return f"{PREAMBLE}{_FIT}\n\n\\begin{{document}}\n\n{title}{body}\n\n\\end{{document}}\n"


def _block(block: object) -> str:
    match block:
        case Heading(text, level):
            command = _HEADINGS[min(level + 1, len(_HEADINGS)) - 1]
            return rf"\{command}*{{\boldmath {_paragraph(text)}}}"
        case Paragraph(text):
            return _paragraph(text)
        case Display(lines):
            return _centred(_stack(lines))
        case Box(lines):
            return _centred(rf"\setlength{{\fboxsep}}{{6pt}}\fbox{{{_stack(lines)}}}")
        case Table():
            return _centred(_table(block))
        case list():
            return _chains(block)
    raise TypeError(f"cannot typeset {type(block).__name__}")


def _centred(content: str) -> str:
    return f"\\[\\sdfit{{{content}}}\\]"


def _gap(rows: tuple[Text, ...]) -> str:
    """The line end, with more room where fractions would touch."""
    is_tall = any(r"\frac" in _text(cell) for cell in rows)
    return r" \\[1.1em]" if is_tall else r" \\[0.2em]"


def _stack(lines: tuple[Text, ...]) -> str:
    rows = (_gap(lines) + "\n").join(f"  {_displayed(line)}" for line in lines)
    return f"\\begin{{tabular}}{{@{{}}l@{{}}}}\n{rows}\n\\end{{tabular}}"


def _table(table: Table) -> str:
    def row(cells: tuple[Text, ...]) -> str:
        is_tall = any(r"\frac" in _text(cell) for cell in cells)
        strut = r"\rule[-1.2em]{0pt}{3em}" if is_tall else r"\rule[-0.5em]{0pt}{1.6em}"
        return f"  {strut}{' & '.join(map(_displayed, cells))} \\\\"

    lines = [r"\hline", row(table.header), r"\hline", *map(row, table.rows), r"\hline"]
    return "\n".join([rf"\begin{{tabular}}{{{'l' * len(table.header)}}}", *lines, r"\end{tabular}"])


def _chains(chains: list[Chain]) -> str:
    rows = []
    for line in aligned_lines(chains):
        right = line.right
        if line.width > LINE:
            right = rf"\sdfit[0.85]{{$\displaystyle {{}}{right}$}}"
        reason = rf" \tag*{{\small {_text(line.reason)}}}" if line.reason else ""
        rows.append(f"  {line.left} &{right}{reason}")
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"
