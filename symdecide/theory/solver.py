"""The order of the stages: model, rule and rates, numbers, results, and further questions."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from symdecide.derivation.notes import NeedsNumbersError, Notes
from symdecide.errors import InputError, SymdecideWarning, UnsupportedError, quoted
from symdecide.problems.model import Model
from symdecide.problems.problem import Problem
from symdecide.theory.detector import Outcome
from symdecide.theory.engines import outcomes_of
from symdecide.theory.engines.loss_table import at_belief, solve_table
from symdecide.theory.labels import start_notes
from symdecide.theory.questions.best_rule import beside_the_best
from symdecide.theory.questions.inverse import answer_question
from symdecide.theory.questions.observation import observe
from symdecide.theory.questions.roc import operating_point, stated_characteristics
from symdecide.theory.solved import Solution
from symdecide.theory.statement import state_problem, title_of
from symdecide.theory.substitution import put_in_numbers
from symdecide.theory.summary import report_verification, tabulate


def solve(problem: Problem) -> Solution:
    """Derive the rule and its error probabilities, verifying each step."""
    if not isinstance(problem, Problem):
        raise InputError(
            "solve takes a Problem, such as sd.Problem('N(0, 1)', 'N(2, 1)'), not "
            f"{quoted(problem)}"
        )
    model = problem._model
    try:
        return _derive(problem, model)
    except NeedsNumbersError as cause:
        if not model.values and model.is_gaussian:
            raise
        why = str(cause)
    if model.values:
        try:
            return _derive(problem, model := model.with_values())
        except NeedsNumbersError as cause:
            if model.is_gaussian:
                raise
            why = str(cause)
    if not model.has_symbols:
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
        from symdecide.theory.engines.mvn import solve_vectors

        return solve_vectors(problem, model)
    notes, title = start_notes(model), title_of(model)
    state_problem(notes, model)
    answers = {}
    if model.find:
        model, answers["found"] = answer_question(notes, model)
    stages = _scored(notes, model) if model.laws else solve_table(notes, model)
    if needs_numbers:
        from symdecide.theory.engines.general.no_statistic import deferred_outcome

        stages = iter([deferred_outcome(notes, problem, model, needs_numbers)])
    outcomes = [_conclude(notes, model, replace(o, results=answers | o.results)) for o in stages]
    curves = tuple(stated_characteristics(notes, model)) if model.roc and not needs_numbers else ()
    report_verification(notes)
    return Solution(problem, model.with_values(), tuple(outcomes), curves, title, notes)


def _scored(notes: Notes, model: Model) -> Iterator[Outcome]:
    for outcome in outcomes_of(notes, model):
        if model.roc:
            outcome = operating_point(notes, model, outcome)
        yield beside_the_best(notes, model, outcome) if model.rule == "region" else outcome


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
