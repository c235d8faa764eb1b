"""A rule's errors three ways: as the model predicts them, on the samples, and cross-validated."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from symdecide.errors import InputError, SymdecideError, quoted
from symdecide.learning.empirical.rule import EmpiricalRule
from symdecide.learning.plug_in import Fitted
from symdecide.learning.samples import Codes, Samples
from symdecide.learning.scoring import Scoring
from symdecide.numeric.arrays import Floats
from symdecide.progress import progress_bar

MOST_FOLDS = 1000
Counts = list[list[int]]  # by [decision][truth]


class Loss(NamedTuple):
    """The share of wrong classes, and the mean cost. Both are weighted by the priors."""

    error: float
    risk: float


class Scores(NamedTuple):
    model: Loss | None
    training: Loss
    cross_validated: Loss | None
    confusion: Counts


def confusion_counts(decisions: Codes, samples: Samples, actions: int) -> Counts:
    """How many samples fall at each [decision][truth]."""
    count = len(samples.classes)
    cells = np.bincount(decisions.astype(np.intp) * count + samples.codes, None, actions * count)
    return cells.reshape(actions, count).tolist()


def _wrong(actions: int, count: int) -> tuple[tuple[Fraction, ...], ...]:
    """Costs that count the wrong classes. A further action, such as reject, is no error."""
    return tuple(tuple(Fraction(j != d < count) for j in range(count)) for d in range(actions))


def loss_of(confusion: Counts, scoring: Scoring) -> Loss:
    errors = Scoring(scoring.priors, _wrong(len(confusion), len(confusion[0])))
    return Loss(errors.risk(confusion), scoring.risk(confusion))


def loss_under_model(rule: EmpiricalRule, fitted: Fitted) -> Loss:
    """What the fitted Gaussians predict for a threshold or a plane."""
    weights = np.array(rule.weights)
    z = (rule.threshold - fitted.means @ weights) / np.sqrt(fitted.covariances @ weights @ weights)
    joint = special.ndtr(np.array([z, -z]))[list(rule.decisions)] * fitted.priors
    return Loss(float(joint[0, 1] + joint[1, 0]), float((joint * fitted.costs).sum()))


def fold_numbers(samples: Samples, folds: int, seed: int) -> Codes:
    """Each row's fold. Every class is dealt out evenly, and there are no more folds than rows."""
    if not (isinstance(folds, int | np.integer) and 2 <= folds <= MOST_FOLDS):
        raise InputError(
            f"folds: give a whole number from 2 to {MOST_FOLDS:,}, not {quoted(folds)}"
        )
    if not (isinstance(seed, int | np.integer) and seed >= 0):
        raise InputError(f"seed: give a whole number that is 0 or more, not {quoted(seed)}")
    shuffled = np.random.default_rng(seed).permutation(len(samples.x))
    dealt = shuffled[samples.codes[shuffled].astype(np.int8).argsort(kind="stable")]
    numbers = np.empty(len(dealt), np.int16)
    numbers[dealt] = np.arange(len(dealt)) % folds
    return numbers


def cross_validated(
    samples: Samples, folds: Codes, scoring: Scoring, learn: Callable[[Samples], Any]
) -> Loss | str:
    """Each fold is decided by a rule learnt from the others. Text says why that cannot be done."""
    if min(samples.counts) < 2:
        return "a class has only one sample"
    decisions, count = np.empty(len(folds), np.int8), int(folds.max()) + 1
    with progress_bar("Cross-validating", count) as advance:
        for fold in range(count):
            held_out: Floats = np.compress(folds == fold, samples.x, axis=0)
            try:
                decisions[folds == fold] = learn(samples.where(folds != fold)).predict(held_out)
            except SymdecideError as error:
                return f"without one of the folds, {str(error).rstrip('.')}"
            advance(1)
    actions = len(scoring.costs_for(len(samples.classes)))
    return loss_of(confusion_counts(decisions, samples, actions), scoring)
