"""The operating characteristic of a family of tests: rates, area and equal error rate."""

from collections.abc import Iterator
from contextlib import nullcontext

from symdecide.derivation.notes import Notes, inline
from symdecide.families.normal import Gaussian, gaussians
from symdecide.families.scaled_chi_square import Energy
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied, Hypothesis
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import (
    ONE,
    PI,
    TWO,
    ZERO,
    Formula,
    Named,
    Symbol,
    X,
    call,
    ln,
    mapped,
    spelled_out,
    sqrt,
)
from symdecide.problems.model import Model
from symdecide.theory.engines.gaussian.llr import derive_ratio, mean_statistic
from symdecide.theory.engines.gaussian.shapes import Flat
from symdecide.theory.labels import P_D, P_FA, P_MD, RATE_NAMES
from symdecide.theory.statistic import Statistic, interval_mass
from symdecide.theory.tails import integral_of_density, introduce_q
from symdecide.theory.threshold_family import TESTS, Characteristic, Sweep


def gaussian_characteristics(
    notes: Notes, model: Model, test: str, is_sequel: bool
) -> Iterator[Characteristic]:
    shape, statistic = None, Statistic(X, model.laws)
    if test == "lrt":
        with notes.unwritten(again=True) if is_sequel else nullcontext():
            shape = derive_ratio(notes, model)
        statistic = shape.statistic
    notes.section(f"The operating characteristic of {TESTS[test]}")
    if shape is not None and not isinstance(shape, Flat):
        sweeps = (mapped(sweep, _opened) for sweep in shape.sweeps(notes))
    else:
        if test != "lrt" and model.samples != ONE:
            statistic = mean_statistic(notes, model)
        low, high = (law.location for law in statistic.laws)
        sweeps = (Sweep(statistic, sign) for sign in notes.cases(high, low, equal=1))
    for sweep in sweeps:
        yield derive_characteristic(notes, sweep)


def _opened(formula: Formula) -> Formula:
    return tidy(spelled_out(formula))


def derive_characteristic(notes: Notes, sweep: Sweep) -> Characteristic:
    u = notes.symbol("tau", "u")
    if isinstance(sweep.statistic.laws[0], Gaussian) and notes.is_new("Q"):
        introduce_q(notes)
    sweep.introduce(notes, u)
    regions, results = sweep.regions(u), {}
    within = notes.facts if sweep.low != ZERO else notes.facts.given(compare(u, ">", ZERO))
    with notes.assuming(within):
        for key, truth in (("p_fa", 0), ("p_d", 1)):
            label = Applied(Symbol(RATE_NAMES[key]), (u,))
            results[key] = notes.name(
                integral_of_density(notes, label, sweep.statistic, truth, regions.spans(1))
            )
        p_fa, p_md = sweep.error_rates(notes, u)
    results["p_md"] = Named(Applied(P_MD, (u,)), p_md)
    results |= _closed_curve(notes, sweep)
    results["auc"] = _area(notes, sweep)
    notes.say("The equal error rate is where false alarms and misses are as likely:")
    notes.show(compare(p_fa, "=", p_md))
    unknown, point = notes.symbol(f"{u.name}_e"), sweep.at_equal_errors()
    if point is None:
        cut: Formula = sweep.at_root(notes, unknown, (ln(p_fa) - ln(p_md)).substitute({u: unknown}))
    else:
        notes.say("That holds at")
        cut = inline(notes.define(unknown, point, sweep.statistic.unit))
    notes.established(p_fa.substitute({u: cut}), "=", p_md.substitute({u: cut}))
    notes.say("There,")
    working = notes.chain(tidy(p_fa.substitute({u: cut})), notes.symbol("EER"))
    if point is not None:
        a, b = sweep.statistic.laws
        working.equals(
            tidy(call("Q", sweep.direction * (b.location - a.location) / (a.scale + b.scale)))
        )
    results["eer"] = notes.name(working)
    return Characteristic(sweep, u, results, notes.conditions, notes.facts)


def _closed_curve(notes: Notes, sweep: Sweep) -> dict[str, Named]:
    cut = sweep.at_false_alarm(P_FA)
    if cut is None:
        notes.say("The ROC is the curve that these two trace; it has no closed form.")
        return {}
    notes.say("Eliminating the threshold gives the ROC in closed form:")
    a, b = sweep.statistic.laws
    with notes.assuming(notes.facts.given(compare(ZERO, "<", P_FA, "<", ONE))):
        spans = sweep.regions(cut).spans(1)
        notes.established(interval_mass(notes, a, spans), "=", P_FA)
        working = notes.chain(interval_mass(notes, b, spans), P_D)
        if sweep.centre is None and isinstance(a, Gaussian):
            gap = sweep.direction * (b.location - a.location) / b.scale
            working.equals(tidy(call("Q", tidy(a.scale / b.scale) * call("Qinv", P_FA) - gap)))
    return {"closed_form": notes.name(working)}


def _area(notes: Notes, sweep: Sweep) -> Named:
    notes.quote("the area under the ROC as the probability of a right ranking")
    notes.say(
        "The area under the ROC is the probability that the test ranks a draw under {} above an "
        "independent draw under {}.",
        *(Hypothesis(1), Hypothesis(0)),
    )
    label, laws = notes.symbol("AUC"), sweep.statistic.laws
    if sweep.centre is None and isinstance(laws[0], Gaussian):
        a, b = gaussians(laws)
        variance = tidy(a.variance + b.variance)
        spread = tidy(a.sd * sqrt(TWO)) if a.variance == b.variance else tidy(sqrt(variance))
        lead = Gaussian(tidy(sweep.direction * (b.mean - a.mean)), variance, spread)
        notes.quote("a sum of independent Gaussians is Gaussian")
        notes.say("Its lead is distributed as {}, so", lead.written())
        return notes.name(notes.chain(lead.above(ZERO), label).equals(tidy(1 - lead.below(ZERO))))
    if sweep.centre is not None:
        shifts = [(law.mean - sweep.centre) ** 2 / law.variance for law in gaussians(laws)]
        laws = tuple(
            Energy(g.variance, ONE, tidy(s)) for g, s in zip(gaussians(laws), shifts, strict=True)
        )
    narrow, wide = laws[:: sweep.direction]
    assert isinstance(narrow, Energy) and isinstance(wide, Energy)
    ratio = tidy(wide.variance / narrow.variance)
    c, n, a0, a1 = (Symbol(name) for name in ("c", "n", "a", "b"))
    notes.say(
        "The test compares two scaled chi-square variables, whose ratio has an F distribution. Let "
        "{} be the probability that {} exceeds {}. Then",
        *(call("QF", c, n, a0, a1), Energy(ONE, n, a0).written(), Energy(c, n, a1).written()),
    )
    shape = narrow.count, narrow.noncentrality, wide.noncentrality
    working = notes.chain(1 - call("QF", ratio, *shape), label)
    if shape == (ONE, ZERO, ZERO):
        deviations = [law.sd for law in gaussians(sweep.statistic.laws)][:: sweep.direction]
        working.equals(2 / PI * call("atan", tidy(deviations[1] / deviations[0])), "a Cauchy tail")
    return notes.name(working)
