"""The log-likelihood ratio of any two densities, worked into its textbook form."""

import sympy as sp

from symdecide.formula.collecting import (
    collected,
    holds,
    log_terms,
    merged_logarithms,
    terms_of,
    written_out,
)
from symdecide.formula.tidy import signed_terms, tidy
from symdecide.formula.traversal import has_root
from symdecide.formula.tree import (
    ONE,
    TWO,
    ZERO,
    Call,
    Formula,
    Power,
    Product,
    Quotient,
    Sum,
    Symbol,
    call,
    ln,
    total,
)
from symdecide.reasoning.assumptions import Assumptions
from symdecide.theory.comparisons import neat, written


def _is_positive(facts: Assumptions, node: Formula) -> bool:
    match node:
        case Call(name) if node.function.is_positive or name in ("factorial", "choose"):
            return True
        case Power(base, _) if _is_positive(facts, base):
            return True
        case Product() | Quotient() | Sum() if all(_is_positive(facts, c) for c in node.children()):
            return True
    return facts.sign(node.value) == 1


def ratio_forms(
    facts: Assumptions, top: Formula, bottom: Formula, x: Symbol, is_count: bool = False
) -> list[tuple[Formula, str]]:
    """ln(top / bottom) in ever plainer forms, each with its reason. `facts` confine x."""

    one, both = ("probability", "probabilities") if is_count else ("density", "densities")

    def logarithm(density: Formula) -> Formula:
        return log_terms(density, x, lambda node: _is_positive(facts, node))

    for mixture, other, sign in ((top, bottom, ONE), (bottom, top, -ONE)):
        parts = signed_terms(mixture)
        is_mixture = len(parts) > 1 and any(n.name == "exp" for n in mixture.find(Call))
        if is_mixture and not isinstance(other, Sum) and all(_is_positive(facts, p) for p in parts):
            exponents = [tidy(logarithm(part) - logarithm(other)) for part in parts]
            return [(tidy(sign * form), why) for form, why in _mixture_forms(exponents, x, one)]
    difference = total([*signed_terms(logarithm(top)), *signed_terms(logarithm(bottom), True)])
    terms = terms_of(difference, x)
    if ONE in terms:
        terms[ONE] = _gathered(facts, terms[ONE])
    varying = [(g, c) for g, c in terms.items() if g != ONE]
    is_rational = (top / bottom).value.is_rational_function(x.value)
    if is_rational and all(c.value in (1, -1) for _, c in varying):
        quotient = tidy(top / bottom) if varying else neat(top / bottom)
        return [(tidy(ln(quotient)), f"put in the {both}")]
    kept = total(t for t in signed_terms(difference) if t not in (ZERO, -ZERO))
    return [(kept, f"take the logarithm of each {one}"), (written_out(terms), "collect the terms")]


def _gathered(facts: Assumptions, constant: Formula) -> Formula:
    """n ln(a/b), for (n - 1) ln a + ln(a/b) + (1 - n) ln b."""
    if constant.value.has(sp.pi) and constant.is_number:
        return neat(constant)
    logarithms = constant.value.atoms(sp.log)
    symbols = set().union(*(logarithm.free_symbols for logarithm in logarithms))
    if len(logarithms) < 3 or has_root(constant) or any(facts.sign(s) != 1 for s in symbols):
        return constant
    opened = sp.expand(sp.expand_log(constant.value, force=True), log=False)
    parts = sp.collect(opened, sorted(opened.atoms(sp.log), key=str), sp.factor)
    if not facts.is_zero(parts - constant.value):
        return constant
    return min(constant, merged_logarithms(written(parts)), key=lambda f: f.size())


def _weighted(exponent: Formula, x: Symbol) -> Formula:
    """exp of it, with the constant in front. A square stays shut if that would be huge."""
    terms = terms_of(exponent, x)
    constant, rest = terms.pop(ONE, ZERO), written_out(terms)
    if constant.is_number and abs(constant.value) > 10:
        parts = signed_terms(exponent)
        constant, rest = (total(p for p in parts if holds(p, x) == has) for has in (False, True))
    return tidy(neat(call("exp", constant)) * call("exp", rest))


def _mixture_forms(exponents: list[Formula], x: Symbol, noun: str) -> list[tuple[Formula, str]]:
    quotients = tidy(total(_weighted(exponent, x) for exponent in exponents))
    forms = [(ln(quotients), f"divide each component by the other {noun}")]
    if len(exponents) == 2:
        a, b = exponents
        halves = collected((a - b) / 2, x), collected((b - a) / 2, x)
        half = min(halves, key=lambda form: form.value.could_extract_minus_sign())
        if holds(half, x):
            paired = (a + b) / 2 + ln(TWO) + ln(call("cosh", half))
            if ONE not in terms_of(half, x) or not holds(collected(a + b, x), x):
                forms.append((collected(paired, x), "two opposite exponentials make a cosh"))
    return forms
