"""The error probabilities where no statistic has a known law. This imports NumPy."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import floor, log10

import numpy as np

from symdecide.derivation.blocks import text
from symdecide.derivation.notes import Notes
from symdecide.errors import UnsupportedError
from symdecide.formula.displays import Hypothesis
from symdecide.formula.floats import float_of
from symdecide.formula.tidy import number, tidy
from symdecide.formula.tree import INFINITY, ZERO, Formula, Named, call, whole
from symdecide.problems.model import Model
from symdecide.theory.general.goals import Goal, say_unmet
from symdecide.theory.general.numerical.convolving import at_goal, at_levels
from symdecide.theory.general.numerical.estimates import TIE, Estimate, OutOfReachError, goal_of
from symdecide.theory.general.numerical.sampling import sampled
from symdecide.theory.general.ratios import terms_of_model
from symdecide.theory.outcome import Design, Outcome, Regions
from symdecide.theory.rates import KnownMeasure, score
from symdecide.theory.rules.minimax import least_favourable_prior

MOST_DIGITS = 4


def _estimate(model: Model, levels: Regions | None) -> Estimate | None:
    terms, is_swept = terms_of_model(model), model.rule in ("np", "minimax")
    with suppress(OutOfReachError):
        if terms and is_swept:
            return at_goal(terms, goal_of(model))
        if terms and levels is not None:
            return at_levels(terms, levels, len(model.costs))
    with suppress(OutOfReachError):
        return sampled(model)
    return None


def _digits(value: float, error: float) -> int:
    if not error:
        return MOST_DIGITS
    return min(MOST_DIGITS, floor(log10(abs(value) / error))) if abs(value) > error else 0


def _approximate(value: float, error: float) -> Formula:
    if not error and value in (0, 1):
        return whole(int(value))
    digits = _digits(value, error)
    places = digits + 1 + (max(0, min(10, -floor(log10(1 - value)))) if 0.9 < value < 1 else 0)
    return call("approx", number(Fraction(f"{value:.{places}e}"), decimal=True), whole(digits))


def numerical_outcome(
    notes: Notes,
    model: Model,
    design: Design,
    levels: Regions | None,
    box: Callable[[dict[str, Named]], None],
) -> Outcome:
    """`levels` cut the ratio, if the rule has fixed them. `box` states the rule."""
    estimate, is_swept = _estimate(model, levels), model.rule in ("np", "minimax")
    is_resolved = estimate is not None and (estimate.errors <= estimate.table / 10).all()
    notes.section("The decision regions")
    notes.say("No exact law of the ratio is at hand, so the rates are found numerically.")
    if estimate is not None:
        notes.say(estimate.method)
    if is_swept:
        if estimate is None or not is_resolved:
            raise UnsupportedError(
                "these distributions have no sufficient statistic of known law, and numerical "
                "integration cannot find the level of this test: one of its error probabilities "
                "is too small. Use fewer samples, or a less extreme error rate."
            )
        design = replace(design, results=design.results | _level(notes, model, estimate))
    box(design.results)
    if estimate is None or not is_resolved:
        return _partly(notes, model, design, estimate)
    digits = min(map(_digits, estimate.table.flat, estimate.errors.flat))
    cells = [
        list(map(_approximate, *row)) for row in zip(estimate.table, estimate.errors, strict=True)
    ]
    if model.alpha is not None and np.isfinite(estimate.level):
        cells[0][0], cells[1][0] = tidy(1 - model.alpha), model.alpha
    remark = text("Each is right to about {} significant digit{}.", str(digits), "s" * (digits > 1))
    return score(model, KnownMeasure(notes, design, cells, remark))


def _level(notes: Notes, model: Model, estimate: Estimate) -> dict[str, Named]:
    level, label = estimate.level, notes.symbol("gamma", "eta")
    if not np.isfinite(level):
        say_unmet(notes, Goal(model))
        results = {"gamma": notes.define(label, INFINITY if level > 0 else -INFINITY)}
    elif abs(level) <= estimate.level_error + TIE:
        notes.say("To within {}, the level is", f"{estimate.level_error + TIE:.1g}")
        results = {"gamma": notes.define(label, ZERO)}
    else:  # it keeps more digits than are right, so that a classifier meets a tie
        digits = max(1, _digits(level, estimate.level_error))
        notes.say("To about {} significant digit{}, the level is", str(digits), "s" * (digits > 1))
        value = call("approx", number(Fraction(level)), whole(digits))
        results = {"gamma": notes.found(Named(label, value))}
    if estimate.chance > TIE:
        notes.say(
            "The ratio takes this level with positive probability. There, {} is decided with "
            "probability",
            Hypothesis(1),
        )
        chance = _approximate(estimate.chance, min(estimate.chance_error, estimate.chance / 10))
        results["randomisation"] = notes.found(Named(notes.symbol("rho", "q"), chance))
    if model.rule == "minimax":
        results |= least_favourable_prior(notes, model, results["gamma"])
    return results


def _partly(notes: Notes, model: Model, design: Design, estimate: Estimate | None) -> Outcome:
    """The rule stands, though some entries of its confusion table are out of reach."""
    notes.section("The error probabilities")
    notes.say(
        "Some decision is too rare, or the samples are too many, for numerical integration to find "
        "the whole confusion table. The rule itself is exact."
    )
    results = dict(design.results)
    if estimate is not None:
        priors = np.array([float_of(prior) for prior in model.priors])
        wrong = 1 - np.eye(*estimate.table.shape)
        wrong[len(priors) :] = 0
        costs = np.array([[float_of(cost) for cost in row] for row in model.costs])
        for key, name, weights in (("p_error", "P_e", wrong), ("risk", "R", costs)):
            value = float((weights * priors * estimate.table).sum())
            error = float((abs(weights) * priors * estimate.errors).sum())
            if digits := _digits(value, error):
                results[key] = Named(notes.symbol(name), _approximate(value, error))
                notes.say("{} is right to about {} significant digits.", results[key], str(digits))
            elif key == "p_error":
                notes.say(
                    "The probability of an error is below {}.", f"{1.5 * (value + error):.1g}"
                )
    return Outcome(design.statistic, design.regions, results)
