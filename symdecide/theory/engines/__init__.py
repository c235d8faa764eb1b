"""The engines, and the one place that chooses among them."""

from typing import Any

from symdecide.families.normal import are_gaussian
from symdecide.families.vector import vector_laws
from symdecide.problems.model import Model
from symdecide.theory.engines.base import Engine
from symdecide.theory.engines.gaussian import GaussianEngine
from symdecide.theory.engines.loss_table import LossTableEngine


def engine_for(model: Model) -> Engine[Any]:
    """Each engine is imported when it is first needed, since some import NumPy."""
    if not model.laws:
        return LossTableEngine(model)
    if are_gaussian(model.laws):
        return GaussianEngine(model)
    if vector_laws(model.laws):
        from symdecide.theory.engines.mvn import MvnEngine

        return MvnEngine(model)
    from symdecide.theory.engines.general import GeneralEngine

    return GeneralEngine(model)
