"""How a SymPy expression depends on one symbol."""

import math

import sympy as sp


def degree_bound(expression: sp.Expr, symbol: sp.Symbol) -> float:
    """At least the degree, found without expanding. It is infinite if this is no polynomial."""
    if not expression.has(symbol):
        return 0
    if expression.is_Add or expression.is_Mul:
        degrees = [degree_bound(part, symbol) for part in expression.args]
        return max(degrees) if expression.is_Add else sum(degrees)
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        return degree_bound(expression.base, symbol) * int(expression.exp)
    return 1 if expression.is_Symbol else math.inf
