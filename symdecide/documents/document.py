"""What every format is given, and the rows that a chain of steps becomes."""

from collections.abc import Callable
from typing import NamedTuple

from symdecide.derivation.blocks import Block, Chain, Figure, Paragraph, Text
from symdecide.formula.tree import Formula, Named


class Document(NamedTuple):
    title: str
    blocks: tuple[Block, ...]
    fragment: bool = False  # no preamble and no title: a part of someone else's document


class Row(NamedTuple):
    """One line of a chain: pairs of a relation and a formula, and the reason for the first."""

    left: Formula | None
    parts: tuple[tuple[str, Formula], ...]
    reason: Text


def rows_of(chain: Chain, room: float, width: Callable[[Formula], float]) -> list[Row]:
    """Steps without a reason share a line with the step before, while there is `room`."""
    is_equation = chain.label is not None or isinstance(chain.start, Named)
    left = chain.label or (chain.start if is_equation else None)
    links: list[tuple[str, Formula, Text]] = []
    if left is not chain.start:
        links.append(("=" if is_equation else "", chain.start, ()))
    for step in chain.steps:
        mark = ("†",) if step.status == "numeric" and not step.is_rounding else ()
        reason = (*step.why, *((" ",) if step.why and mark else ()), *mark)
        links.append((step.relation, step.link.after, reason))
    rows: list[Row] = []
    used = 0.0
    for relation, formula, reason in links:
        used += width(formula) + 3
        if (
            rows
            and is_equation
            and not reason
            and not rows[-1].reason
            and used <= room - width(left or formula)
        ):
            rows[-1] = rows[-1]._replace(parts=(*rows[-1].parts, (relation, formula)))
        else:
            rows.append(Row(None if rows else left, ((relation, formula),), reason))
            used = width(formula) + 3
    return rows


def runs(blocks: tuple[Block, ...]) -> list[Block | list[Chain]]:
    """The blocks, with neighbouring chains gathered so that they can be aligned together."""
    gathered: list[Block | list[Chain]] = []
    for block in blocks:
        if isinstance(block, Figure):
            gathered.append(Paragraph(("Figure: ", *block.caption)))
        elif not isinstance(block, Chain):
            gathered.append(block)
        elif block.steps or block.label is not None:
            if not (gathered and isinstance(gathered[-1], list)):
                gathered.append([])
            assert isinstance(gathered[-1], list)
            gathered[-1].append(block)
    return gathered
