"""The confusion table by quasi-Monte Carlo integration, where no statistic has a known law."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from math import floor, log10
from typing import Any

import numpy as np

from symdecide.derivation.notes import NeedsNumbersError, Notes
from symdecide.errors import UnsupportedError
from symdecide.families.base import Law
from symdecide.families.drawing import from_uniform, log_density
from symdecide.families.mixture import MixtureLaw
from symdecide.formula.floats import float_of
from symdecide.formula.tidy import number
from symdecide.formula.tree import INFINITY, Formula, Named, call, whole
from symdecide.problems.model import Model
from symdecide.theory.rules.classes import loss_weights

MOST_NUMBERS = 64  # in one observation
WORK = 1 << 20  # numbers drawn for each hypothesis, or each component of a mixture
ROUNDS = 8
TIE = 1e-10  # losses this near each other, relatively, are equal
STANDARD_ERRORS = 4


def best_actions(weights: Any, logarithms: Any, ties: int) -> Any:
    """The action of least loss. The last axis has the log-likelihood of each hypothesis."""
    with np.errstate(invalid="ignore"):
        scaled = np.nan_to_num(np.exp(logarithms - logarithms.max(axis=-1, keepdims=True)), nan=1.0)
    losses = scaled @ np.transpose(weights)
    room = TIE * (scaled @ np.abs(weights).max(axis=0))[..., None]
    is_best = losses <= losses.min(axis=-1, keepdims=True) + room
    return (
        is_best.shape[-1] - 1 - is_best[..., ::-1].argmax(axis=-1)
        if ties
        else is_best.argmax(axis=-1)
    )


def _strata(law: Law, samples: int) -> list[tuple[float, Law]]:
    if isinstance(law, MixtureLaw) and samples == 1:
        return list(zip(map(float_of, law.weights), law.components, strict=True))
    return [(1.0, law)]


def _rounds(model: Model, truth: int) -> Iterator[tuple[int, Any, Any]]:
    """Each round's number, a weight, and the log-likelihoods on a shifted Kronecker sequence."""
    samples, size = int(model.samples.value), model.laws[0].dimension
    random, primes = (
        np.random.default_rng(truth),
        (n for n in count(2) if all(n % d for d in range(2, n))),
    )
    steps = np.sqrt([next(primes) for _ in range(samples * size)]) % 1
    points = max(WORK // (ROUNDS * len(steps)), 1 << 13)
    lattice = np.arange(points)[:, None] * steps
    lattice[:, 0] = np.arange(points) / points
    for place in range(ROUNDS):
        for weight, law in _strata(model.laws[truth], samples):
            uniform = (lattice + random.random(len(steps))) % 1
            x = from_uniform(law, uniform.reshape(points, samples, size))
            logarithms = [log_density(other, x).sum(axis=-1) for other in model.laws]
            yield place, weight / points, np.stack(logarithms, axis=-1)


def _level(model: Model, draws: list[list[tuple[int, Any, Any]]]) -> tuple[float, float]:
    """The level of a Neyman-Pearson or minimax test, and the chance of H1 on it."""
    (c00, c01), (c10, c11) = ([float_of(cost) for cost in row] for row in model.costs)
    stakes = (c10 - c00, c01 - c11) if model.alpha is None else (1, 0)
    goal = c01 - c00 if model.alpha is None else float_of(model.alpha)
    ratios = np.concatenate([_ratio(logs) for some in draws for _, _, logs in some])
    gains = np.concatenate(
        [
            np.full(len(logs), stake * w / ROUNDS)
            for stake, some in zip(stakes, draws, strict=True)
            for _, w, logs in some
        ]
    )
    order = np.argsort(-ratios)
    level = ratios[order[np.searchsorted(np.cumsum(gains[order])[:-1], goal)]]
    is_on = np.isclose(ratios, level, rtol=TIE, atol=TIE)
    if not np.isfinite(level):
        return float(level), float(level > 0)
    chance = (goal - gains[(ratios > level) & ~is_on].sum()) / gains[is_on].sum()
    return float(level), float(np.clip(chance, 0, 1)) if is_on.sum() > 16 else 0.0


def _ratio(logarithms: Any) -> Any:
    return logarithms[..., 1] - logarithms[..., 0]


def _approximate(value: float, digits: int) -> Formula:
    if not np.isfinite(value):
        return INFINITY if value > 0 else -INFINITY
    return call("approx", number(Fraction(f"{value:.{digits + 1}e}"), decimal=True), whole(digits))


def estimated_cells(notes: Notes, model: Model) -> tuple[list[list[Formula]], dict[str, Named]]:
    if model.has_symbols or model.values:
        raise NeedsNumbersError("the likelihood ratio has no known distribution")
    if int(model.samples.value) * model.laws[0].dimension > MOST_NUMBERS:
        raise UnsupportedError(
            "these distributions have no sufficient statistic of known law, so the rates are found "
            f"by integration, which works for up to {MOST_NUMBERS} samples. Use fewer."
        )
    draws = [list(_rounds(model, truth)) for truth in range(len(model.laws))]
    is_swept = model.rule in ("np", "minimax")
    level, chance = _level(model, draws) if is_swept else (0.0, 0.0)
    weights = np.array([[float_of(w) for w in row] for row in loss_weights(model)])
    shares = np.zeros((ROUNDS, len(model.costs), len(model.laws)))
    for truth, some in enumerate(draws):
        for place, weight, logarithms in some:
            if is_swept:
                ratios = _ratio(logarithms)
                ones = np.where(
                    np.isclose(ratios, level, rtol=TIE, atol=TIE), chance, ratios > level
                ).sum()
                counts = np.array([len(ratios) - ones, ones])
            else:
                counts = np.bincount(
                    best_actions(weights, logarithms, model.ties), minlength=len(model.costs)
                )
            shares[place, :, truth] += weight * counts
    means = shares.mean(axis=0)
    # A level that was itself estimated passes its error on, at the slope of the ROC.
    errors = shares.std(axis=0, ddof=1) / np.sqrt(ROUNDS) + 2 / (ROUNDS * len(draws[0][0][2]))
    if is_swept and np.isfinite(level):
        errors += errors[:, ::-1] * np.exp(np.clip([-level, level], -30, 30))
    doubt = STANDARD_ERRORS * errors
    wrong = np.eye(len(model.costs), len(model.laws)) == 0
    if (doubt > means / 10).any():
        raise UnsupportedError(
            "these distributions have no sufficient statistic of known law, and one of the "
            "decisions is too rare for numerical integration to find its probability. Use fewer "
            "samples or classes, or a larger `alpha`."
        )
    notes.section("The decision regions")
    notes.say(
        "The regions have no closed form, and no statistic that describes them has a known law. "
        "So the densities are integrated over them by a quasi-Monte Carlo rule. Each probability "
        "below is right to within about {} ({} standard errors), whatever digits are shown.",
        *(f"{doubt[wrong].max():.1g}", str(STANDARD_ERRORS)),
    )
    digits = [
        [floor(log10(m / d)) for m, d in zip(*pair, strict=True)]
        for pair in zip(means, doubt, strict=True)
    ]
    cells = [
        [_approximate(m, d) for m, d in zip(*pair, strict=True)]
        for pair in zip(means, digits, strict=True)
    ]
    results = {}
    if is_swept:  # with more digits than are right, so that a classifier meets a tie
        exact = (
            call("approx", number(Fraction(level)), whole(1))
            if np.isfinite(level)
            else _approximate(level, 1)
        )
        results["gamma"] = notes.found(Named(notes.symbol("gamma", "eta"), exact))
    if 0 < chance < 1:
        notes.say(
            "The ratio takes this level with positive probability. There, H1 is decided with "
            "probability"
        )
        results["randomisation"] = notes.found(
            Named(notes.symbol("rho", "q"), _approximate(chance, 2))
        )
    return cells, results
