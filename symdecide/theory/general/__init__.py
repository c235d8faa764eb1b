"""The theory for any families. It picks the plainest description of the data that is exact.

A sufficient statistic is cut at thresholds, and values that can be listed are gone through one by
one. Failing both, the densities are integrated numerically.
"""

from collections.abc import Iterator
from dataclasses import replace

from symdecide.derivation.blocks import Box, text
from symdecide.derivation.notes import NeedsNumbersError, Notes
from symdecide.families.scalar import Count
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Hypothesis
from symdecide.formula.tree import ONE, Formula, Named, Symbol, X
from symdecide.problems.model import Model
from symdecide.problems.problem import Problem
from symdecide.theory.criterion import beats, derive_gamma, ratio_label
from symdecide.theory.general.deferred import deferred_cells
from symdecide.theory.general.given import given_designs
from symdecide.theory.general.listing import TooManyError, listed
from symdecide.theory.general.losses import plain_ratio
from symdecide.theory.general.pooling import pooled, shared_terms, statistic_of
from symdecide.theory.general.rates import AnyMeasure, KnownMeasure
from symdecide.theory.general.tables import table_designs
from symdecide.theory.general.thresholds import threshold_designs
from symdecide.theory.outcome import Design, Outcome, Regions, Statistic
from symdecide.theory.rates import score
from symdecide.theory.rules.classes import class_weights, state_aim
from symdecide.theory.rules.minimax import state_minimax
from symdecide.theory.rules.neyman_pearson import state_lemma
from symdecide.theory.summary import box_rule

MOST_CASES = 12
MOST_LISTED_COUNTS = 12  # a longer count is cut at a threshold, and not listed


def general_outcomes(notes: Notes, model: Model) -> Iterator[Outcome]:
    if model.rule == "region":
        designs = given_designs(notes, model)
    else:
        gamma = _criterion(notes, model)
        statistic = _statistic(notes, model)
        if statistic is None:
            from symdecide.theory.general.estimating import estimated_cells

            cells, results = estimated_cells(notes, model)
            yield _without_thresholds(
                notes, model, cells, results | ({"gamma": gamma} if gamma else {})
            )
            return
        designs = (table_designs if statistic.entries else threshold_designs)(
            notes, model, statistic, gamma
        )
    for count, design in enumerate(designs):
        if count == MOST_CASES:
            raise NeedsNumbersError(f"the symbols leave more than {MOST_CASES} cases open")
        box_rule(notes, model, design.regions, design.statistic)
        yield score(notes, model, design, AnyMeasure(notes, design))


def deferred_outcome(notes: Notes, problem: Problem, model: Model, why: str) -> Outcome:
    """What can be said in symbols of a problem whose regions need numbers."""
    gamma = None if model.rule == "region" else _criterion(notes, model)
    cells = deferred_cells(notes, problem, model, why)
    return _without_thresholds(notes, model, cells, {"gamma": gamma} if gamma else {})


def _criterion(notes: Notes, model: Model) -> Named | None:
    if model.rule in ("np", "minimax"):
        (state_lemma if model.rule == "np" else state_minimax)(notes, model)
        return None
    notes.section("The criterion")
    if len(model.laws) == 2 and (model.is_binary or model.rule != "bayes"):
        return derive_gamma(notes, replace(model, costs=model.costs[:2]), model.rule)
    state_aim(notes, model)
    return None


def _statistic(notes: Notes, model: Model) -> Statistic | None:
    laws = model.laws
    is_discrete = all(law.is_discrete for law in laws)
    if is_discrete and len(laws) > 2 and class_weights(notes, model) is None:
        return _listed(model)
    if model.samples != ONE or laws[0].dimension > 1:
        return pooled(notes, model) or (_listed(model) if is_discrete else None)
    if not is_discrete:
        return statistic_of(X, laws)
    ratios = (
        shared_terms(notes.facts, laws) if all(isinstance(law, Count) for law in laws) else None
    )
    is_line = ratios is not None and all(set(terms) <= {X, ONE} for terms in ratios)
    high = laws[0].support[1].value
    is_short = not model.symbol_names and high.is_finite and high <= MOST_LISTED_COUNTS
    return statistic_of(X, laws) if is_line and not is_short else _listed(model)


def _listed(model: Model) -> Statistic | None:
    try:
        return listed(model)
    except TooManyError:
        return None


def _without_thresholds(
    notes: Notes, model: Model, cells: list[list[Formula]], results: dict[str, Named]
) -> Outcome:
    if model.rule != "region":
        rule = text("Take the action of least expected cost, given the data.")
        if model.is_binary:
            test = compare(
                ratio_label(model), beats(model), results.get("gamma") or Symbol("gamma")
            )
            rule = text("Decide {} if {}, and {} otherwise.", Hypothesis(1), test, Hypothesis(0))
        notes.add(Box((rule,)))
    design = Design(
        Statistic(X, (), components=model.laws[0].dimension),
        Regions((), ()),
        plain_ratio(model) | results,
    )
    return score(notes, model, design, KnownMeasure(notes, design, cells))
