"""Taking the logarithm of a density and collecting its terms, as a hand would."""

from collections.abc import Callable, Iterator

from symdecide.formula.tidy import amount_of, signed_terms, tidy
from symdecide.formula.tree import (
    HALF,
    ONE,
    ZERO,
    Call,
    Constant,
    Formula,
    Negative,
    Power,
    Product,
    Quotient,
    Sum,
    ln,
    total,
)

Terms = dict[Formula, Formula]  # each function of the variable, and 1, with its coefficient
HIGHEST_POWER = 4  # of a sum that is multiplied out


def holds(formula: Formula, x: Formula) -> bool:
    return x in formula.walk()


def log_terms(formula: Formula, x: Formula, is_positive: Callable[[Formula], bool]) -> Formula:
    """The logarithm, split over the factors that are positive. Constant ones stay together."""
    constants: list[Formula] = []

    def split(node: Formula, power: Formula) -> Iterator[Formula]:
        match node:
            case Call("exp", (inner,)) | Power(Constant("e"), inner):
                yield power * inner
            case Product(factors) if all(map(is_positive, factors)):
                yield from (term for factor in factors for term in split(factor, power))
            case Quotient(top, bottom) if is_positive(bottom):
                yield from (*split(top, power), *split(bottom, tidy(-power)))
            case Power(base, exponent) if _is_worth_splitting(node, x) and is_positive(base):
                if holds(base, x):
                    yield from split(base, tidy(power * exponent))
                else:
                    yield power * exponent * ln(base)
            case Call("sqrt", (inner,)) if holds(inner, x):
                yield from split(inner, tidy(power * HALF))
            case _ if not holds(node, x) and amount_of(power) in (1, -1):
                constants.append(node if power == ONE else ONE / node)
            case _:
                yield power * ln(node)

    terms = [tidy(term) for term in split(formula, ONE)]
    return tidy(total([ln(tidy(Product((ONE, *constants)))), *terms]))


def _is_worth_splitting(node: Power, x: Formula) -> bool:
    return holds(node, x) or amount_of(node.exponent) is None


def _is_logarithm(node: Formula) -> bool:
    return isinstance(node, Call) and node.name == "ln"


def _monomials(node: Formula, x: Formula) -> list[tuple[Formula, Formula]]:
    """The formula multiplied out, as pairs of a coefficient and a function of x."""
    is_plain = not any(n == x or _is_logarithm(n) for n in node.walk(into_names=False))
    match node:
        case Sum(terms) if not is_plain:
            return [pair for term in terms for pair in _monomials(term, x)]
        case Negative(operand):
            return [(-c, g) for c, g in _monomials(operand, x)]
        case Product((first, *rest)) if not is_plain:
            others = _monomials(Product(tuple(rest)) if rest else ONE, x)
            return [(c * d, g * h) for c, g in _monomials(first, x) for d, h in others]
        case Quotient(top, bottom) if not holds(bottom, x):
            return [(c / bottom, g) for c, g in _monomials(top, x)]
        case Power(Sum() as base, exponent) if holds(base, x):
            if (power := amount_of(exponent)) in range(2, HIGHEST_POWER + 1):
                return _monomials(Product((base,) * int(power or 0)), x)
    return [(ONE, node)] if holds(node, x) else [(node, ONE)]


def merged_logarithms(formula: Formula) -> Formula:
    """k ln a - k ln b = k ln(a/b)"""
    groups: dict[Formula, list[Formula]] = {}
    others = []
    for term in signed_terms(tidy(formula)):
        logarithms = [n for n in term.walk(into_names=False) if _is_logarithm(n)]
        weight = tidy(term.substitute(dict.fromkeys(logarithms, ONE))) if logarithms else term
        if len(logarithms) != 1 or term.value != weight.value * logarithms[0].value:
            others.append(term)
        elif isinstance(weight, Negative):
            groups.setdefault(weight.operand, []).append(ONE / next(logarithms[0].children()))
        else:
            groups.setdefault(weight, []).append(next(logarithms[0].children()))
    merged = [weight * ln(_upright(factors)) for weight, factors in groups.items()]
    return tidy(total([*others, *merged]))


def _upright(factors: list[Formula]) -> Formula:
    return tidy(Product(tuple(factors)) / ONE)


def terms_of(formula: Formula, x: Formula) -> Terms:
    """The coefficient of each function of x, with the constant last. None of them is zero."""
    parts: dict[Formula, list[Formula]] = {}
    for coefficient, function in _monomials(formula, x):
        parts.setdefault(tidy(function), []).append(tidy(coefficient))
    order = sorted(parts, key=lambda function: (function == ONE, function != x**2, function != x))
    terms = {function: merged_logarithms(total(parts[function])) for function in order}
    return {function: c for function, c in terms.items() if c != ZERO and c.value != 0}


def written_out(terms: Terms) -> Formula:
    """The sum of the terms. A logarithm comes after what it multiplies."""
    products = (
        g * c if isinstance(c, Call) or _is_negated_call(c) else c * g for g, c in terms.items()
    )
    return tidy(total([tidy(product) for product in products]))


def _is_negated_call(node: Formula) -> bool:
    return isinstance(node, Negative) and isinstance(node.operand, Call)


def collected(formula: Formula, x: Formula) -> Formula:
    return written_out(terms_of(formula, x))
