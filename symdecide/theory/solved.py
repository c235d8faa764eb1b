"""The result of solving a problem: plain values, in SymPy's terms."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import sympy as sp

from symdecide.analysis.quadrature import Approx
from symdecide.derivation.blocks import Step
from symdecide.derivation.notes import Notes
from symdecide.errors import InputError, UnsupportedError
from symdecide.formula.tree import Formula, has_root, numeric_digits, spelled_out
from symdecide.notation import as_plain
from symdecide.problems.model import Model
from symdecide.problems.problem import Problem
from symdecide.theory.detector import Outcome, Regions
from symdecide.theory.threshold_family import Characteristic
from symdecide.theory.values import by_cases, public_condition, public_value


class Observed(NamedTuple):
    """Bayes' rule at one observation or belief. `decision` is None if open symbols settle it."""

    likelihoods: tuple[sp.Expr, ...]
    posteriors: tuple[sp.Expr, ...]
    losses: tuple[sp.Expr, ...]
    decision: int | None


class Quantity:
    """An attribute that is a SymPy expression, or None where the problem has no such thing."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, holder: Any, owner: type | None = None) -> Any:
        return self if holder is None else holder._quantity(self.name)


class _Results:
    llr = Quantity()
    gamma = Quantity()
    posterior = Quantity()
    randomisation = Quantity()
    d_prime = Quantity()
    p_fa = Quantity()
    p_md = Quantity()
    p_d = Quantity()
    p_error = Quantity()
    risk = Quantity()
    least_favourable_prior = Quantity()
    excess_risk = Quantity()
    found = Quantity()


QUANTITIES = tuple(name for name, item in vars(_Results).items() if isinstance(item, Quantity))


class Case(_Results):
    """The solution where `condition` holds."""

    def __init__(self, outcome: Outcome, model: Model) -> None:
        self._outcome, self._origins = outcome, model.origins
        self._has_symbols = model.has_symbols

    def _values(self, formulas: Sequence[Formula]) -> tuple[sp.Expr, ...]:
        return tuple(public_value(formula, self._origins) for formula in formulas)

    def _quantity(self, name: str) -> sp.Expr | None:
        formula = self._outcome.results.get(name)
        return None if formula is None else public_value(formula, self._origins)

    @property
    def condition(self) -> Any:
        return public_condition(self._outcome.conditions, self._origins)

    @property
    def statistic(self) -> sp.Expr:
        return self._outcome.statistic.symbol.value

    @property
    def _regions(self) -> Regions:
        if not self._outcome.regions.decisions:
            raise UnsupportedError(
                "this rule has no thresholds that can be given: "
                + (
                    "they need numbers. Give `values` for the symbols."
                    if self._has_symbols
                    else "no statistic of known law describes it. Use `gamma`, or sd.Classifier."
                )
            )
        return self._outcome.regions

    @property
    def thresholds(self) -> tuple[sp.Expr, ...]:
        return self._values(self._regions.thresholds)

    @property
    def decisions(self) -> tuple[int, ...]:
        return self._regions.decisions

    @property
    def confusion(self) -> tuple[tuple[sp.Expr, ...], ...]:
        return tuple(map(self._values, self._outcome.confusion))

    @property
    def observed(self) -> Observed | None:
        seen = self._outcome.observation
        if seen is None:
            return None
        likelihoods, posteriors, losses = map(
            self._values, (seen.likelihoods, seen.posteriors, seen.losses)
        )
        return Observed(likelihoods, posteriors, losses, seen.decision)

    def __repr__(self) -> str:
        return f"<Case {self.condition}: decisions {self._outcome.regions.decisions}>"


class Derivation:
    """Verified steps under a title. `print` gives them as text, and Jupyter typesets them."""

    def __init__(self, title: str, notes: Notes) -> None:
        self._title, self._blocks, self._steps = title, notes.blocks(), tuple(notes.steps)

    @property
    def steps(self) -> tuple[Step, ...]:
        """Every verified claim. Each has a `reason`, and a `status`: "proved" or "numeric"."""
        return self._steps

    def __str__(self) -> str:
        from symdecide.documents import render

        return render(self, "text")

    def _repr_markdown_(self) -> str:
        from symdecide.documents import render

        return render(self, "markdown")


class Solution(Derivation, _Results):
    """A solved problem: its results, each case of them, and their derivation."""

    def __init__(
        self,
        problem: Problem,
        model: Model,
        outcomes: tuple[Outcome, ...],
        characteristics: tuple[tuple[str, Characteristic], ...],
        title: str,
        notes: Notes,
    ) -> None:
        super().__init__(title, notes)
        self._problem, self._model, self._outcomes = problem, model, outcomes
        self._characteristics = characteristics

    @property
    def problem(self) -> Problem:
        return self._problem

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        return tuple(Case(outcome, self._model) for outcome in self._outcomes)

    @property
    def accuracy(self) -> int | None:
        """The significant digits of each Float, or None if every result has a closed form."""
        formulas = [f for o in self._outcomes for f in (*o.regions.thresholds, *o.results.values())]
        rough = [a.args[1] for f in formulas if has_root(f) for a in f.value.atoms(Approx)]
        return (
            int(min([*rough, numeric_digits(*formulas)])) if any(map(has_root, formulas)) else None
        )

    def _quantity(self, name: str) -> sp.Expr | None:
        return self._by_cases([case._quantity(name) for case in self.cases])

    def _by_cases(self, values: list[sp.Expr | None]) -> Any:
        return by_cases(values, [case.condition for case in self.cases])

    def _shared(self, name: str) -> Any:
        first, *others = (getattr(case, name) for case in self.cases)
        if any(other != first for other in others):
            raise open_cases_error(name, [outcome.conditions for outcome in self._outcomes])
        return first

    @property
    def statistic(self) -> sp.Expr:
        return self._shared("statistic")

    @property
    def thresholds(self) -> tuple[sp.Expr, ...]:
        self._shared("decisions")
        return self._shared("thresholds")

    @property
    def decisions(self) -> tuple[int, ...]:
        return self._shared("decisions")

    @property
    def observed(self) -> Observed | None:
        return self._shared("observed")

    @property
    def confusion(self) -> tuple[tuple[sp.Expr, ...], ...]:
        rows = zip(*(case.confusion for case in self.cases), strict=True)
        return tuple(
            tuple(self._by_cases(list(cells)) for cells in zip(*row, strict=True)) for row in rows
        )

    def __repr__(self) -> str:
        return f"<Solution of {self._problem!r}>"


def open_cases_error(what: str, cases: Sequence[Sequence[Formula]]) -> InputError:
    """Name the assumptions that would settle which case holds."""
    choices = [
        "[" + ", ".join(repr(as_plain(spelled_out(condition))) for condition in conditions) + "]"
        for conditions in cases[:4]
    ]
    return InputError(
        f"the assumptions leave {len(cases)} cases open, which differ in their {what}. Look at "
        f"each of `cases`, give `values`, or add to `assume`: {' or '.join(choices)}."
    )


def require_solution(solution: object, kind: type = Solution) -> None:
    if not isinstance(solution, kind):
        raise InputError(
            f"a Solution is needed, not a {type(solution).__name__}: call sd.solve first"
        )
