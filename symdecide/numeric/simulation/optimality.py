"""Comparing a rule's decisions, point by point, with what the densities themselves demand.

Error rates that match a simulation do not show that a rule is the best: those of a shifted
threshold match as well.
"""

import numpy as np
import sympy as sp

from symdecide.analysis.special import exponential
from symdecide.numeric.arrays import Floats
from symdecide.numeric.evaluation import exact_value, to_float
from symdecide.numeric.thresholding import Labels
from symdecide.problems.model import Model
from symdecide.theory.criteria.classes import loss_weights
from symdecide.theory.detector import Outcome

Weights = list[list[sp.Expr]]


def claimed_weights(model: Model, outcome: Outcome) -> Weights:
    """What multiplies each likelihood in the loss of each action that the rule claims is least."""
    if model.rule not in ("np", "minimax"):
        return [[weight.value for weight in row] for row in loss_weights(model)]
    gamma, zero, one = outcome.results["gamma"].value, sp.S.Zero, sp.S.One
    if gamma == sp.oo:
        return [[zero, zero], [one, zero]]
    return [[zero, one], [zero if gamma == -sp.oo else exponential(gamma), zero]]


def are_worse(actions: Labels, log_likelihoods: Floats, weights: Weights) -> list[bool]:
    """Whether each action loses more than the best one does, by more than floats can explain."""
    exact = [[exact_value(weight) for weight in row] for row in weights]
    largest = max(abs(weight) for row in exact for weight in row) or 1
    table = np.array([[to_float(weight / largest) for weight in row] for row in exact])
    likelihoods = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
    losses = likelihoods @ table.T
    regrets = losses[np.arange(len(actions)), actions] - losses.min(axis=1)
    return (regrets > 1e-7 * (likelihoods @ abs(table).max(axis=0)) + 1e-300).tolist()
