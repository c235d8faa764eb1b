"""The figures of a family of tests: the two rates, the ROC, the DET and precision-recall."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from symdecide.derivation.blocks import Text
from symdecide.errors import UnsupportedError
from symdecide.families.normal import Gaussian
from symdecide.figures.legends import Known, decimal, valued
from symdecide.figures.scene import as_float
from symdecide.figures.style import GREY, label, legend_below, line
from symdecide.formula.tree import Formula, Symbol
from symdecide.numeric.curves import Curve, roc
from symdecide.numeric.outcomes import numeric_outcome
from symdecide.theory.shapes import Sweep
from symdecide.theory.solution import Solution

POINTS = 300
P_FA, P_MD, P_D = Symbol("P_FA"), Symbol("P_MD"), Symbol("P_D")
_RULE = {"marker": "o", "color": "black", "linestyle": "", "clip_on": False, "zorder": 5}
_EQUAL = {**_RULE, "marker": "s", "markerfacecolor": "white", "markersize": 8, "zorder": 4}
_GUIDE = {"color": GREY, "linewidth": 0.8, "linestyle": (0, (1, 2))}


class Tests:
    """The tests that a threshold sweeps through, and the solution's own rule among them."""

    def __init__(self, solution: Solution, test: str = "lrt") -> None:
        self.solution, self.outcome = solution, numeric_outcome(solution, "a figure")
        self.roc = roc(solution, test)
        self.curve: Curve = self.roc.curve(POINTS // 2 if solution._model.is_vector else POINTS)
        is_gaussian = all(isinstance(law, Gaussian) for law in solution._model.laws)
        if (
            is_gaussian
            and max(np.diff(self.curve.p_fa).max(), np.diff(self.curve.p_d).max()) > 0.25
        ):
            raise UnsupportedError(
                "floats cannot tell these thresholds apart. Subtract the common offset from x."
            )
        self.p_fa, self.p_d = (as_float(self.outcome.results[key]) for key in ("p_fa", "p_d"))
        self.eer = as_float(Known(self.roc.eer))

    @property
    def sweep(self) -> Sweep:
        return self.roc._cases[0].sweep

    @cached_property
    def rival(self) -> "Tests | None":
        """The plain threshold, where the derivation shows its characteristic too."""
        shown = {test for test, _ in self.solution._characteristics}
        return Tests(self.solution, "threshold") if "threshold" in shown else None

    def rule_name(self, digits: int, joint: str = ",\n", **quantities: Formula) -> str:
        values = (valued(name, formula, digits) for name, formula in quantities.items())
        return "the rule: " + joint.join(values)


def subject_of(solution: Solution, kind: str) -> dict[str, Any]:
    tests = Tests(solution)
    if kind == "det" and tests.eer < 1e-30:
        raise UnsupportedError("the errors are too rare for a DET curve; the roc figure works")
    return {"tests": tests, "sweep": tests.sweep} if kind == "tradeoff" else {"tests": tests}


def _equal_error(ax: Any, tests: Tests, x: float, y: float, digits: int) -> None:
    ax.plot([x], [y], label=valued("EER", Known(tests.roc.eer), digits), **_EQUAL)


def _families(tests: Tests) -> list[tuple[str, Tests]]:
    rivals = [("plain threshold", tests.rival)] if tests.rival else []
    return [("likelihood ratio test", tests), *rivals]


def _square(ax: Any, across: str, up: str) -> None:
    ax.set(xlabel=across, ylabel=up, box_aspect=1)
    ax.grid(color="0.9", linewidth=0.5)
    ax.legend(loc="center left", bbox_to_anchor=(1.04, 0.5), labelspacing=0.9, borderaxespad=0)


def draw_roc(ax: Any, tests: Tests, labels: tuple[Text, ...], digits: int) -> None:
    for index, (name, family) in enumerate(_families(tests)):
        area = valued("AUC", Known(family.roc.auc), digits)
        curve = family.curve
        ax.plot(curve.p_fa, curve.p_d, label=f"{name},\n{area}", clip_on=False, **line(index))
    ax.plot([0, 1], [0, 1], label="chance", **_GUIDE)
    results = tests.outcome.results
    name = tests.rule_name(digits, P_FA=results["p_fa"], P_D=results["p_d"])
    ax.plot([tests.p_fa], [tests.p_d], label=name, **_RULE)
    _equal_error(ax, tests, tests.eer, 1 - tests.eer, digits)
    ax.set(xlim=(0, 1), ylim=(0, 1))
    _square(ax, label(("false alarm, ", P_FA)), label(("detection, ", P_D)))


def draw_det(ax: Any, tests: Tests, labels: tuple[Text, ...], digits: int) -> None:
    results = tests.outcome.results
    own = special.ndtri([tests.p_fa, as_float(results["p_md"])])
    equal = special.ndtri(tests.eer)
    near = [z for z in own if equal - 4 < z < 3]
    low, high = (
        min([-3.2, equal - 1, *(z - 0.3 for z in near)]),
        max([0.9, *(z + 0.3 for z in near)]),
    )
    for index, (name, family) in enumerate(_families(tests)):
        x, y = family.curve.det_x, family.curve.det_y
        is_resolved = (abs(x) < 21) & (abs(y) < 21)  # the curve is right down to 1e-99
        ax.plot(x[is_resolved], y[is_resolved], label=name, **line(index))
    ax.plot([low, high], [-low, -high], label="chance", **_GUIDE)
    name = tests.rule_name(digits, P_FA=results["p_fa"], P_MD=results["p_md"])
    is_shown = len(near) == 2
    ax.plot(
        *own[:, None][:, : int(is_shown)],
        label=name + "\n(beyond the axes)" * (not is_shown),
        **_RULE,
    )
    _equal_error(ax, tests, equal, equal, digits)
    places: list[float] = []
    names = []
    for rate in (0.5, 0.9, 0.99, 0.2, 0.05, *(10.0**-k for k in range(2, 40))):
        z = special.ndtri(rate)
        if low <= z <= high and all(abs(z - other) > (high - low) / 7.5 for other in places):
            places.append(z)
            names.append(f"{rate:g}" if rate > 5e-4 else f"$10^{{{round(np.log10(rate))}}}$")
    ax.set_xticks(places, names)
    ax.set_yticks(places, names)
    ax.set(xlim=(low, high), ylim=(low, high))
    _square(ax, label(("false alarm, ", P_FA)), label(("miss, ", P_MD)))


def draw_precision(ax: Any, tests: Tests, labels: tuple[Text, ...], digits: int) -> None:
    for index, (name, family) in enumerate(_families(tests)):
        curve = family.curve
        ax.plot(curve.recall, curve.precision, label=name, clip_on=False, **line(index))
    (p0, p1), results = tests.solution._model.priors, tests.outcome.results
    ax.axhline(as_float(p1), label=label(("chance: the prior of ", labels[1][0])), **_GUIDE)
    hits, alarms = p1 * results["p_d"], p0 * results["p_fa"]
    if as_float(hits + alarms):
        precision = hits / (hits + alarms)
        name = tests.rule_name(digits, recall=results["p_d"], precision=precision)
        ax.plot([tests.p_d], [as_float(precision)], label=name, **_RULE)
    ax.set(xlim=(0, 1), ylim=(0, 1))
    _square(ax, "recall", "precision")


def draw_tradeoff(
    ax: Any, tests: Tests, sweep: Sweep, labels: tuple[Text, ...], digits: int
) -> None:
    curve, results = tests.curve, tests.outcome.results
    cuts, p_fa, p_md = (part[1:-1] for part in (curve.threshold, curve.p_fa, curve.p_md))
    is_moving = np.isfinite(cuts)
    is_moving &= (abs(p_fa - 0.5) < 0.4999) | (abs(p_md - 0.5) < 0.4999)
    ax.plot(cuts, p_fa, label=label(("false alarm, ", P_FA)), **line(0))
    ax.plot(cuts, p_md, label=label(("miss, ", P_MD)), **line(1))
    low, high = cuts[is_moving].min(), cuts[is_moving].max()
    is_own_axis = sweep.statistic.symbol == tests.outcome.statistic.symbol
    if (
        is_own_axis
        and tests.solution._model.rule != "region"
        and (own := tests.outcome.regions.thresholds)
    ):
        place = as_float(own[-1] if sweep.centre is None else own[-1] - sweep.centre)
        if (
            low - (high - low) / 2 < place < high + (high - low) / 2
            and tests.solution._model.is_binary
        ):
            name = tests.rule_name(digits, ", ", P_FA=results["p_fa"], P_MD=results["p_md"])
            ax.axvline(place, color="black", linewidth=0.8, label=name)
            low, high = min(low, place - (high - low) / 50), max(high, place + (high - low) / 50)
    medians = [cuts[np.argmin(abs(rate - 0.5))] for rate in (p_fa, p_md)]
    if sweep.low.value == 0 and max(medians) > 40 * min(medians) > 0:
        ax.set_xscale("log")
        low = cuts[is_moving].min()
    measure: Text = (sweep.statistic.symbol,)
    if sweep.centre is not None:
        centre = decimal(sweep.centre, digits, sweep.statistic.laws[0].scale)
        measure = ("the distance of ", *measure, " from ", centre)
    ax.set(xlim=(low, high), ylim=(-0.01, 1.01), ylabel="probability")
    ax.set_xlabel(label(("threshold on ", *measure)))
    legend_below(ax, 2)
