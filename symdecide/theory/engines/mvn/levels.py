"""Where each rule cuts the log-likelihood ratio of two Gaussian vectors."""

from collections.abc import Iterator
from typing import Any

import mpmath

from symdecide.derivation.notes import NeedsNumbersError, Notes, inline
from symdecide.errors import UnsupportedError
from symdecide.families.normal import Gaussian
from symdecide.formula.tree import INFINITY, ZERO, Formula, Named, call, ln, spelled_out
from symdecide.mvn.pairs import Pair
from symdecide.problems.model import Model
from symdecide.theory.criteria.minimax import least_favourable_prior, state_minimax
from symdecide.theory.criteria.neyman_pearson import state_lemma
from symdecide.theory.criteria.risk import infinite_level_winner
from symdecide.theory.detector import Regions, alternating, always
from symdecide.theory.engines.mvn.floats import computed, number_of
from symdecide.theory.posterior_regions import ratio_levels

# The law of the ratio under each hypothesis: Gaussian, a quadratic form, or unknown in symbols.
Laws = tuple[Gaussian, Gaussian] | Pair | None
Cut = tuple[Regions, dict[str, Named]]


def at_level(gamma: Named, ties: int) -> Cut:
    winner = infinite_level_winner(gamma)
    regions = alternating((inline(gamma),), 0, ties) if winner is None else always(winner)
    return regions, {"gamma": gamma}


def by_beliefs(notes: Notes, model: Model) -> Iterator[Cut]:
    """Further actions, such as reject."""
    p0, p1 = model.priors
    if notes.facts.is_zero(p0.value * p1.value):
        raise UnsupportedError(
            "with further actions, give each of two vector classes a prior above 0"
        )
    return ((levels, {}) for levels in ratio_levels(notes, model))


def _numbers(rule: str, laws: Laws, *formulas: Formula) -> tuple[Pair, list[Any]]:
    if not isinstance(laws, Pair) or any(formula.value.free_symbols for formula in formulas):
        raise NeedsNumbersError(
            f"with unequal covariances, rule '{rule}' needs numbers: give `values`"
        )
    return laws, [number_of(formula.value) for formula in formulas]


def _logarithm(number: Any) -> Any:
    return mpmath.log(number) if number > 0 else -mpmath.inf


def neyman_pearson(notes: Notes, model: Model, laws: Laws) -> Cut:
    alpha = state_lemma(notes, model)
    label = notes.symbol("gamma", "eta")
    if isinstance(laws, tuple):
        notes.say("Inverting the ratio's tail gives")
        return at_level(notes.define(label, laws[0].exceeded_with(alpha)), model.ties)
    pair, (level, rest) = _numbers("np", laws, alpha, 1 - alpha)
    notes.say("That level has no closed form, and is found numerically:")
    gamma = pair.level_where(
        lambda h0, _: _logarithm(h0.below / rest) - _logarithm(h0.above / level)
    )
    return at_level(notes.found(Named(label, computed(gamma))), model.ties)


def minimax(notes: Notes, model: Model, laws: Laws) -> Cut:
    (c00, c01), (c10, c11) = model.costs
    if any(notes.facts.sign((a - b).value) != 1 for a in (c01, c10) for b in (c00, c11)):
        raise UnsupportedError(
            "for vectors, minimax needs each wrong decision to cost more than each right one"
        )
    state_minimax(notes, model)
    label, (alarm, miss) = notes.symbol("gamma", "eta"), model.stakes
    same_floor = notes.facts.is_zero((c00 - c11).value)
    if isinstance(laws, tuple) and same_floor and notes.facts.is_zero((alarm - miss).value):
        notes.say("By symmetry, its level is")
        gamma = notes.define(label, ZERO)
    elif isinstance(laws, tuple):
        notes.say("Its level has no closed form, and is found numerically:")
        r0, r1 = alarm * laws[0].above(label), miss * laws[1].below(label)
        equation = ln(r0) - ln(r1) if same_floor else c00 + r0 - c11 - r1
        gamma = notes.found(
            Named(label, call("root", spelled_out(equation), label, -INFINITY, INFINITY))
        )
    else:
        pair, (a, m, floor) = _numbers("minimax", laws, alarm, miss, c11 - c00)
        notes.say("Its level has no closed form, and is found numerically:")
        level = pair.level_where(
            lambda h0, h1: (
                _logarithm(m * h1.below + max(floor, 0)) - _logarithm(a * h0.above + max(-floor, 0))
            )
        )
        gamma = notes.found(Named(label, computed(level)))
    regions, results = at_level(gamma, model.ties)
    return regions, results | least_favourable_prior(notes, model, gamma)
