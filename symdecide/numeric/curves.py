"""The operating characteristic of a solved problem."""

from symdecide.errors import InputError, UnsupportedError, quoted
from symdecide.numeric.curve import Curve
from symdecide.numeric.scalar_roc import Roc, scalar_roc
from symdecide.theory.characteristic import TESTS
from symdecide.theory.solution import Solution, require_solution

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
        from symdecide.numeric.vector_roc import vector_roc

        return vector_roc(solution, test)
    return scalar_roc(solution, test)
