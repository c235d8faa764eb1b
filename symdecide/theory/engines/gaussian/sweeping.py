"""What the rules share that choose a likelihood ratio test by its error rates."""

from symdecide.analysis.roots import ROOT_DIGITS
from symdecide.derivation.notes import Notes
from symdecide.formula.displays import Hypothesis
from symdecide.formula.tree import INFINITY, Formula, Named, Symbol, call, spelled_out
from symdecide.theory.engines.gaussian.shapes import Parabola, Shape
from symdecide.theory.tails import mass
from symdecide.theory.threshold_family import Sweep


def describe_sweep(notes: Notes, sweep: Sweep, ties: int = 0) -> Symbol:
    """Say what form every likelihood ratio test has, and name its parameter."""
    parameter = notes.symbol(*sweep.parameter_name())
    trend = "rises" if sweep.direction > 0 else "falls"
    measure = next(sweep.condition(parameter).children())
    notes.say(
        "The ratio {} with {}, so each such test decides {} when {}, for some {}.",
        *(trend, measure, Hypothesis(1), sweep.condition(parameter, ties), parameter),
    )
    return parameter


def error_rates(notes: Notes, sweep: Sweep, parameter: Formula) -> tuple[Formula, Formula]:
    """P_FA and P_MD as functions of the sweep's parameter."""
    regions, laws = sweep.regions(parameter), sweep.statistic.laws
    return mass(notes, laws[0], regions.spans(1)), mass(notes, laws[1], regions.spans(0))


def solve_numerically(notes: Notes, sweep: Sweep, unknown: Symbol, equation: Formula) -> Named:
    """The parameter at which a monotone `equation` vanishes."""
    root = call("root", spelled_out(equation), unknown, sweep.low, INFINITY)
    when = "once the symbols have values" if root.value.free_symbols else f"to {ROOT_DIGITS} digits"
    notes.say(
        "This equation has no closed form. It is monotone in {}, so it has one root, which is "
        "found numerically, {}.",
        *(unknown, when),
    )
    return notes.found(Named(unknown, root), sweep.statistic.unit)


def derive_level(notes: Notes, shape: Shape, sweep: Sweep, parameter: Formula) -> Named:
    """gamma, as the value of the ratio on the edge of the region."""
    notes.say("The level on the log-likelihood ratio is its value at the threshold:")
    level = shape.llr.definition.substitute({sweep.statistic.symbol: sweep.place(parameter)})
    if isinstance(shape, Parabola):
        plainer = (shape.curvature * parameter**2 - shape.offset) / 2
        level = notes.established(level, "=", plainer).operands[1]
    return notes.define(notes.symbol("gamma", "eta"), level)
