"""The error probabilities where no statistic has a known law. This imports NumPy."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import floor, log10

import numpy as np

from symdecide.derivation.blocks import listed, text
from symdecide.derivation.notes import Notes
from symdecide.errors import UnsupportedError
from symdecide.formula.displays import Hypothesis
from symdecide.formula.floats import float_of
from symdecide.formula.tidy import number, tidy
from symdecide.formula.tree import INFINITY, ZERO, Formula, Named, Number, X, call, whole
from symdecide.problems.model import Model
from symdecide.theory.criteria.classes import loss_weights
from symdecide.theory.criteria.minimax import least_favourable_prior
from symdecide.theory.detector import Design, Outcome, Regions, Term
from symdecide.theory.engines.general.goals import Goal, say_unmet
from symdecide.theory.engines.general.llr import terms_of_model
from symdecide.theory.engines.general.numerical.convolution import LEAST_ERROR, at_levels, at_target
from symdecide.theory.engines.general.numerical.estimates import (
    TIE,
    Estimate,
    OutOfReachError,
    target_of,
)
from symdecide.theory.engines.general.numerical.qmc import sampled
from symdecide.theory.labels import RATE_NAMES
from symdecide.theory.rates import KnownMeasure, score

MOST_DIGITS = 4


def _estimate(model: Model, levels: Regions | None) -> Estimate | None:
    terms = terms_of_model(model)
    if levels is not None and not levels.thresholds:
        table = np.outer(np.arange(len(model.costs)) == levels.decisions[0], [1.0, 1.0])
        return Estimate(table, 0 * table, "")
    with suppress(OutOfReachError):
        if terms and model.rule in ("np", "minimax"):
            return at_target(terms, target_of(model))
        if terms and levels is not None:
            return at_levels(terms, levels, len(model.costs), _has_short_numbers(terms, levels))
        return sampled(model)
    with suppress(OutOfReachError):  # sampling finds no level that convolution could not
        return sampled(model) if levels is not None else None
    return None


def _has_short_numbers(terms: Sequence[Term], levels: Regions) -> bool:
    """With those, values that agree to ten digits are taken to be equal."""
    formulas = [*levels.thresholds, *(law.density(X) for term in terms for law in term.laws)]
    amounts = (node.amount for f in formulas for node in f.walk() if isinstance(node, Number))
    return all(max(amount.numerator, amount.denominator) < 10**9 for amount in amounts)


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
    is_exact = levels is not None and not levels.thresholds
    if not is_exact:
        notes.say("No exact law of the ratio is at hand, so the rates are found numerically.")
    if estimate is not None and estimate.method:
        notes.say(estimate.method)
    if is_swept:
        if estimate is None or not is_resolved:
            raise UnsupportedError(
                "these distributions have no sufficient statistic of known law, and numerical "
                "integration cannot find the level of this test: an error probability is too "
                "small, or the ratio is all but constant near that level. Use fewer samples, or "
                "another error rate."
            )
        design = replace(design, results=design.results | _level(notes, model, estimate))
    box(design.results)
    if estimate is None or not is_resolved:
        return _partly(notes, model, design, estimate)
    digits = min(map(_digits, estimate.table.flat, estimate.errors.flat))
    cells = [
        list(map(_approximate, *row)) for row in zip(estimate.table, estimate.errors, strict=True)
    ]
    if model.alpha is not None and np.isfinite(estimate.level) and digits == MOST_DIGITS:
        cells[0][0], cells[1][0] = tidy(1 - model.alpha), model.alpha
    remark = text("Each is right to about {}.", _in_words(digits))
    return score(model, KnownMeasure(notes, design, cells, () if is_exact else remark))


def _level(notes: Notes, model: Model, estimate: Estimate) -> dict[str, Named]:
    level, label = estimate.level, notes.symbol("gamma", "eta")
    if not np.isfinite(level):
        say_unmet(notes, Goal(model))
        results = {"gamma": notes.define(label, INFINITY if level > 0 else -INFINITY)}
    elif abs(level) <= estimate.level_error + TIE:
        notes.say("To within {}, the level is", f"{estimate.level_error + TIE:.1g}")
        results = {"gamma": notes.define(label, ZERO)}
    else:  # it keeps more digits than are right, so that a classifier meets a tie
        digits = int(np.clip(log10(abs(level) / (estimate.level_error + 1e-12)), 1, 12))
        notes.say("To about {}, the level is", _in_words(digits))
        value = call("approx", number(Fraction(level)), whole(digits))
        unit = number(Fraction(max(estimate.level_error / LEAST_ERROR, TIE)))
        results = {"gamma": notes.found(Named(label, value), None if estimate.chance else unit)}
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
        "Numerical integration cannot find the whole confusion table: a decision is too rare, the "
        "samples are too many, or too many observations lie all but on a tie. The rule itself is "
        "exact."
    )
    results, right = dict(design.results), defaultdict[int, list[Formula]](list)
    for key, name, value, error in () if estimate is None else _summaries(model, estimate):
        if digits := _digits(value, error):
            results[key] = Named(notes.symbol(name), _approximate(value, error))
            right[digits] += [results[key]] * (key != "risk" or model.has_costs)
        elif key == "p_error":
            notes.say("The probability of an error is below {}.", f"{1.5 * (value + error):.1g}")
    for digits, rates in right.items():
        if rates:
            notes.say("We have {} to about {}.", listed(rates), _in_words(digits))
    return Outcome(design.statistic, design.regions, results)


def _summaries(model: Model, estimate: Estimate) -> Iterator[tuple[str, str, float, float]]:
    """Each rate's key, name, value and error."""
    table, errors = estimate.table, estimate.errors
    for key, at in (("p_fa", (1, 0)), ("p_md", (0, 1)), ("p_d", (1, 1))) * (len(model.laws) == 2):
        yield key, RATE_NAMES[key], table[at], errors[at]
    priors = np.array([float_of(prior) for prior in model.priors])
    wrong = (1 - np.eye(*table.shape)) * (np.arange(len(table)) < len(priors))[:, None]
    costs, own = (
        np.array([[float_of(entry) for entry in row] for row in matrix])
        for matrix in (model.costs, loss_weights(model))
    )
    for key, name, weights in (("p_error", "P_e", wrong * priors), ("risk", "R", costs * priors)):
        # What the rule makes least is the same on either side of a tie.
        is_least = weights.shape == own.shape and np.allclose(
            weights * own.sum(), own * weights.sum(), 1e-9, 0
        )
        doubts = errors - estimate.near_ties * is_least
        yield key, name, (weights * table).sum(), (abs(weights) * doubts).sum()


def _in_words(digits: int) -> str:
    return f"{digits} significant digit" + "s" * (digits > 1)
