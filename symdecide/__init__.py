"""Bayesian decision and detection theory, derived exactly and verified step by step.

Names are imported when they are first used, so that deriving needs neither NumPy nor SciPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symdecide.analysis.special import Q, Qinv
    from symdecide.codegen import export
    from symdecide.documents import latex, write
    from symdecide.errors import SymdecideError, SymdecideWarning
    from symdecide.families import (
        Bernoulli,
        Binomial,
        Cauchy,
        Density,
        Exponential,
        Gamma,
        Geometric,
        Independent,
        Laplace,
        Mixture,
        Normal,
        Poisson,
        Rayleigh,
        Table,
        Triangular,
        Uniform,
    )
    from symdecide.figures import plot
    from symdecide.homework import check
    from symdecide.learning import erm, fit
    from symdecide.numeric.classifier import Classifier
    from symdecide.numeric.curves import roc
    from symdecide.numeric.lambdified import lambdify
    from symdecide.numeric.simulation import simulate
    from symdecide.problems.files import load
    from symdecide.problems.problem import Problem
    from symdecide.theory.questions.error_bounds import bounds
    from symdecide.theory.solved import Solution
    from symdecide.theory.solver import solve

__version__ = "0.1.0"

__all__ = [
    "Bernoulli",
    "Binomial",
    "Cauchy",
    "Classifier",
    "Density",
    "Exponential",
    "Gamma",
    "Geometric",
    "Independent",
    "Laplace",
    "Mixture",
    "Normal",
    "Poisson",
    "Problem",
    "Q",
    "Qinv",
    "Rayleigh",
    "Solution",
    "SymdecideError",
    "SymdecideWarning",
    "Table",
    "Triangular",
    "Uniform",
    "bounds",
    "check",
    "erm",
    "export",
    "fit",
    "lambdify",
    "latex",
    "load",
    "plot",
    "roc",
    "simulate",
    "solve",
    "write",
]

# The distributions are all in `families`.
_HOMES = {
    "Classifier": "numeric.classifier",
    "Problem": "problems.problem",
    "Q": "analysis.special",
    "Qinv": "analysis.special",
    "Solution": "theory.solved",
    "SymdecideError": "errors",
    "SymdecideWarning": "errors",
    "bounds": "theory.questions.error_bounds",
    "check": "homework",
    "erm": "learning",
    "export": "codegen",
    "fit": "learning",
    "plot": "figures",
    "lambdify": "numeric.lambdified",
    "latex": "documents",
    "load": "problems.files",
    "roc": "numeric.curves",
    "simulate": "numeric.simulation",
    "solve": "theory.solver",
    "write": "documents",
}


def __dir__() -> list[str]:
    return list(__all__)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'symdecide' has no attribute '{name}'")
        home = _HOMES.get(name, "families")
        globals()[name] = getattr(import_module(f"symdecide.{home}"), name)
        return globals()[name]
