"""The functions that a formula may call: each one's value, and the names it goes by."""

from collections.abc import Callable
from typing import NamedTuple

import sympy as sp

from symdecide.formula.chi_square import Chi2Density, Fchi2, Fchi2inv, Qchi2, Qchi2inv
from symdecide.formula.f_ratio import QF
from symdecide.formula.special import Q, Qinv, Root


class Function(NamedTuple):
    value: Callable[..., sp.Expr]
    arguments: int = 1
    aliases: tuple[str, ...] = ()
    inverse: str | None = None


def _root(equation: sp.Expr, unknown: sp.Expr, low: sp.Expr, high: sp.Expr) -> sp.Expr:
    return Root(sp.Lambda(unknown, equation), low, high)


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
    "root": Function(_root, 4),
}
