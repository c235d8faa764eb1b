"""How far a numeric solution's own results may lie from the truth."""

from typing import Any

import sympy as sp

from symdecide.formula.quadrature import Approx
from symdecide.homework.scenes.scene import Scene


def doubt_of(scene: Scene, quantity: str, truth: sp.Expr, digits: int | None) -> Any:
    """A bound on the error of `truth`. `digits` is the solution's accuracy, for its Floats."""
    if not truth.has(Approx, sp.Float):
        return 0
    value = scene.exact(truth)
    doubt = sum(
        abs(scene.exact(truth.xreplace({part: part.args[0] + _error(quantity, part)})) - value)
        for part in truth.atoms(Approx)
    )
    if digits is not None and truth.has(sp.Float):
        # These two come from the small tail that they leave.
        size = min(value, 1 - value) if quantity in ("p_d", "auc") else value
        doubt += abs(size) * 10.0**-digits
    return doubt


def _error(quantity: str, part: Approx) -> sp.Expr:
    value, digits = part.args
    size = abs(value)
    if quantity == "gamma":  # a logarithm, whose error does not shrink with it
        size = max(size, 1)
    return size / 10**digits
