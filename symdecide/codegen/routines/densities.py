"""The log-likelihood of each hypothesis, for any families."""

from dataclasses import dataclass

import sympy as sp

from symdecide.codegen import code
from symdecide.codegen.cases import Setting
from symdecide.codegen.code import Expression, Num, Routine, Var, operation
from symdecide.codegen.lowering import Scope, nearest
from symdecide.codegen.routines.data import summed
from symdecide.codegen.runtime import helper_call
from symdecide.families.base import Law
from symdecide.families.independent import IndependentLaw, joint_density
from symdecide.families.mixture import MixtureLaw
from symdecide.families.scalar import Count
from symdecide.formula.tree import (
    ONE,
    Call,
    Formula,
    Negative,
    Power,
    Product,
    Quotient,
    Sum,
    Symbol,
)
from symdecide.theory.general.losses import variables_of


@dataclass(frozen=True)
class _Logarithm:
    """The sum of `terms`, or -inf if one of `bars` holds."""

    terms: tuple[Expression, ...] = ()
    bars: tuple[Expression, ...] = ()

    def __add__(self, other: "_Logarithm") -> "_Logarithm":
        return _Logarithm(self.terms + other.terms, self.bars + other.bars)

    def __neg__(self) -> "_Logarithm":
        return _Logarithm(tuple(-term for term in self.terms), self.bars)

    def value(self) -> Expression:
        total = code.joined("+", self.terms or [Num(0.0)])
        if not self.bars:
            return total
        return code.where(code.joined("or", self.bars), -code.INFINITE, total)


def _of_formula(scope: Scope, formula: Formula) -> _Logarithm:
    """That of its size, taken factor by factor, so that nothing underflows.

    At the end of a support, rounding may leave a factor just below 0.
    """

    def of(part: Formula) -> _Logarithm:
        return _of_formula(scope, part)

    if not formula.value.free_symbols:
        value = -code.INFINITE if formula.value == 0 else nearest(sp.log(abs(formula.value)))
        return _Logarithm((value,) * (value != Num(0.0)))
    match formula:
        case Negative(operand) | Call("abs", (operand,)):
            return of(operand)
        case Product(factors):
            return sum(map(of, factors), _Logarithm())
        case Quotient(top, bottom):
            return of(top) + -of(bottom)
        case Power(base, exponent):
            term = helper_call("times_log", scope.plain(exponent), of(base).value())
            return _Logarithm((term,))
        case Call("exp", (exponent,)):
            return _Logarithm((scope.plain(exponent),))
        case Call("factorial", (count,)):
            return _Logarithm((helper_call("log_factorial", scope.plain(count)),))
        case Call("choose", (n, k)):
            return of(
                Call("factorial", (n,)) / Call("factorial", (k,)) / Call("factorial", (n - k,))
            )
        case Call("ifless", (left, right, chosen, otherwise)):
            if chosen.value == 0:
                return _Logarithm((), (scope.compare(left, "<", right),)) + of(otherwise)
            test = scope.compare(left, "<", right)
            return _Logarithm((code.where(test, of(chosen).value(), of(otherwise).value()),))
        case Sum((Formula(value=1), Negative(Symbol(name) as chance))) if name in scope.parameters:
            rest = code.call("abs", scope.plain(formula))
            return _Logarithm((helper_call("log_chance", rest, scope.plain(chance)),))
    return _Logarithm((code.call("ln", code.call("abs", scope.plain(formula))),))


def _of_law(scope: Scope, law: Law, at: tuple[Symbol, ...]) -> _Logarithm:
    if isinstance(law, IndependentLaw):
        parts = (_of_law(scope, part, (x,)) for part, x in zip(law.components, at, strict=True))
        return sum(parts, _Logarithm())
    if isinstance(law, MixtureLaw):
        first, *others = (
            (_of_formula(scope, weight) + _of_law(scope, part, at)).value()
            for weight, part in zip(law.weights, law.components, strict=True)
        )
        for other in others:
            first = helper_call("log_add", first, other)
        return _Logarithm((first,))
    logarithm = _of_formula(scope, joint_density(law, at))
    if isinstance(law, Count):
        x = scope.plain(at[0])
        logarithm += _Logarithm((), (operation("!=", x, code.call("floor", x)),))
    return logarithm


def bind_components(scope: Scope, law: Law, row: Var, used: set[object]) -> None:
    for place, symbol in enumerate(variables_of(law)):
        if symbol.value in used:
            scope.variables[symbol.name] = scope.let(symbol.name, code.item(row, place))


def _routines(setting: Setting) -> list[Routine]:
    """For one observation, without the terms that all hypotheses share."""
    laws, at = setting.model.laws, variables_of(setting.model.laws[0])
    data = [Var(symbol.name) for symbol in at]
    scopes = [setting.scope(*data) for _ in laws]
    for scope in scopes:
        scope.is_in_floats = True
    logarithms = [_of_law(scope, law, at) for scope, law in zip(scopes, laws, strict=True)]
    terms = [list(logarithm.terms) for logarithm in logarithms]
    for term in logarithms[0].terms if not any(scope.statements for scope in scopes) else ():
        if all(term in own for own in terms) and term != -code.INFINITE:
            for own in terms:
                own.remove(term)
    return [
        Routine(
            f"log_density{index}",
            f"ln p(x | H{index}), but for terms that all hypotheses share.",
            (*data, *setting.arguments),
            tuple(scope.statements),
            (_Logarithm(tuple(own), logarithm.bars).value(),),
        )
        for index, (scope, own, logarithm) in enumerate(zip(scopes, terms, logarithms, strict=True))
    ]


def log_likelihoods(setting: Setting, scope: Scope, data: Var) -> list[Var]:
    model, found = setting.model, []
    size = model.laws[0].dimension
    parts = [code.item(data, place) for place in range(size)] if size > 1 else [data]
    for index, routine in enumerate(map(setting.keep, _routines(setting))):
        value = routine(*parts, *setting.arguments)
        if model.samples == ONE:
            found.append(scope.let(f"l{index}", value))
        else:
            found.append(summed(scope, f"l{index}", value, data, model.samples))
    return found


def scaled(scope: Scope, logarithms: list[Expression]) -> list[Var]:
    """The exponential of each, over the largest. Impossible observations are refused."""
    top = require_possible(scope, logarithms)
    return [
        scope.let(f"weight{j}", code.call("exp", each - top)) for j, each in enumerate(logarithms)
    ]


def require_possible(scope: Scope, logarithms: list[Expression]) -> Var:
    """The largest of them."""
    top = scope.let("top", logarithms[0])
    for other in logarithms[1:]:
        is_larger = operation("or", operation(">", other, top), code.is_nan(other))
        scope.statements.append(code.Let(top, code.where(is_larger, other, top)))
    words = "x cannot occur under any hypothesis, or a density there is infinite or out of range"
    scope.refuse(code.fails(code.call("is_finite", top, kind="bool")), words)
    return top
