"""The figures that a solution can have. Nothing heavy is imported until one is asked for."""

from importlib import import_module

from symdecide.derivation.blocks import Figure
from symdecide.errors import InputError, UnsupportedError, quoted, suggestion
from symdecide.numeric.outcomes import numeric_outcome
from symdecide.theory.solved import Derivation, Solution

# Each kind, and the module that has its function <kind>_figure(solution, digits).
KINDS = {
    "densities": "densities",
    "llr": "llr",
    "tradeoff": "operating",
    "roc": "operating",
    "det": "operating",
    "pr": "operating",
}


def kind_named(word: object) -> str:
    if (kind := str(word).strip().lower()) not in KINDS:
        raise InputError(f"there is no figure {quoted(word)}. {suggestion(kind, KINDS)}")
    return kind


def held_figures(derivation: Derivation) -> dict[str, Figure]:
    return {block.name: block for block in derivation._blocks if isinstance(block, Figure)}


def figure_of(solution: Solution, kind: str, digits: int) -> Figure:
    """Whatever rules the figure out is raised here, and not when it is drawn."""
    numeric_outcome(solution, "a figure")
    if kind != "densities" and len(solution._model.laws) != 2:
        raise UnsupportedError(f"the {kind} figure needs exactly two hypotheses; densities works")
    module = import_module(f"symdecide.figures.{KINDS[kind]}")
    return getattr(module, f"{kind}_figure")(solution, digits)
