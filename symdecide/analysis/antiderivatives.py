"""Antiderivatives from a short table. Unlike `sympy.integrate`, it always ends, and at once."""

import sympy as sp

from symdecide.analysis.intervals import Point, numeric_sign
from symdecide.analysis.special import Q
from symdecide.errors import SymdecideError

HIGHEST_DEGREE = 24


class _NotInTableError(Exception):
    pass


def antiderivative(expression: sp.Expr, x: sp.Symbol, point: Point) -> sp.Expr | None:
    """`point` has typical values of x and the other symbols, which fix their signs.

    The result is checked there by its derivative.
    """
    powers = [p for p in expression.atoms(sp.Pow) if p.base.is_Add and p.exp.is_Rational]
    if sum(abs(p.exp) * len(p.base.args) for p in powers) > 2 * HIGHEST_DEGREE:
        return None
    try:
        inner = (part for outer in expression.atoms(sp.exp, sp.Pow) for part in outer.args)
        is_logarithmic = any(part.has(sp.log(x)) for part in inner)
        primitive = (_in_logarithm if is_logarithmic else _of_sum)(expression, x, point)
        return None if numeric_sign(primitive.diff(x) - expression, point, 128) else primitive
    except (_NotInTableError, SymdecideError):
        return None


def _of_sum(expression: sp.Expr, x: sp.Symbol, point: Point) -> sp.Expr:
    return sp.Add(*(_of_term(term, x, point) for term in _terms(expression, x)))


def _in_logarithm(expression: sp.Expr, x: sp.Symbol, point: Point) -> sp.Expr:
    """An antiderivative by the substitution u = ln x, as a log-normal density needs."""
    u = sp.Dummy(real=True)
    changed = (x * expression).xreplace({sp.log(x): u}).xreplace({x: sp.exp(u)})
    return _of_sum(changed, u, {**point, u: point[x]}).xreplace({u: sp.log(x)})


def _terms(expression: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    """Multiplied out, but with denominators and the arguments of functions left as they are."""
    if not expression.has(x):
        return [expression]
    if expression.is_Add:
        return [term for part in expression.args for term in _terms(part, x)]
    factors = list(expression.args) if expression.is_Mul else []
    if expression.is_Pow and expression.base.is_Add and expression.exp.is_Integer:
        factors = [expression.base] * max(0, int(expression.exp))
    products = [sp.S.One if factors else expression]
    for factor in factors:
        expanded = sp.Add(*(p * t for p in products for t in _terms(factor, x)))
        products = list(sp.Add.make_args(expanded))
    return products


def _coefficients(expression: sp.Expr, x: sp.Symbol, degree: int) -> list[sp.Expr] | None:
    """The coefficients, highest power first, of a polynomial of exactly this degree."""
    if expression.is_polynomial(x) and (polynomial := sp.Poly(expression, x)).degree() == degree:
        return polynomial.all_coeffs()
    return None


def _of_term(term: sp.Expr, x: sp.Symbol, point: Point) -> sp.Expr:
    constant, rest = term.as_independent(x, as_Add=False)
    power, exponent, others = sp.S.Zero, sp.S.Zero, []
    for factor in sp.Mul.make_args(rest):
        base, raised = factor.as_base_exp()
        if base == x and not raised.has(x):
            power += raised
        elif not base.has(x):
            exponent += raised * sp.log(base)
        else:
            others.append(factor)
    exponent = sp.expand_mul(exponent)
    if exponent.has(x) and not others:
        return constant * _with_exponential(power, exponent, x, point)
    if exponent.has(x) and len(others) == 1:  # a power of something, times its derivative
        base, raised = others[0].as_base_exp()
        quotient = sp.powsimp(sp.expand(x**power * sp.exp(exponent) / base.diff(x)))
        if not (quotient.has(x) or raised.has(x)):
            return constant * quotient * _of_power(base, raised, point)
    if exponent.has(x) or len(others) > 1:
        raise _NotInTableError
    constant *= sp.exp(exponent)
    if not others:
        return constant * _of_power(x, power, point)
    return constant * _with_factor(_whole(power), others[0], x, point)


def _whole(power: sp.Expr) -> int:
    if not (power.is_Integer and 0 <= power <= HIGHEST_DEGREE):
        raise _NotInTableError
    return int(power)


def _of_power(base: sp.Expr, power: sp.Expr, point: Point) -> sp.Expr:
    if power == -1:
        return sp.log(base * (numeric_sign(base, point) or 1))
    return base ** (power + 1) / (power + 1)


def _with_exponential(power: sp.Expr, exponent: sp.Expr, x: sp.Symbol, point: Point) -> sp.Expr:
    grown = sp.exp(exponent)
    if not (quotient := sp.powsimp(sp.factor_terms(x**power / exponent.diff(x)))).has(x):
        return quotient * grown
    n = _whole(power)

    def lower(steps: int) -> sp.Expr:
        return _with_exponential(power - steps, exponent, x, point) if n >= steps else sp.S.Zero

    if linear := _coefficients(exponent, x, 1):
        return x**n * grown / linear[0] - n / linear[0] * lower(1)
    quadratic = _coefficients(exponent, x, 2)
    if not quadratic or numeric_sign(quadratic[0], point) != -1 or n > 8:
        raise _NotInTableError
    a, b, c = quadratic
    if n:
        return (x ** (n - 1) * grown - (n - 1) * lower(2) - b * lower(1)) / (2 * a)
    peak = sp.exp(sp.factor(c - b**2 / (4 * a)))
    return -sp.sqrt(sp.pi) / sp.sqrt(-a) * peak * Q(sp.sqrt(-2 * a) * (x + b / (2 * a)))


def _with_factor(n: int, factor: sp.Expr, x: sp.Symbol, point: Point) -> sp.Expr:
    if factor.func in (sp.sin, sp.cos) and (linear := _coefficients(factor.args[0], x, 1)):
        once = -factor.diff(x) / linear[0] ** 2
        return x**n * once - (n * _of_term(x ** (n - 1) * once, x, point) if n else 0)
    if factor == sp.log(x):
        return x ** (n + 1) * (factor - sp.Rational(1, n + 1)) / (n + 1)
    base, raised = factor.as_base_exp()
    if not raised.has(x) and (linear := _coefficients(base, x, 1)):
        a, b = linear
        parts = (
            sp.binomial(n, j) * (-b) ** (n - j) * _of_power(base, raised + j, point)
            for j in range(n + 1)
        )
        return sp.Add(*parts) / a ** (n + 1)
    if raised == -1 and n <= 1 and (quadratic := _coefficients(base, x, 2)):
        a, b, c = quadratic
        if numeric_sign(4 * a * c - b**2, point) == 1:
            width = sp.sqrt(sp.factor(4 * a * c - b**2))
            angle = 2 / width * sp.atan((2 * a * x + b) / width)
            return (_of_power(base, -sp.S.One, point) - b * angle) / (2 * a) if n else angle
    raise _NotInTableError
