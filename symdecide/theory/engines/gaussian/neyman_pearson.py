"""The Neyman-Pearson test between two Gaussians."""

from collections.abc import Iterator

from symdecide.derivation.blocks import Text, text
from symdecide.derivation.notes import Notes, inline
from symdecide.formula.conditions import compare
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import Formula, Named, call, ln
from symdecide.problems.model import Model
from symdecide.theory.criteria.neyman_pearson import state_lemma
from symdecide.theory.detector import Design
from symdecide.theory.engines.gaussian.ratio_test import derive_separation, ratio_and_posterior
from symdecide.theory.engines.gaussian.sweeping import (
    derive_level,
    describe_sweep,
    error_rates,
    solve_numerically,
)
from symdecide.theory.threshold_family import Sweep


def neyman_pearson(notes: Notes, model: Model) -> Iterator[Design]:
    alpha = state_lemma(notes, model)
    shape, results = ratio_and_posterior(notes, model)
    notes.section("The decision regions")
    for sweep in shape.sweeps(notes):
        parameter = inline(_parameter(notes, sweep, alpha, model.ties))
        regions = sweep.named_regions(notes, parameter, model.ties)
        found = {"gamma": derive_level(notes, shape, sweep, parameter)}
        found |= derive_separation(notes, shape, int(sweep.direction > 0))
        forms = at_false_alarm(alpha, inline(found["d_prime"]) if "d_prime" in found else None)
        yield Design(shape.statistic, regions, results | found, forms)


def at_false_alarm(alpha: Formula, d: Formula | None) -> dict[str, tuple[Formula, Text]]:
    """The rates in terms of alpha, and of the separation d where there is one."""
    forms: dict[str, tuple[Formula, Text]] = {"p_fa": (alpha, text("as required"))}
    if d is not None:
        z = call("Qinv", alpha)
        forms["p_md"] = tidy(call("Q", d - z)), text("put in the threshold")
        forms["p_d"] = tidy(call("Q", z - d)), ()
    return forms


def _parameter(notes: Notes, sweep: Sweep, alpha: Formula, ties: int) -> Named:
    unknown = describe_sweep(notes, sweep, ties)
    false_alarm, _ = error_rates(notes, sweep, unknown)
    notes.say("Its false-alarm probability must be")
    notes.show(compare(false_alarm, "=", alpha))
    solved = for_false_alarm(sweep, alpha)
    if solved is None:
        return solve_numerically(notes, sweep, unknown, ln(false_alarm) - ln(alpha))
    notes.say("Inverting the tail gives")
    return notes.define(unknown, solved, sweep.statistic.unit)


def for_false_alarm(sweep: Sweep, alpha: Formula) -> Formula | None:
    """The parameter at which P_FA is alpha, where that has a closed form."""
    law = sweep.statistic.laws[0]
    if sweep.centre is None:
        return law.exceeded_with(alpha) if sweep.direction > 0 else law.undercut_with(alpha)
    if sweep.centre == law.location:
        outside = alpha if sweep.direction > 0 else 1 - alpha
        return tidy(law.exceeded_with(outside / 2) - law.location)
    return None
