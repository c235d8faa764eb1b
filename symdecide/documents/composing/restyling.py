"""The blocks in a course's own notation. The formats never see the options."""

from dataclasses import replace

from symdecide.derivation.blocks import (
    Block,
    Box,
    Display,
    Figure,
    Heading,
    Paragraph,
    Slider,
    Table,
)
from symdecide.figures.labelling import relabelled
from symdecide.formula.displays import Rounded
from symdecide.formula.traversal import Held, mapped
from symdecide.formula.tree import Call, Formula, Named
from symdecide.notation.digits import DIGITS, with_digits
from symdecide.notation.labels import Labels


def in_digits(holder: Held, digits: int) -> Held:
    """Within one formula, decimals that differ keep enough digits to show it."""

    def rounded(node: Formula, count: int) -> Formula:
        if isinstance(node, Rounded):
            return with_digits(node, count)
        if isinstance(node, Named):
            return node
        count = max(count, 3) if isinstance(node, Call) else count  # as in a table of Q
        return node.map(lambda child: rounded(child, count))

    def distinct(formula: Formula) -> int:
        nodes = formula.walk(into_names=False)
        return len({(n.figures, n.exponent) for n in nodes if isinstance(n, Rounded)})

    def changed(formula: Formula) -> Formula:
        tries = (rounded(formula, count) for count in range(digits, max(digits, DIGITS) + 1))
        return next((shown for shown in tries if distinct(shown) >= distinct(formula)), formula)

    return holder if digits == DIGITS else mapped(holder, changed)


def in_labels(block: Block, labels: Labels) -> Block:
    if isinstance(block, Figure):
        return relabelled(block, labels)
    if labels.scheme == "H":
        return block
    match block:
        case Heading(text) | Paragraph(text):
            return replace(block, text=labels.text(text))
        case Display(lines) | Box(lines):
            return replace(block, lines=tuple(map(labels.text, lines)))
        case Table(header, rows):
            head, *body = (tuple(map(labels.text, row)) for row in (header, *rows))
            return Table(head, tuple(body))
        case Slider():
            return replace(block, labels=tuple(map(labels.text, block.labels)))
    return mapped(block, labels.formula)
