"""Regions while they are being put together: intervals, each with its action."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from symdecide.derivation.notes import Notes
from symdecide.formula.tree import INFINITY, Formula
from symdecide.theory.comparisons import each, side
from symdecide.theory.detector import Regions


class Part(NamedTuple):
    low: Formula
    high: Formula
    action: int
    claim: int = 0  # which side the point `low` goes with; 0 leaves it to the rule for ties


def joined(parts: Sequence[Part], ties: int = 0) -> Regions:
    """Where no hypothesis is possible, the action on the left carries on."""
    changes = [(a, b) for a, b in pairwise(parts) if a.action != b.action]
    tied = max if ties else min
    return Regions(
        tuple(b.low for _, b in changes),
        (parts[0].action, *(b.action for _, b in changes)),
        tuple(
            {-1: a.action, 1: b.action}.get(b.claim, tied(a.action, b.action)) for a, b in changes
        ),
    )


def parts_of(regions: Regions) -> list[Part]:
    claims = [
        1 if o == d else -1 for o, d in zip(regions.owners, regions.decisions[1:], strict=True)
    ]
    spans = pairwise((-INFINITY, *regions.thresholds, INFINITY))
    return [
        Part(low, high, action, claim)
        for (low, high), action, claim in zip(spans, regions.decisions, (0, *claims), strict=True)
    ]


def clipped(notes: Notes, parts: Sequence[Part], window: Part) -> Iterator[list[Part]]:
    """What lies within the window, once for each case."""
    first, *rest = parts
    for start in side(notes, first.high, window.low, -1):
        if start <= 0:
            yield from clipped(notes, rest, window)
            continue
        first = first._replace(low=window.low, claim=window.claim)
        for end in side(notes, first.high, window.high, 1):
            if end >= 0:
                yield [first._replace(high=window.high)]
            else:
                remainder = window._replace(low=rest[0].low, claim=rest[0].claim)
                yield from ([first, *later] for later in clipped(notes, rest, remainder))


def challenged(
    notes: Notes, regions: Regions, duels: dict[int, Regions], action: int
) -> Iterator[Regions]:
    """The regions once an action has taken over wherever it wins its duel (decision 1)."""

    def contested(part: Part) -> Iterator[list[Part]]:
        if part.action not in duels:
            yield [part]
            return
        for pieces in clipped(notes, parts_of(duels[part.action]), part):
            yield [
                piece._replace(action=action if piece.action else part.action) for piece in pieces
            ]

    for found in each(parts_of(regions), contested):
        yield joined([part for some in found for part in some])
