"""Decision regions on a line: thresholds, the decision between them, and any randomisation."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise, repeat
from typing import Any, Generic, NamedTuple, TypeVar, cast

from symdecide.formula.conditions import compare, disjunction
from symdecide.formula.tree import Formula
from symdecide.reasoning.assumptions import Assumptions

T = TypeVar("T")

RANDOM = -1  # in place of a decision: H1 with the probability `randomisation`, and otherwise H0
Span = tuple[Formula | None, Formula | None]  # an interval; None stands for the end of the line


class Region(NamedTuple, Generic[T]):
    """One interval of a partition, with its decision."""

    low: T
    high: T
    decision: int
    side: int = 0  # the point `low` goes with the left (-1), the right (1), or as ties do (0)


@dataclass(frozen=True)
class Partition(Generic[T]):
    """Ascending thresholds, in formulas or in numbers, and the decision on each interval.

    Without `tie_decisions`, a threshold belongs to the interval on its left. A randomised test
    decides H1 with the probability `randomisation` on the closed intervals `randomised`. In
    numbers, where those can be ordered among the thresholds, their decision is RANDOM instead.
    """

    thresholds: tuple[T, ...]
    decisions: tuple[int, ...]
    tie_decisions: tuple[int, ...] = ()  # at each threshold
    randomisation: T | Any = None
    randomised: tuple[tuple[T, T], ...] = ()

    def decision_at(self, x: Any) -> int:
        return self.decisions[bisect_left(cast(Any, self.thresholds), x)]

    def regions(self, low: Any = None, high: Any = None) -> list[Region[Any]]:
        """The intervals from left to right, with `low` and `high` for the ends of the line."""
        sides = [
            1 if a == b else -1
            for a, b in zip(self.tie_decisions, self.decisions[1:], strict=False)
        ]
        lows, highs = (low, *self.thresholds), (*self.thresholds, high)
        return list(map(Region, lows, highs, self.decisions, chain([0], sides, repeat(-1))))

    def map(self, change: Callable[[T], Any]) -> "Partition[Any]":
        """The partition with each threshold changed."""
        return replace(self, thresholds=tuple(map(change, self.thresholds)))

    def relabelled(self, decisions: Iterable[int]) -> "Partition[T]":
        """The partition with other decisions, and without the thresholds that then divide none."""
        return merged(self.thresholds, list(decisions), self.randomisation)

    def spans(self, *actions: int) -> list[tuple[T | None, T | None]]:
        """The intervals on which one of the actions is taken, with neighbours joined."""
        marked = self.relabelled(decision in actions for decision in self.decisions)
        return [region[:2] for region in marked.regions() if region.decision]

    def condition(self: "Regions", action: int, variable: Formula) -> Formula:
        """The inequalities for an action that is taken somewhere, but not everywhere."""
        closed = {
            t: "=" * (o == action) for t, o in zip(self.thresholds, self.tie_decisions, strict=True)
        }
        pieces = []
        for low, high in self.spans(action):
            if low is not None and high is not None:
                pieces.append(compare(low, "<" + closed[low], variable, "<" + closed[high], high))
            elif end := low or high:
                pieces.append(compare(variable, ("<" if high else ">") + closed[end], end))
        return disjunction(pieces)


Regions = Partition[Formula]
NumericRule = Partition[Any]  # in floats, or in mpmath numbers


def merged(
    thresholds: Sequence[T], decisions: Sequence[int], randomisation: T | None = None
) -> Partition[T]:
    """The partition with only the thresholds at which the decision changes."""
    changes = [i for i, (a, b) in enumerate(pairwise(decisions)) if a != b]
    kept = (decisions[0], *(decisions[i + 1] for i in changes))
    probability = randomisation if RANDOM in kept else None
    return Partition(tuple(thresholds[i] for i in changes), kept, (), probability)


def joined(regions: Sequence[Region[T]], ties: int = 0) -> Partition[T]:
    """The partition of ascending regions. Across a gap, the decision on the left carries on."""
    changes = [(a.decision, b) for a, b in pairwise(regions) if a.decision != b.decision]
    tied = max if ties else min
    return Partition(
        tuple(b.low for _, b in changes),
        (regions[0].decision, *(b.decision for _, b in changes)),
        tuple((tied(left, b.decision), b.decision, left)[b.side] for left, b in changes),
    )


def decision_at(facts: Assumptions, regions: Regions, place: Formula) -> int | None:
    """The decision at an exact value, or None if that depends on open symbols."""
    for index, threshold in enumerate(regions.thresholds):
        sign = facts.sign((place - threshold).value)
        if sign != 1:
            return {None: None, 0: regions.tie_decisions[index], -1: regions.decisions[index]}[sign]
    return regions.decisions[-1]


def always(action: int) -> Regions:
    return Partition((), (action,))


def tied_to_first(thresholds: tuple[Formula, ...], decisions: tuple[int, ...]) -> Regions:
    """Each threshold itself goes to the earlier of its two actions."""
    return Partition(thresholds, decisions, tuple(map(min, pairwise(decisions))))


def alternating(thresholds: tuple[Formula, ...], first: int, ties: int) -> Regions:
    """Two hypotheses that take turns from left to right."""
    decisions = tuple((first + place) % 2 for place in range(len(thresholds) + 1))
    return Partition(thresholds, decisions, (ties,) * len(thresholds))
