"""The functions that a formula may call: each one's value, and the names it goes by."""

from collections.abc import Callable
from typing import NamedTuple

import sympy as sp

from symdecide.analysis.chi_square import Chi2Density, Fchi2, Fchi2inv, Qchi2, Qchi2inv
from symdecide.analysis.counting import (
    Fbinom,
    Fpois,
    Least,
    Qbinom,
    Qpois,
    choose,
    factorial,
    floor,
)
from symdecide.analysis.f_ratio import QF
from symdecide.analysis.quadrature import Approx, Area
from symdecide.analysis.special import IfLess, Q, Qinv, Root
from symdecide.errors import InputError


class Function(NamedTuple):
    value: Callable[..., sp.Expr]
    arguments: int = 1
    aliases: tuple[str, ...] = ()
    inverse: str | None = None


def _function(body: sp.Expr, variable: sp.Expr) -> sp.Lambda:
    if not variable.is_Symbol:
        raise InputError("this function takes an expression first, and then its variable")
    return sp.Lambda(variable, body)


# Every normal tail is held as Q, so that none of them loses a small probability.
FUNCTIONS: dict[str, Function] = {
    "ln": Function(sp.log, aliases=("log",)),
    "log10": Function(lambda u: sp.log(u) / sp.log(10), aliases=("lg",)),
    "log2": Function(lambda u: sp.log(u) / sp.log(2)),
    "exp": Function(sp.exp),
    "sqrt": Function(sp.sqrt),
    "atan": Function(sp.atan, aliases=("arctan",)),
    "abs": Function(sp.Abs),
    "Q": Function(Q, aliases=("qfunc",), inverse="Qinv"),
    "Qinv": Function(Qinv, aliases=("qfuncinv", "invQ")),
    "Phi": Function(lambda z: Q(-z), aliases=("normcdf", "pnorm"), inverse="Phiinv"),
    "Phiinv": Function(lambda p: -Qinv(p), aliases=("norminv", "qnorm", "probit")),
    "erfc": Function(lambda z: 2 * Q(sp.sqrt(2) * z), inverse="erfcinv"),
    "erfcinv": Function(lambda p: Qinv(p / 2) / sp.sqrt(2)),
    "erf": Function(lambda z: 1 - 2 * Q(sp.sqrt(2) * z), inverse="erfinv"),
    "erfinv": Function(lambda p: Qinv((1 - p) / 2) / sp.sqrt(2)),
    "Qchi2": Function(Qchi2, 3, inverse="Qchi2inv"),
    "Qchi2inv": Function(Qchi2inv, 3),
    "Fchi2": Function(Fchi2, 3, inverse="Fchi2inv"),
    "Fchi2inv": Function(Fchi2inv, 3),
    "chi2pdf": Function(Chi2Density, 3),
    "QF": Function(QF, 4),
    "root": Function(lambda f, u, low, high: Root(_function(f, u), low, high), 4),
    "sin": Function(sp.sin),
    "cos": Function(sp.cos),
    "tan": Function(sp.tan),
    "cosh": Function(sp.cosh, inverse="acosh"),
    "sinh": Function(sp.sinh),
    "acosh": Function(sp.acosh, aliases=("arccosh", "arcosh")),
    "ifless": Function(IfLess, 4),
    "min": Function(lambda a, b: IfLess(a, b, a, b), 2),
    "max": Function(lambda a, b: IfLess(a, b, b, a), 2),
    "floor": Function(floor),
    "ceil": Function(lambda u: -floor(-u), aliases=("ceiling",)),
    "factorial": Function(factorial),
    "choose": Function(choose, 2, aliases=("nchoosek",)),
    "Qpois": Function(Qpois, 2),
    "Fpois": Function(Fpois, 2, aliases=("poisscdf", "ppois")),
    "Qbinom": Function(Qbinom, 3),
    "Fbinom": Function(Fbinom, 3, aliases=("binocdf", "pbinom")),
    "least": Function(lambda f, k, low: Least(_function(f, k), low), 3),
    "quadrature": Function(lambda f, u, low, high: Area(_function(f, u), low, high), 4),
    "approx": Function(Approx, 2),
}
