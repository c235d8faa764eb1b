"""Families of tests that one parameter runs through, and their operating characteristics."""

from dataclasses import dataclass

from symdecide.derivation.notes import Notes, inline
from symdecide.errors import UnsupportedError
from symdecide.formula.conditions import compare, turned
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ZERO, Formula, Named, Symbol, call
from symdecide.reasoning.assumptions import Facts
from symdecide.theory.detector import Regions, Statistic, alternating

TESTS = {"lrt": "the likelihood ratio test", "threshold": "a plain threshold"}


@dataclass(frozen=True)
class Sweep:
    """A family of regions with one parameter: a threshold, or the distance from a `centre`.

    With direction 1, H1 is decided above the threshold or beyond the distance.
    """

    statistic: Statistic
    direction: int
    centre: Formula | None = None

    @property
    def low(self) -> Formula:
        return self.statistic.low if self.centre is None else ZERO

    def place(self, parameter: Formula) -> Formula:
        """A value of the statistic on the edge of the region."""
        return parameter if self.centre is None else tidy(self.centre + parameter)

    def regions(self, parameter: Formula, ties: int = 0) -> Regions:
        if self.centre is None:
            return alternating((parameter,), int(self.direction < 0), ties)
        ends = tidy(self.centre - parameter), self.place(parameter)
        return alternating(ends, int(self.direction > 0), ties)

    def condition(self, parameter: Formula, ties: int = 0) -> Formula:
        symbol = self.statistic.symbol
        measure = symbol if self.centre is None else call("abs", tidy(symbol - self.centre))
        return compare(measure, turned(">=" if ties else ">", self.direction), parameter)

    def parameter_name(self) -> tuple[str, ...]:
        is_off_centre = self.centre not in (None, self.statistic.laws[0].location)
        return ("r", "rho") if is_off_centre else ("t",)

    def named_regions(self, notes: Notes, parameter: Formula, ties: int, tag: str = "") -> Regions:
        """The regions, with a name for each end that is not simply the parameter."""
        regions = self.regions(parameter, ties)
        if self.centre is None or self.parameter_name() == ("t",):
            return regions
        notes.say("The two thresholds are")
        ends = tuple(
            inline(notes.define(notes.symbol(f"t{tag}{place}"), end, self.statistic.unit))
            for place, end in enumerate(regions.thresholds, start=1)
        )
        return alternating(ends, regions.decisions[0], ties)


@dataclass(frozen=True)
class Characteristic:
    """The operating characteristic of a family of tests, in one case."""

    known_sweep: Sweep | None  # None where no single threshold runs through the tests
    parameter: Symbol
    results: dict[str, Named]  # p_fa, p_md, p_d in the parameter; auc; eer; closed_form
    conditions: tuple[Formula, ...]
    facts: Facts
    statistic: Statistic | None = None  # of such a family of tests

    @property
    def sweep(self) -> Sweep:
        if self.known_sweep is None:
            raise UnsupportedError(
                "this needs one threshold that runs through all the likelihood ratio tests, and "
                "these distributions have none. The ROC itself is in sd.roc(solution).curve()."
            )
        return self.known_sweep
