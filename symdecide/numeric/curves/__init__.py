"""The operating characteristic of a solved problem."""

from symdecide.errors import InputError, UnsupportedError, quoted
from symdecide.numeric.curves.characteristic import Roc
from symdecide.numeric.curves.points import Curve
from symdecide.theory.labels import start_notes
from symdecide.theory.questions.roc import characteristics
from symdecide.theory.solved import Solution, require_solution
from symdecide.theory.statement import state_problem
from symdecide.theory.summary import report_verification
from symdecide.theory.threshold_family import TESTS

__all__ = ["Curve", "Roc", "roc"]


def roc(solution: Solution, test: str = "lrt") -> Roc:
    """The characteristic of the likelihood ratio test ("lrt") or of a plain "threshold" on x.

    The two differ where the variances do. With several samples, the threshold is on their mean.
    """
    require_solution(solution)
    if test not in TESTS:
        raise InputError(f"test must be 'lrt' or 'threshold', not {quoted(test)}")
    if len(solution._model.laws) != 2:
        raise UnsupportedError("an ROC needs exactly two hypotheses; solve the classes in pairs")
    if solution._model.is_vector:
        from symdecide.numeric.curves.vector import vector_roc

        return vector_roc(solution, test)
    notes = start_notes(solution._model)
    state_problem(notes, solution._model)
    cases = tuple(characteristics(notes, solution._model, test))
    report_verification(notes)
    return Roc(solution, test, cases, notes)
