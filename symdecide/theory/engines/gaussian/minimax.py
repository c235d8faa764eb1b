"""The minimax test between two Gaussians."""

from collections.abc import Iterator

from symdecide.derivation.notes import Notes, inline
from symdecide.families.normal import Gaussian
from symdecide.formula.conditions import compare
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import Formula, Named, ln
from symdecide.problems.model import Model
from symdecide.theory.criteria.minimax import (
    always_worse,
    conditional_risks,
    least_favourable_prior,
    one_sided_minimax,
    state_minimax,
)
from symdecide.theory.detector import Design
from symdecide.theory.engines.gaussian.ratio_test import derive_separation, ratio_and_posterior
from symdecide.theory.engines.gaussian.shapes import Shape
from symdecide.theory.engines.gaussian.sweeping import (
    derive_level,
    describe_sweep,
    error_rates,
    solve_numerically,
)
from symdecide.theory.threshold_family import Sweep


def minimax(notes: Notes, model: Model) -> Iterator[Design]:
    state_minimax(notes, model)
    shape, results = ratio_and_posterior(notes, model)
    notes.section("The decision regions")
    for worse in always_worse(notes, model):
        if worse is None:
            for sweep in shape.sweeps(notes):
                yield _equaliser(notes, model, shape, sweep, results)
        else:
            yield one_sided_minimax(notes, shape.statistic, worse, results)


def equal_error_point(sweep: Sweep) -> Formula | None:
    """The threshold at which P_FA = P_MD, where that has a closed form."""
    a, b = sweep.statistic.laws
    if sweep.centre is not None or not isinstance(a, Gaussian):
        return None
    if a.scale.value == b.scale.value:
        return tidy((a.location + b.location) / 2)
    return tidy((a.location * b.scale + b.location * a.scale) / (a.scale + b.scale))


def _equaliser(
    notes: Notes, model: Model, shape: Shape, sweep: Sweep, results: dict[str, Named]
) -> Design:
    (c00, c01), (c10, c11) = model.costs
    unknown = describe_sweep(notes, sweep, model.ties)
    r0, r1 = conditional_risks(model, *error_rates(notes, sweep, unknown))
    notes.say("The risks are equal when")
    notes.show(compare(r0, "=", r1))
    same_floor = notes.facts.is_zero((c00 - c11).value)
    point = (
        equal_error_point(sweep) if same_floor and notes.facts.is_zero((c10 - c01).value) else None
    )
    if point is not None:
        notes.say("By symmetry, that is at the midpoint:")
        parameter = inline(notes.define(unknown, point, sweep.statistic.unit))
    else:
        equation = ln(tidy(r0 - c00)) - ln(tidy(r1 - c11)) if same_floor else r0 - r1
        parameter = solve_numerically(notes, sweep, unknown, equation)
    notes.established(r0.substitute({unknown: parameter}), "=", r1.substitute({unknown: parameter}))
    regions = sweep.named_regions(notes, parameter, model.ties)
    gamma = derive_level(notes, shape, sweep, parameter)
    found = {"gamma": gamma} | least_favourable_prior(notes, model, gamma)
    found |= derive_separation(notes, shape, int(sweep.direction > 0))
    return Design(shape.statistic, regions, results | found)
