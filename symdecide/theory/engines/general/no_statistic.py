"""Rules on the ratio itself, where no statistic has a known law or the symbols allow no more."""

from functools import partial

from symdecide.derivation.notes import NeedsNumbersError, Notes
from symdecide.errors import UnsupportedError
from symdecide.formula.tree import ZERO, Named, X
from symdecide.problems.model import Model
from symdecide.problems.problem import Problem
from symdecide.theory.boxes import box_by_ratio
from symdecide.theory.criteria.minimax import always_worse
from symdecide.theory.criteria.risk import infinite_level_winner
from symdecide.theory.detector import Design, Outcome, Regions, Statistic, alternating, always
from symdecide.theory.engines.general.criterion import state_criterion
from symdecide.theory.engines.general.llr import derive_summed_ratio, plain_ratio, terms_of_model
from symdecide.theory.engines.general.numerical.deferred import deferred_cells
from symdecide.theory.posterior_regions import ratio_levels
from symdecide.theory.rates import KnownMeasure, score


def unreduced_outcome(notes: Notes, model: Model, gamma: Named | None) -> Outcome:
    if model.has_symbols or model.values:
        raise NeedsNumbersError("no exact law of the likelihood ratio is known")
    from symdecide.theory.engines.general.numerical.results import numerical_outcome

    if model.rule == "minimax" and (worse := next(always_worse(notes, model))) is not None:
        raise UnsupportedError(
            f"with these costs the risk under H{worse} is the worse whatever is decided, so the "
            f"minimax rule always decides H{worse}. Change the costs to get a test."
        )
    ratio = derive_summed_ratio(notes, model)
    design, levels = _design(model, gamma), None
    if gamma is not None:
        winner = infinite_level_winner(gamma)
        levels = alternating((gamma,), 0, model.ties) if winner is None else always(winner)
    elif model.rule == "bayes" and len(model.laws) == 2 and ZERO not in model.priors and not gamma:
        levels = next(ratio_levels(notes, model))
    return numerical_outcome(
        notes, model, design, levels, partial(box_by_ratio, notes, model, ratio, levels=levels)
    )


def deferred_outcome(notes: Notes, problem: Problem, model: Model, why: str) -> Outcome:
    """What can be said in symbols of a problem whose regions need numbers."""
    gamma = None if model.rule == "region" else state_criterion(notes, model)
    ratio, design = derive_summed_ratio(notes, model), _design(model, gamma)
    cells = deferred_cells(notes, problem, model, why)
    if model.rule != "region":
        box_by_ratio(notes, model, ratio, design.results)
    return score(model, KnownMeasure(notes, design, cells))


def _design(model: Model, gamma: Named | None) -> Design:
    terms = tuple(terms_of_model(model) or ())
    statistic = Statistic(X, (), components=model.laws[0].dimension, terms=terms)
    return Design(
        statistic, Regions((), ()), plain_ratio(model) | ({"gamma": gamma} if gamma else {})
    )
