"""How exported code works out each function that a formula may call."""

from collections.abc import Callable

import sympy as sp

from symdecide.formula.tree import ONE, TWO, Call, Formula, Negative, call, ln, sqrt, whole

# The helper in `runtime` for each.
HELPERS = {
    "ln": "settled_ln",
    "exp": "wide_exp",
    "sqrt": "wide_sqrt",
    "abs": "wide_abs",
    "atan": "wide_atan",
    "sin": "sine",
    "cos": "cosine",
    "floor": "whole_part",
    "factorial": "factorial",
    "choose": "choose",
    "Q": "normal_tail",
    "Qinv": "normal_quantile",
    "Qchi2": "chi2_above",
    "Fchi2": "chi2_below",
    "Qchi2inv": "chi2_exceeded_with",
    "Fchi2inv": "chi2_undercut_with",
    "Qpois": "poisson_above",
    "Fpois": "poisson_up_to",
    "Qbinom": "binomial_above",
    "Fbinom": "binomial_up_to",
}
IN_OTHER_TERMS: dict[str, Callable[..., Formula]] = {
    "log10": lambda u: ln(u) / ln(whole(10)),
    "log2": lambda u: ln(u) / ln(TWO),
    "tan": lambda u: call("sin", u) / call("cos", u),
    "cosh": lambda u: (call("exp", u) + call("exp", -u)) / 2,
    "sinh": lambda u: (call("exp", u) - call("exp", -u)) / 2,
    "acosh": lambda u: ln(u + sqrt(u - 1) * sqrt(u + 1)),
    "ceil": lambda u: -call("floor", -u),
    "min": lambda a, b: call("ifless", a, b, a, b),
    "max": lambda a, b: call("ifless", a, b, b, a),
    "Phi": lambda z: call("Q", -z),
    "Phiinv": lambda p: -call("Qinv", p),
    "erfc": lambda z: 2 * call("Q", sqrt(TWO) * z),
    "erfcinv": lambda p: call("Qinv", p / 2) / sqrt(TWO),
    "erf": lambda z: call("Q", -sqrt(TWO) * z) - call("Q", sqrt(TWO) * z),
    "erfinv": lambda p: call("Qinv", (1 - p) / 2) / sqrt(TWO),
}
# Slower forms with more digits, for a threshold that an observation all but touches.
SHARPER = {"Q": "wide_normal_tail", "Qinv": "wide_normal_quantile"}
SHARPENED = ("Qinv", "root")
_TAILS = ("Q", "Qchi2", "Fchi2", "Qpois", "Fpois", "Qbinom", "Fbinom")
_ROUGH = (*_TAILS[1:], "Qchi2inv", "Fchi2inv", "atan", "sin", "cos", "tan", "factorial", "choose")


def parameter_value(number: float) -> sp.Rational:
    """What exported code takes a float for: see `decimal` in the runtime."""
    is_short = float(f"{number:.15g}") == number == round(number, 22) and abs(number) < 1e15
    return sp.Rational(repr(number) if is_short else number)


def with_complement(terms: list[Formula]) -> list[Formula]:
    """The terms of a sum, with 1 minus a tail as the opposite tail."""
    for term in terms if ONE in terms else ():
        match term:
            case Negative(Call(name, arguments)) if name in _TAILS:
                other = {"Q": "F", "F": "Q"}[name[0]] + name[1:]
                opposite = call("Q", -arguments[0]) if name == "Q" else call(other, *arguments)
                rest = [each for each in terms if each is not term]
                rest.remove(ONE)
                return [opposite, *rest]
    return terms


def holds_tail(formula: Formula) -> bool:
    """Whether the value is made of probabilities, which have only a float's digits."""
    if isinstance(formula, Call) and formula.name not in ("ln", "exp", "ifless"):
        return formula.name in _TAILS and bool(formula.value.free_symbols)
    return any(map(holds_tail, formula.children()))


def is_rough(formula: Formula) -> bool:
    """Whether it takes a function that has no form with more digits than a float."""
    calls = (node for node in formula.walk() if isinstance(node, Call))
    return any(node.name in _ROUGH and node.value.free_symbols for node in calls)
