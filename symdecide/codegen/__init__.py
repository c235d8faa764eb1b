"""A solution as source code that stands alone.

`routines` describes the functions in the neutral terms of `ir`, and `backends` prints them.
"""

from symdecide.codegen.backends import backend_named
from symdecide.codegen.cases import setting_of
from symdecide.codegen.routines import describe
from symdecide.theory.solved import Solution, require_solution


def export(solution: Solution, language: str = "python", *, name: str | None = None) -> str:
    """The text of one file in "python", "c", "javascript", "r" or "matlab".

    It defines `decide`, `llr`, `posterior`, the thresholds and the error probabilities, as
    functions of the open symbols. With `name="fish"` they are `fish_decide` and so on.
    """
    require_solution(solution)
    backend = backend_named(language)
    return backend(describe(solution, setting_of(solution)), name).source()
