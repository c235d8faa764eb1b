"""Derivations for Gaussian vectors."""

from dataclasses import replace

from symdecide.derivation.blocks import text
from symdecide.errors import InputError
from symdecide.families.independent import coordinates
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied
from symdecide.formula.tree import Symbol, whole
from symdecide.mvn.covariances import Floats
from symdecide.problems.model import Model
from symdecide.problems.problem import Problem
from symdecide.theory.detector import Outcome, always
from symdecide.theory.engines.mvn.characteristic import vector_characteristic
from symdecide.theory.engines.mvn.floats import exact_laws, share_covariance, vector_laws
from symdecide.theory.engines.mvn.levels import Laws
from symdecide.theory.engines.mvn.llr import SIZE, covariance, density, mean
from symdecide.theory.engines.mvn.many_classes import many_classes
from symdecide.theory.engines.mvn.matrices import VECTOR, MatrixNotes, has_matrices
from symdecide.theory.engines.mvn.two_classes import two_classes
from symdecide.theory.labels import truth_label
from symdecide.theory.solved import Solution
from symdecide.theory.statement import count_word, state_stakes, title_of
from symdecide.theory.summary import report_verification, tabulate


class VectorSolution(Solution):
    _digits: int | None = None
    _ratio_laws: Laws = None
    _cell_errors: Floats | None = None

    @property
    def accuracy(self) -> int | None:
        return super().accuracy if self._digits is None else self._digits


def vector_notes(model: Model) -> MatrixNotes:
    """Notes that open with the model. The matrices are the symbols, so `values` are already in."""
    laws = vector_laws(model.laws)
    notes = MatrixNotes(model.facts, (*model.symbol_names, "x", "L"))
    is_shared = share_covariance(laws, model.facts)
    notes.section("The model")
    notes.say(
        "We observe a vector {} of {} components, drawn under one of {} hypotheses{}:",
        *(VECTOR, compare(SIZE, "=", whole(laws[0].dimension)), count_word(len(laws))),
        " that share one covariance" if is_shared else "",
    )
    normals = (Applied(Symbol("N"), (mean(j), covariance(j, is_shared))) for j in range(len(laws)))
    notes.show(
        *(
            text("{}: {}", truth_label(model, j), compare(VECTOR, "~", n))
            for j, n in enumerate(normals)
        )
    )
    notes.say("The density under hypothesis {} is", Symbol("j"))
    notes.show(
        compare(Applied(Symbol("p"), (VECTOR,), (Symbol("H_j"),)), "=", density("_j", is_shared))
    )
    if exact := exact_laws(laws):
        notes.say("The parameters are")
        for j, law in enumerate(exact):
            parts = (
                compare(mean(j), "=", law.mean),
                compare(covariance(j, is_shared), "=", law.covariance),
            )
            notes.show(parts[0] if is_shared and j < len(exact) - 1 else text("{},  {}", *parts))
    else:
        notes.say("The parameters are given as floating-point numbers, and are not written out.")
    state_stakes(notes, model)
    return notes


def solve_vectors(problem: Problem, model: Model) -> Solution:
    model = model.with_values()
    _refuse_component_names(model)
    notes = vector_notes(model)
    outcomes, digits, laws, errors = [], None, None, None
    if len(model.laws) > 2:
        outcome, digits, errors = many_classes(notes, model)
        outcomes.append(_concluded(notes, model, outcome))
    else:
        for outcome, laws, digits in two_classes(notes, model):  # noqa: B007
            outcomes.append(_concluded(notes, model, outcome))
    curves = (("lrt", vector_characteristic(notes, laws)),) if model.roc else ()
    report_verification(notes)
    solution = VectorSolution(problem, model, tuple(outcomes), curves, title_of(model), notes)
    solution._digits, solution._ratio_laws, solution._cell_errors = digits, laws, errors
    return solution


def _refuse_component_names(model: Model) -> None:
    for symbol in coordinates(vector_laws(model.laws)[0].dimension):
        if symbol.name in model.symbol_names:
            raise InputError(
                f"a parameter cannot be named {symbol.name}, which is a component of x"
            )


def _concluded(notes: MatrixNotes, model: Model, outcome: Outcome) -> Outcome:
    if "p_fa" in outcome.results:  # the thresholds are levels on the ratio, and have their own row
        has_level = "gamma" in outcome.results
        tabulate(notes, model, replace(outcome, regions=always(0)) if has_level else outcome)
    quantities = tuple(quantity for quantity, _ in notes.definitions if not has_matrices(quantity))
    return replace(outcome, conditions=notes.conditions, quantities=quantities, facts=notes.facts)
