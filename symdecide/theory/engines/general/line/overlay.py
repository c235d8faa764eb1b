"""Laying one partition over another, case by case: clipping it, and adding an action."""

from collections.abc import Iterator, Sequence

from symdecide.derivation.notes import Notes
from symdecide.formula.tree import INFINITY, Formula
from symdecide.theory.comparisons import case_product, sign_cases
from symdecide.theory.partition import Partition, Region, joined


def clipped(
    notes: Notes, parts: Sequence[Region[Formula]], window: Region[Formula]
) -> Iterator[list[Region[Formula]]]:
    """What lies within the window, once for each case."""
    first, *rest = parts
    for start in sign_cases(notes, first.high, window.low, -1):
        if start <= 0:
            yield from clipped(notes, rest, window)
            continue
        first = first._replace(low=window.low, side=window.side)
        for end in sign_cases(notes, first.high, window.high, 1):
            if end >= 0:
                yield [first._replace(high=window.high)]
            else:
                remainder = window._replace(low=rest[0].low, side=rest[0].side)
                yield from ([first, *later] for later in clipped(notes, rest, remainder))


def challenged(
    notes: Notes, regions: Partition[Formula], duels: dict[int, Partition[Formula]], action: int
) -> Iterator[Partition[Formula]]:
    """The regions once an action has taken over wherever it wins its duel (decision 1)."""

    def contested(part: Region[Formula]) -> Iterator[list[Region[Formula]]]:
        if part.decision not in duels:
            yield [part]
            return
        for pieces in clipped(notes, duels[part.decision].regions(-INFINITY, INFINITY), part):
            yield [
                piece._replace(decision=action if piece.decision else part.decision)
                for piece in pieces
            ]

    for found in case_product(regions.regions(-INFINITY, INFINITY), contested):
        yield joined([part for some in found for part in some])
