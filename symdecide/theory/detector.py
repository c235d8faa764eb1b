"""What the stages hand on to each other: the statistic, the regions, the design and the outcome."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from symdecide.derivation.blocks import Text
from symdecide.families.base import Law
from symdecide.families.compound import union_of
from symdecide.formula.conditions import AnyOf, compare
from symdecide.formula.tree import INFINITY, ONE, Formula, Named, Symbol
from symdecide.reasoning.assumptions import Facts

INDEX = Symbol("entry")  # the statistic that numbers the entries of a table
Span = tuple[Formula | None, Formula | None]  # an interval; None stands for the end of the line


@dataclass(frozen=True)
class Entry:
    """One value of a statistic whose values are listed, with what it stands for."""

    value: Formula
    label: Formula
    masses: tuple[Formula, ...]  # under each hypothesis


class Term(NamedTuple):
    """So many independent draws, each with its scalar law under each hypothesis."""

    laws: tuple[Law, ...]
    times: Formula


@dataclass(frozen=True)
class Statistic:
    """What the thresholds cut: x, or the sum of `summand` (a formula in x) over the samples.

    Its `laws` are empty where they are not known. It may be discrete though x is not.
    """

    symbol: Symbol
    laws: tuple[Law, ...]
    summand: Formula | None = None
    low: Formula = -INFINITY
    high: Formula = INFINITY
    pooling: str = "sum"  # or the "max" or "min" of the samples
    components: int = 1  # with more, `summand` is a formula in x1, x2, ...
    entries: tuple[Entry, ...] = ()
    terms: tuple[Term, ...] = ()  # where the laws are not known: what the ratio is a sum over

    @property
    def is_discrete(self) -> bool:
        """If so, each threshold is one of its values, and belongs to the interval on its left."""
        return bool(self.laws) and self.laws[0].is_discrete

    @property
    def unit(self) -> Formula:
        """The length that the decimal of a threshold must resolve."""
        return self.laws[0].scale if self.laws else ONE


@dataclass(frozen=True)
class Coin:
    """From `low` to `high`, both included, H1 is decided with probability `chance`, and not H0."""

    low: Formula
    high: Formula
    chance: Formula


@dataclass(frozen=True)
class Regions:
    thresholds: tuple[Formula, ...]
    decisions: tuple[int, ...]  # on each interval
    owners: tuple[int, ...] = ()  # at each threshold
    coins: tuple[Coin, ...] = ()  # where the rule randomises

    def at_entries(self, entries: tuple[Entry, ...]) -> list[int]:
        """The decision at each value of a listed statistic."""
        cuts = [threshold.value for threshold in self.thresholds]
        return [self.decisions[bisect_left(cuts, entry.value.value)] for entry in entries]

    def spans(self, *actions: int) -> list[Span]:
        """The intervals on which one of the actions is taken, with neighbours joined."""
        spans: list[Span] = []
        was_inside = False
        for span, decision in zip(
            pairwise((None, *self.thresholds, None)), self.decisions, strict=True
        ):
            if decision in actions:
                spans.append((spans.pop()[0], span[1]) if was_inside else span)
            was_inside = decision in actions
        return spans

    def condition(self, action: int, variable: Formula) -> Formula:
        """Where an action is taken that is taken somewhere, but not everywhere."""
        closed = {t: "=" * (o == action) for t, o in zip(self.thresholds, self.owners, strict=True)}
        pieces = []
        for low, high in self.spans(action):
            if low is not None and high is not None:
                pieces.append(compare(low, "<" + closed[low], variable, "<" + closed[high], high))
            else:
                end = low or high
                assert end is not None
                pieces.append(compare(variable, ("<" if high else ">") + closed[end], end))
        return AnyOf(tuple(pieces)) if pieces[1:] else pieces[0]


def always(action: int) -> Regions:
    return Regions((), (action,))


def tied_to_first(thresholds: tuple[Formula, ...], decisions: tuple[int, ...]) -> Regions:
    """Each threshold itself goes to the earlier of its two actions."""
    return Regions(thresholds, decisions, tuple(map(min, pairwise(decisions))))


def alternating(thresholds: tuple[Formula, ...], first: int, ties: int) -> Regions:
    """Two hypotheses that take turns from left to right."""
    decisions = tuple((first + place) % 2 for place in range(len(thresholds) + 1))
    return Regions(thresholds, decisions, (ties,) * len(thresholds))


@dataclass(frozen=True)
class Design:
    """A rule before it is scored. `forms` has neater forms of its rates, each with its reason."""

    statistic: Statistic
    regions: Regions
    results: dict[str, Named] = field(default_factory=dict)
    forms: dict[str, tuple[Formula, Text]] = field(default_factory=dict)
    ratio: Formula | None = None  # in the data, where the statistic only numbers its entries


@dataclass(frozen=True)
class Observation:
    """Bayes' rule at the observed value. `decision` is None where it depends on open symbols."""

    likelihoods: tuple[Formula, ...]
    posteriors: tuple[Formula, ...]
    losses: tuple[Formula, ...]
    decision: int | None


@dataclass(frozen=True)
class Outcome:
    """One case of a solution, in formulas as they are written."""

    statistic: Statistic
    regions: Regions
    results: dict[str, Named]
    confusion: tuple[tuple[Formula, ...], ...] = ()
    conditions: tuple[Formula, ...] = ()
    quantities: tuple[Named, ...] = ()  # all that the derivation names
    observation: Observation | None = None
    facts: Facts = field(default_factory=Facts)

    @property
    def is_plain(self) -> bool:
        """Whether thresholds on x, or on a sum over scalar samples, are the whole rule."""
        statistic = self.statistic
        is_sum = statistic.pooling == "sum" and statistic.components == 1
        return bool(statistic.laws) and is_sum and not self.regions.coins


def statistic_of(symbol: Symbol, laws: Sequence[Law], summand: Formula | None = None) -> Statistic:
    low, high = union_of(laws)
    return Statistic(symbol, tuple(laws), summand, low, high)
