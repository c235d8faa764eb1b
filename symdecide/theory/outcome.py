"""What the stages hand on to each other: the statistic, the regions, the design and the outcome."""

from dataclasses import dataclass, field
from itertools import pairwise

from symdecide.derivation.blocks import Text
from symdecide.families.base import Law
from symdecide.formula.conditions import AnyOf, compare
from symdecide.formula.tree import INFINITY, Formula, Named, Symbol
from symdecide.reasoning.facts import Facts

Span = tuple[Formula | None, Formula | None]  # an interval; None stands for the end of the line


@dataclass(frozen=True)
class Statistic:
    """What the thresholds cut: x, or the sum of `summand` (a formula in x) over the samples."""

    symbol: Symbol
    laws: tuple[Law, ...]
    summand: Formula | None = None
    low: Formula = -INFINITY


@dataclass(frozen=True)
class Regions:
    thresholds: tuple[Formula, ...]
    decisions: tuple[int, ...]  # on each interval
    owners: tuple[int, ...] = ()  # at each threshold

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
