"""Results only: the model, each assumption and definition, the rule and the tables."""

from dataclasses import replace
from itertools import groupby

from symdecide.derivation.blocks import Block, Box, Chain, Closing, Heading, Paragraph, Table
from symdecide.derivation.claims import Equality
from symdecide.formula.conditions import is_condition
from symdecide.formula.displays import Text
from symdecide.formula.tree import Call, Formula, Named


def opening_length(blocks: tuple[Block, ...]) -> int:
    """How many blocks the first section has, which states the model."""
    starts = (place for place, block in enumerate(blocks) if place and isinstance(block, Heading))
    return next(starts, len(blocks))


def closing_start(blocks: tuple[Block, ...]) -> int:
    """The index of the block that opens the section on verification."""
    return next((i for i, block in enumerate(blocks) if isinstance(block, Closing)), len(blocks))


def abridged(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    start, end = opening_length(blocks), closing_start(blocks)
    tabled = {
        (node.label, node.definition)
        for block in blocks
        if isinstance(block, Table)
        for row in block.rows
        for cell in row
        for part in cell
        if isinstance(part, Formula)
        for node in ((part,) if isinstance(part, Named) else tuple(part.children())[:1])
        if isinstance(node, Named)
    }
    kept: list[Block] = []  # from the end backwards
    is_introduced = False  # whether what the paragraph above leads into is kept
    for block in reversed(blocks[start:end]):
        if isinstance(block, Chain):
            result = _result(block, tabled)
            kept += [result] if result else []
            is_introduced = is_introduced or result is not None
        elif isinstance(block, Paragraph):
            words = _essentials(block.text, is_introduced)
            kept += [Paragraph(words)] if words else []
            is_introduced = False
        elif isinstance(block, Heading):
            is_empty = not kept or (isinstance(kept[-1], Heading) and kept[-1].level <= block.level)
            kept += [] if is_empty else [block]
            is_introduced = False
        else:
            kept.append(block)
            is_introduced = not isinstance(block, Box)
    return (*blocks[:start], *reversed(kept), *blocks[max(start, end) :])


def _result(chain: Chain, tabled: set[tuple[Formula, Formula]]) -> Chain | None:
    """A quantity's last exact form and its decimal, unless a table has them."""
    label = chain.label or (chain.start.label if isinstance(chain.start, Named) else None)
    exact = [chain.start, *(step.link.after for step in chain.steps if not step.is_rounding)]
    if label is None or any((label, form) in tabled for form in exact):
        return None
    last = [
        replace(step, claim=Equality(exact[-1], step.link.after), why=())
        for step in chain.steps[-1:]
        if step.is_rounding
    ]
    is_bare = chain.label is None and len(exact) == 1
    return Chain(None if is_bare else label, exact[-1], tuple(last))


def _essentials(paragraph: Text, is_introduced: bool) -> Text:
    """The sentences that state a condition or a notation, and one that leads into a display."""
    groups = groupby(paragraph, key=lambda part: part == " ")
    sentences = [tuple(parts) for is_gap, parts in groups if not is_gap]
    kept: list[str | Formula] = []
    for place, sentence in enumerate(sentences, start=1):
        first, last = sentence[0], sentence[-1] if isinstance(sentence[-1], str) else ""
        states = any(
            isinstance(p, Formula) and (is_condition(p) or isinstance(p, Call)) for p in sentence
        )
        if place == len(sentences) and not last.endswith("."):
            if is_introduced and (states or not str(first)[:1].islower()):
                kept += [" ", *sentence]
            elif states and last == ":":
                kept += [" ", *sentence[:-1], "."]
        elif states:
            kept += [" ", *sentence]
    return tuple(kept[1:])
