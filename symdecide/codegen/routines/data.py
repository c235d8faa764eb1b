"""The observation, as the first argument of a routine."""

from symdecide.codegen import ir
from symdecide.codegen.cases import Setting
from symdecide.codegen.ir import Expression, Var
from symdecide.codegen.lowering import Scope
from symdecide.formula.tree import ONE, Formula
from symdecide.notation import as_plain


def checked(setting: Setting, data: Var, count: Formula = ONE) -> tuple[Scope, Expression]:
    """The start of a routine that refuses NaN and rows of the wrong length, and its case."""
    scope, which = setting.opening(data)
    if data.kind == "row":
        fits = ir.call("is_row", data, scope.plain(count), kind="bool")
        words = f"each row of {data.name} must hold {as_plain(count)} numbers, and no NaN"
        scope.refuse(ir.fails(fits), words)
    else:
        scope.refuse(ir.is_nan(data), f"{data.name} holds NaN, which gets no result")
    return scope, which


def observation(setting: Setting) -> Var:
    return Var("x", "real" if setting.model.samples == ONE else "row")


def summed(scope: Scope, wish: str, term: Expression, row: Var, count: Formula) -> Var:
    """The sum of a term over the samples."""
    total = scope.variable(wish, "wide" if term.kind == "wide" else "real")
    scope.statements.append(ir.Total(total, term, row, scope.plain(count)))
    return total
