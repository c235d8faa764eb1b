"""The order of the stages: model, rule, rates, numbers, results."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from symdecide.derivation.notes import NeedsNumbersError, Notes
from symdecide.errors import InputError, SymdecideWarning, UnsupportedError, quoted
from symdecide.problems.model import Model
from symdecide.problems.problem import Problem
from symdecide.theory.characteristic import TESTS, Characteristic, characteristics, operating_point
from symdecide.theory.inverse import answer_question
from symdecide.theory.labels import start_notes
from symdecide.theory.loss_table import at_belief, solve_table
from symdecide.theory.observation import observe
from symdecide.theory.outcome import Outcome
from symdecide.theory.rates import score
from symdecide.theory.rules import rule_for
from symdecide.theory.solution import Solution
from symdecide.theory.statement import is_gaussian, state_problem, title_of
from symdecide.theory.summary import box_rule, put_in_numbers, report_verification, tabulate


def solve(problem: Problem) -> Solution:
    """Derive the rule and its error probabilities, verifying each step."""
    if not isinstance(problem, Problem):
        raise InputError(
            "solve takes a Problem, such as sd.Problem('N(0, 1)', 'N(2, 1)'), not "
            ""
            f"{quoted(problem)}"
        )
    model = problem._model
    try:
        return _derive(problem, model)
    except NeedsNumbersError as cause:
        if not model.values and is_gaussian(model):
            raise
        why = str(cause)
    if model.values:
        try:
            return _derive(problem, model := model.with_values())
        except NeedsNumbersError as cause:
            if is_gaussian(model):
                raise
            why = str(cause)
    if {symbol.name for symbol in model.facts.definitions} >= set(model.symbol_names):
        raise UnsupportedError(f"{why}. Change the distributions slightly, or use another rule.")
    return _derive(problem, model, why)


def solved_at(solution: Solution, values: Mapping[str, Any]) -> Solution:
    """The same problem, solved again with more of its symbols given values."""
    table = solution.problem.to_dict()
    with warnings.catch_warnings(action="ignore", category=SymdecideWarning):
        return solve(Problem.from_dict(table | {"values": {**table.get("values", {}), **values}}))


def _derive(problem: Problem, model: Model, needs_numbers: str = "") -> Solution:
    """`needs_numbers` says why the regions are left until the symbols have values."""
    if model.is_vector:
        from symdecide.theory.vectors import solve_vectors

        return solve_vectors(problem, model)
    notes, title = start_notes(model), title_of(model)
    state_problem(notes, model)
    answers = {}
    if model.find:
        model, answers["found"] = answer_question(notes, model)
    stages = _scored(notes, model) if model.laws else solve_table(notes, model)
    if needs_numbers:
        from symdecide.theory.general import deferred_outcome

        stages = iter([deferred_outcome(notes, problem, model, needs_numbers)])
    outcomes = [_conclude(notes, model, replace(o, results=answers | o.results)) for o in stages]
    curves = (
        tuple(_operating_characteristics(notes, model)) if model.roc and not needs_numbers else ()
    )
    report_verification(notes)
    return Solution(problem, model.with_values(), tuple(outcomes), curves, title, notes)


def _outcomes(notes: Notes, model: Model) -> Iterator[Outcome]:
    if not is_gaussian(model):
        from symdecide.theory.general import general_outcomes

        yield from general_outcomes(notes, model)
        return
    for design in rule_for(model)(notes, model):
        box_rule(notes, model, design.regions, design.statistic.symbol)
        yield score(notes, model, design)


def _scored(notes: Notes, model: Model) -> Iterator[Outcome]:
    for outcome in _outcomes(notes, model):
        if model.roc:
            outcome = operating_point(notes, model, outcome)
        yield _beside_the_best(notes, model, outcome) if model.rule == "region" else outcome


def _is_solvable(notes: Notes, model: Model) -> bool:
    trial = start_notes(replace(model, facts=notes.facts))
    try:
        return all(outcome.statistic.laws for outcome in _outcomes(trial, model))
    except UnsupportedError:
        return False


def _beside_the_best(notes: Notes, model: Model, outcome: Outcome) -> Outcome:
    """Derive the best rule too. Its cases are its own, and do not split the given rule's."""
    best = replace(
        model, rule="bayes" if model.stated & {"costs", "utilities"} else "map", roc=False
    )
    if not (is_gaussian(model) or _is_solvable(notes, best)):
        return outcome
    notes.section("The best rule, for comparison")
    notes.say(
        "We now derive the rule of least risk for the same priors and costs, and mark its "
        ""
        "results with a star."
    )
    key = "risk" if best.rule == "bayes" else "p_error"
    rivals = []
    with notes.subsections():
        for rival in _scored(notes, best):
            notes.say("The given rule is worse by")
            excess = notes.define(notes.symbol("Delta"), outcome.results[key] - rival.results[key])
            rivals.append(
                (rival.results | {"excess_risk": excess}, notes.definitions, notes.conditions)
            )
    results, definitions, conditions = rivals[0]
    shared = ["llr", "posterior"]
    if conditions == notes.conditions or (model.values and len(rivals) == 1):
        notes.definitions = definitions
        shared += ["d_prime", "excess_risk"]
    return replace(
        outcome, results=outcome.results | {k: results[k] for k in shared if k in results}
    )


def _conclude(notes: Notes, model: Model, outcome: Outcome) -> Outcome:
    outcome = replace(outcome, conditions=notes.conditions)
    with notes.assuming(notes.with_values):
        if model.values:
            outcome = put_in_numbers(notes, model, outcome)
            model = model.with_values()
        if model.laws:
            tabulate(notes, model, outcome)
        if model.observed:
            outcome = replace(outcome, observation=observe(notes, model, outcome))
        elif not model.laws and "priors" in model.stated:
            outcome = at_belief(notes, model, outcome)
        quantities = tuple(quantity for quantity, _ in notes.definitions)
        return replace(outcome, quantities=quantities, facts=notes.facts)


def _operating_characteristics(notes: Notes, model: Model) -> Iterator[tuple[str, Characteristic]]:
    """With unequal variances the two kinds of test differ, and both are shown."""
    model = model.with_values()
    is_same = not is_gaussian(model) or model.facts.is_zero(
        (model.laws[0].scale - model.laws[1].scale).value
    )
    for test in list(TESTS)[: 1 if is_same else 2]:
        with notes.assuming(notes.with_values):
            yield from ((test, case) for case in characteristics(notes, model, test, True))
