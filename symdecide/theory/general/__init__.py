"""The engine for any families. It picks the plainest description of the data that is exact.

A sufficient statistic is cut at thresholds, and values that can be listed are gone through one by
one. Failing both, the densities are integrated numerically.
"""

from collections.abc import Iterator
from dataclasses import replace

from symdecide.derivation.blocks import Box, text
from symdecide.derivation.notes import NeedsNumbersError, Notes
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Hypothesis
from symdecide.formula.tree import Formula, Named, Symbol, X
from symdecide.problems.model import Model
from symdecide.problems.problem import Problem
from symdecide.theory.boxes import box_rule
from symdecide.theory.general.given import given_designs
from symdecide.theory.general.line.designs import threshold_designs
from symdecide.theory.general.numerical.deferred import deferred_cells
from symdecide.theory.general.rates import AnyMeasure
from symdecide.theory.general.ratio import plain_ratio
from symdecide.theory.general.statistics import sufficient_statistic
from symdecide.theory.general.tables import table_designs
from symdecide.theory.outcome import Design, Outcome, Regions, Statistic
from symdecide.theory.rates import KnownMeasure, score
from symdecide.theory.rules.classes import state_aim
from symdecide.theory.rules.minimax import state_minimax
from symdecide.theory.rules.neyman_pearson import state_lemma
from symdecide.theory.rules.ratio_test import beats, derive_gamma, ratio_label

MOST_CASES = 12


def general_outcomes(notes: Notes, model: Model) -> Iterator[Outcome]:
    if model.rule == "region":
        designs = given_designs(notes, model)
    else:
        gamma = _criterion(notes, model)
        statistic = sufficient_statistic(notes, model)
        if statistic is None:
            from symdecide.theory.general.numerical.estimating import estimated_cells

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
        yield score(model, AnyMeasure(notes, design))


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
    return score(model, KnownMeasure(notes, design, cells))
