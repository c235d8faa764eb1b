"""How a solved rule decides. Each consumer matches on the kinds of `Detector`."""

from dataclasses import dataclass, field

from symdecide.formula.displays import Text
from symdecide.formula.tree import Formula, Named, Symbol, X
from symdecide.problems.model import Matrix
from symdecide.theory.partition import Regions
from symdecide.theory.statistic import Statistic

TIE = 1e-10  # losses or ratios in floats that are relatively this near each other are equal


@dataclass(frozen=True)
class ThresholdTest:
    """Thresholds on a statistic whose law is known under each hypothesis."""

    statistic: Statistic
    regions: Regions

    @property
    def symbol(self) -> Symbol:
        return self.statistic.symbol


@dataclass(frozen=True)
class DiscriminantTest:
    """Thresholds on the log-likelihood ratio of two Gaussian vectors, or on a given posterior."""

    symbol: Symbol
    regions: Regions


@dataclass(frozen=True)
class RatioTest:
    """H1 where ln p(x | H1)/p(x | H0) > gamma, and at gamma with the probability `randomisation`.

    The ratio is evaluated from the densities, since no statistic has a known law.
    """

    gamma: Formula
    randomisation: Formula | None = None
    symbol: Symbol = X


@dataclass(frozen=True)
class MinimumRisk:
    """The action i of least sum_j weights[i][j] p(x | Hj), evaluated from the densities."""

    weights: Matrix
    ties: int = 0
    symbol: Symbol = X
    tolerance: float = 0.0  # TIE, or 0 where floats are compared as they come


@dataclass(frozen=True)
class Deferred:
    """A rule whose thresholds cannot be found until the symbols have values."""

    symbol: Symbol = X


PartitionTest = ThresholdTest | DiscriminantTest
Detector = PartitionTest | RatioTest | MinimumRisk | Deferred
RateForms = dict[str, tuple[Formula, Text]]  # neater forms of the rates, each with its reason


@dataclass(frozen=True)
class DerivedRule:
    """A threshold test with the results of its derivation, before its rates are integrated."""

    statistic: Statistic
    regions: Regions
    results: dict[str, Named] = field(default_factory=dict)
    forms: RateForms = field(default_factory=dict)
    ratio: Formula | None = None  # in the data, where the statistic only numbers its entries


def has_tolerance(detector: Detector) -> bool:
    """Whether it compares densities in floats, and takes those within TIE as equal."""
    if isinstance(detector, MinimumRisk):
        return bool(detector.tolerance)
    return not isinstance(detector, PartitionTest)
