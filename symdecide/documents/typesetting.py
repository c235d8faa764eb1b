"""Breaking chains into lines of LaTeX mathematics, for LaTeX and Markdown alike."""

from collections.abc import Iterator
from typing import NamedTuple

from symdecide.derivation.blocks import Chain, Text
from symdecide.documents.document import rows_of
from symdecide.formula.conditions import Comparison
from symdecide.formula.displays import Integral
from symdecide.formula.tree import Call, Formula, Power, Product, Quotient, Sum
from symdecide.notation import as_latex, as_unicode

LINE = 78  # the text width, in digits


class Line(NamedTuple):
    left: str
    right: str
    reason: Text
    width: float


def width(formula: Formula) -> float:
    """An estimate of the typeset width, in digits."""
    children = [width(child) for child in formula.children()] if _is_stacked(formula) else []
    match formula:
        case Quotient():
            return max(children) + 0.6
        case Integral():
            return children[0] + 0.75 * max(_linear(formula.low), _linear(formula.high)) + 5
        case Sum() | Comparison() if children:
            return sum(children) + 2.5 * (len(children) - 1)
        case Product() | Power() if children:
            return sum(children) + 2.5 * sum(isinstance(child, Sum) for child in formula.children())
        case Call(name) if children:
            return sum(children) + len(name) + 3
    return sum(children) + 1 if children else _linear(formula)


def _linear(formula: Formula) -> float:
    return sum(0.5 if c in " ." else 0.8 if c in "()" else 1.15 for c in as_unicode(formula))


def _is_stacked(formula: Formula) -> bool:
    return any(isinstance(node, Quotient | Integral) for node in formula.walk(into_names=False))


def _pieces(formula: Formula) -> list[tuple[str, float]]:
    """The formula in the parts between which a line may break."""
    if isinstance(formula, Sum):
        return [
            (text, width(t) + 2)
            for text, t in zip(as_latex.terms(formula), formula.terms, strict=True)
        ]
    if isinstance(formula, Comparison):
        sides = [
            (f"{as_latex.signs[r]} {as_latex(b)}", width(b) + 2) for _, r, b in formula.links()
        ]
        return [(as_latex(formula.operands[0]), width(formula.operands[0])), *sides]
    return [(as_latex(formula), width(formula))]


def aligned_lines(chains: list[Chain]) -> Iterator[Line]:
    """The lines of an alignment: what stands left and right of the &, and the reason."""
    rows = [row for chain in chains for row in rows_of(chain, LINE - 6, width)]
    margin = max(width(row.left) if row.left else 0 for row in rows)
    for row in rows:
        left, right, used = as_latex(row.left) if row.left else "", "", margin
        for relation, formula in row.parts:
            if relation in ("", "<=>"):
                left = r"\iff" if relation else ""
                right, used = r"\quad", used + 6
            else:
                right, used = f"{right} {as_latex.signs[relation]}".lstrip(), used + 3
            for place, (text, size) in enumerate(_pieces(formula)):
                if place and used + size > LINE:
                    yield Line(left, right, (), used)
                    left, right, used = "", r"\qquad {}", margin + 4
                right, used = f"{right} {text}", used + size
        yield Line(left, right, row.reason, used)
