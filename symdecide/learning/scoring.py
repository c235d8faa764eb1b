"""The priors and costs that score a rule on samples."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple
from warnings import warn

from symdecide.errors import InputError, SymdecideWarning
from symdecide.formula.tidy import amount_of
from symdecide.formula.tree import Formula
from symdecide.notation import as_plain
from symdecide.problems.entries import read_costs, read_priors
from symdecide.reading import reading


class Scoring(NamedTuple):
    """Exact priors and costs[decision][truth]. None stands for the counts, and for 0-1 costs."""

    priors: tuple[Fraction, ...] | None = None
    costs: tuple[tuple[Fraction, ...], ...] | None = None

    @staticmethod
    def read(priors: Any, costs: Any, count: int) -> "Scoring":
        notes: list[str] = []
        with reading("priors"):
            shares = None if priors is None else _amounts(read_priors(priors, count, notes))
        with reading("costs"):
            table = None if costs is None else tuple(map(_amounts, read_costs(costs, count)))
        for note in notes:
            warn(note, SymdecideWarning, stacklevel=4)
        return Scoring(shares, table)

    def priors_for(self, counts: Sequence[int]) -> tuple[Fraction, ...]:
        return self.priors or tuple(Fraction(count, sum(counts)) for count in counts)

    def costs_for(self, count: int) -> tuple[tuple[Fraction, ...], ...]:
        places = range(count)
        return self.costs or tuple(tuple(Fraction(d != j) for j in places) for d in places)

    def weights_for(self, counts: Sequence[int]) -> list[list[Fraction]]:
        """What one sample adds to the empirical risk, by decision and truth."""
        shares = [prior / n for prior, n in zip(self.priors_for(counts), counts, strict=True)]
        table = self.costs_for(len(counts))
        return [[cost * share for cost, share in zip(row, shares, strict=True)] for row in table]

    def risk(self, confusion: Sequence[Sequence[int]]) -> float:
        """The mean cost of decisions that are counted in confusion[decision][truth]."""
        weights = self.weights_for([sum(column) for column in zip(*confusion, strict=True)])
        rows = zip(weights, confusion, strict=True)
        return float(sum(w * n for row in rows for w, n in zip(*row, strict=True)))


def _amounts(formulas: Sequence[Formula]) -> tuple[Fraction, ...]:
    amounts = []
    for formula in formulas:
        if (amount := amount_of(formula)) is None:
            raise InputError(f"with data, give decimals or fractions, not {as_plain(formula)}")
        amounts.append(amount)
    return tuple(amounts)
