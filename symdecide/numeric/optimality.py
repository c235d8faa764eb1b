"""Comparing a rule's decisions, point by point, with what the densities themselves demand.

Error rates that match a simulation do not show that a rule is the best: those of a shifted
threshold match as well.
"""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from symdecide.formula.intervals import as_fraction, numeric_sign
from symdecide.formula.special import exponential
from symdecide.formula.tree import INFINITY, X
from symdecide.numeric.cutting import FloatRule
from symdecide.numeric.evaluation import exact_value
from symdecide.numeric.general_cells import wrong_general_decisions
from symdecide.problems.model import Model
from symdecide.reasoning.facts import Facts
from symdecide.theory.general.losses import loss_weights
from symdecide.theory.outcome import Outcome
from symdecide.theory.statement import is_gaussian

BESIDE_THRESHOLD = (-(2.0**-20), 2.0**-20)
AROUND_CENTRE = (-4.1, -1.3, 0.2, 1.4, 4.3)


def wrong_decisions(model: Model, outcome: Outcome) -> tuple[int, int]:
    """At how many points the rule takes a worse action than it could, and how many were tried."""
    if not is_gaussian(model):
        return wrong_general_decisions(model, outcome)
    weights = _loss_weights(model, outcome)
    wrong = tried = 0
    for place, decision in _decisions(outcome) if weights else ():
        if outcome.statistic.low != -INFINITY and numeric_sign(place) != 1:
            continue
        x = _observation(model, outcome, place)
        logarithms = [
            sp.log(law.density(X).value).expand(force=True, deep=False) for law in model.laws
        ]
        likelihoods = [
            exponential(model.samples.value * f.xreplace({X.value: x})) for f in logarithms
        ]
        margins = (
            sp.Add(
                *((a - b) * f for a, b, f in zip(row, weights[decision], likelihoods, strict=True))
            )
            for row in weights
        )
        wrong += any(_is_negative(margin) for margin in margins)
        tried += 1
    return wrong, tried


def _is_negative(margin: sp.Expr) -> bool:
    sign = numeric_sign(margin, most_bits=256)
    if sign is None and not Facts().is_zero(margin):
        sign = numeric_sign(margin, most_bits=8192)
    return sign == -1


def _loss_weights(model: Model, outcome: Outcome) -> list[list[sp.Expr]]:
    """What multiplies each likelihood in the loss of each action. A given rule claims nothing."""
    if model.rule == "region":
        return []
    if model.rule in ("np", "minimax"):
        gamma = outcome.results["gamma"].value
        return (
            []
            if gamma in (sp.oo, -sp.oo)
            else [[sp.S.Zero, sp.S.One], [exponential(gamma), sp.S.Zero]]
        )
    return [[weight.value for weight in row] for row in loss_weights(model)]


def _decisions(outcome: Outcome) -> Iterator[tuple[sp.Expr, int]]:
    """The rule's decisions on both sides of each threshold, and around each class."""
    cuts, laws = [t.value for t in outcome.regions.thresholds], outcome.statistic.laws
    frames: list[tuple[sp.Expr, sp.Expr, tuple[float, ...]]] = [
        (law.location.value, law.scale.value, AROUND_CENTRE) for law in laws
    ]
    for index, cut in enumerate(cuts):
        gaps = [
            other - cut for other in cuts[max(0, index - 1) : index] + cuts[index + 1 : index + 2]
        ]
        room = min(
            abs(exact_value(length)) for length in (*gaps, *(law.scale.value for law in laws))
        )
        frames.append((cut, sp.Rational(as_fraction(room)), BESIDE_THRESHOLD))
    for origin, unit, offsets in frames:
        decisions = FloatRule(outcome.regions, origin, unit).predict(np.array(offsets))
        yield from (
            (origin + unit * sp.Rational(u), int(d))
            for u, d in zip(offsets, decisions, strict=True)
        )


def _observation(model: Model, outcome: Outcome, place: sp.Expr) -> sp.Expr:
    """A value that, taken for every sample, gives the statistic this value."""
    summand = (outcome.statistic.summand or X).value
    c, b, a = (summand.diff(X.value, n).subs(X.value, 0) / (1 + n // 2) for n in range(3))
    share = place / model.samples.value
    return (share - c) / b if a == 0 else -b / (2 * a) + sp.sqrt(share / a, evaluate=False)
