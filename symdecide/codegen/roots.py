"""The search for the root of a monotone equation that has no closed form."""

from typing import TYPE_CHECKING

import sympy as sp

from symdecide.codegen import code
from symdecide.codegen.code import Expression, Let, Num, narrowed, operation, where, widened
from symdecide.codegen.runtime import helper_call
from symdecide.errors import UnsupportedError
from symdecide.formula.intervals import numeric_sign, precise
from symdecide.formula.tidy import signed_terms
from symdecide.formula.tree import Call, Formula, Negative, Symbol, call, total
from symdecide.reasoning.facts import Facts

if TYPE_CHECKING:
    from symdecide.codegen.lowering import Scope

REACH = 1e140
MOST_STEPS = 300


def _direction(node: Call, facts: Facts) -> int:
    """1 if the equation rises with the unknown, and -1 if it falls."""
    equation, unknown = (facts.resolved(part.value) for part in node.arguments[:2])
    root = facts.resolved(node.value)
    for point in facts.points(root):
        place = precise(root, 24, point)
        if sign := numeric_sign(equation, {**point, unknown: place + abs(place) / 64 + 2**-40}):
            return sign
    raise UnsupportedError(
        "cannot write a search for this threshold. Give numbers for the symbols under `values`."
    )


def _is_logarithm(term: Formula) -> bool:
    term = term.operand if isinstance(term, Negative) else term
    return isinstance(term, Call) and term.name == "ln"


def root_search(scope: "Scope", node: Call) -> Expression:
    """The Illinois form of false position. The result is NaN unless the equation is met."""
    equation, unknown, *bounds = node.arguments
    assert isinstance(unknown, Symbol)
    terms = signed_terms(equation)
    if not all(map(_is_logarithm, terms)):
        # Like a difference of logarithms, this has no unit, so that one tolerance serves.
        equation /= total([call("abs", term) for term in terms])
    rising = equation if _direction(node, scope.facts) > 0 else -equation
    low, high = (
        scope.let(name, widened(Num(far) if abs(end.value) == sp.oo else scope.wide(end)))
        for name, far, end in zip(("low", "high"), (-REACH, REACH), bounds, strict=True)
    )
    at_low, at_high = scope.let("at_low", -code.INFINITE), scope.let("at_high", code.INFINITE)
    trial, value = scope.let(unknown.name, low), scope.let("value", code.INFINITE)
    steps = scope.let("steps", Num(0.0))
    scope.variables[unknown.name] = trial
    goes_on = code.joined(
        "and",
        [
            operation(">", code.call("abs", value), 1e-15),
            operation(">", narrowed(high - low), code.call("abs", narrowed(trial)) * 1e-30),
            operation("<", steps, MOST_STEPS),
        ],
    )
    is_open = scope.let("is_open", operation("<", steps, MOST_STEPS))
    loop = scope.inner()
    following = helper_call("next_trial", low, high, at_low, at_high)
    loop.statements.append(Let(trial, where(is_open, following, trial)))
    # An end that has stayed twice in a row counts for half as much.
    found = loop.let("found", loop.plain(rising))
    weight = loop.let("weight", where(operation(">", found * value, 0), Num(0.5), Num(1.0)))
    is_past = loop.let("is_past", operation(">", found, 0))
    loop.statements += [
        Let(low, where(is_past, low, trial)),
        Let(high, where(is_past, trial, high)),
        Let(at_low, where(is_past, at_low * weight, found)),
        Let(at_high, where(is_past, found, at_high * weight)),
        Let(value, found),
        Let(steps, steps + 1),
        Let(is_open, operation("and", is_open, goes_on)),
    ]
    scope.statements.append(code.While(is_open, tuple(loop.statements)))
    return where(operation("<", code.call("abs", value), 1e-10), trial, code.NAN)


def polished(scope: "Scope", node: Call, rough: code.Var) -> Expression:
    """The root after one step of the secant method, with the equation in wide numbers."""
    equation, unknown = node.arguments[:2]
    assert isinstance(unknown, Symbol)
    if any(isinstance(n, Call) and "chi2" in n.name for n in equation.walk()):
        return rough
    step = scope.let("step", narrowed(rough) * 1e-14)
    values = []
    for place in (rough, scope.let("beside", rough + step)):
        scope.variables[unknown.name] = place
        values.append(scope.let("value", scope.wide(equation)))
    change = scope.let("change", step * narrowed(values[0]) / narrowed(values[0] - values[1]))
    return rough + where(code.call("is_finite", change, kind="bool"), change, Num(0.0))
