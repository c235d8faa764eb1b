"""The plug-in rule beside the empirical risk minimiser: their errors, curves and misfits."""

from collections.abc import Sequence
from typing import Any

from symdecide.learning.plug_in import Method
from symdecide.learning.reports.comparison import Checks, Comparison
from symdecide.learning.reports.page import Page
from symdecide.learning.samples import training_set
from symdecide.problems.problem import Problem
from symdecide.theory.solved import Derivation

__all__ = ["Checks", "Comparison", "Report", "report"]


def report(x: Any, y: Any, variance: str = "pooled", **keywords: Any) -> "Report":
    """The rule of `fit` beside the rule of `erm`.

    The keywords are those of `fit`; `folds` and `seed`, for the cross-validation; and `accuracy`
    and `delta`, for the PAC bound.
    """

    def taken(*names: str) -> dict[str, Any]:
        return {name: keywords.pop(name) for name in names if name in keywords}

    method = Method(variance, **taken("unbiased", "shrinkage"))
    checks = Checks(**taken(*Checks._fields))
    samples, stakes = training_set(x, y, **keywords)
    return Report(Comparison(samples, method, stakes, checks))


class Report(Derivation):
    """`print` gives the text, `sd.write` adds the figures, and `to_dict` has the numbers."""

    def __init__(self, comparison: Comparison, source: str = "", notes: Sequence[str] = ()) -> None:
        page = Page(comparison)
        page.write(notes)
        super().__init__(f"Rules learnt from {source or 'samples'}", page.notes)
        self._problem = comparison.fitted.problem
        self._record = comparison.record() | {"notes": [*notes, *comparison.gaps]}

    @property
    def problem(self) -> Problem:
        return self._problem

    def to_dict(self) -> dict[str, Any]:
        return dict(self._record)

    def __repr__(self) -> str:
        return f"<Report: {self._title}>"
