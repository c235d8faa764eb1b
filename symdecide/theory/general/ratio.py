"""The log-likelihood ratio of any two densities, worked into its textbook form."""

from symdecide.families.independent import joint_density, variables_of
from symdecide.formula.branches import has_pieces, if_less
from symdecide.formula.collecting import collected, holds, log_terms, terms_of, written_out
from symdecide.formula.tidy import signed_terms, tidy
from symdecide.formula.tree import (
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Call,
    Formula,
    Named,
    Power,
    Product,
    Quotient,
    Sum,
    Symbol,
    call,
    ln,
    total,
)
from symdecide.problems.model import Model
from symdecide.reasoning.facts import Facts
from symdecide.theory.general.comparing import neat
from symdecide.theory.rules.ratio_test import ratio_label


def plain_ratio(model: Model) -> dict[str, Named]:
    """The log-likelihood ratio of one observation as it stands, if there are two hypotheses."""
    if len(model.laws) > 2 or model.samples != ONE:
        return {}
    f0, f1 = (joint_density(law, variables_of(law)) for law in model.laws)
    ratio = ln(f1 / f0)
    if has_pieces(ratio):
        ratio = if_less(ZERO, f0, if_less(ZERO, f1, ratio, -INFINITY), INFINITY)
    return {"llr": Named(ratio_label(model), ratio)}


def _is_positive(facts: Facts, node: Formula) -> bool:
    match node:
        case Call("exp" | "factorial" | "choose" | "cosh", _):
            return True
        case Power(base, _) if _is_positive(facts, base):
            return True
        case Product() | Quotient() | Sum() if all(_is_positive(facts, c) for c in node.children()):
            return True
    return facts.sign(node.value) == 1


def ratio_forms(
    facts: Facts, top: Formula, bottom: Formula, x: Symbol
) -> list[tuple[Formula, str]]:
    """ln(top / bottom) in ever plainer forms, each with its reason. `facts` confine x."""

    def logarithm(density: Formula) -> Formula:
        return log_terms(density, x, lambda node: _is_positive(facts, node))

    for mixture, other, sign in ((top, bottom, ONE), (bottom, top, -ONE)):
        parts = signed_terms(mixture)
        is_mixture = parts[1:] and any(
            isinstance(n, Call) and n.name == "exp" for n in mixture.walk()
        )
        if is_mixture and not isinstance(other, Sum) and all(_is_positive(facts, p) for p in parts):
            exponents = [collected(logarithm(part) - logarithm(other), x) for part in parts]
            return [(tidy(sign * form), why) for form, why in _mixture_forms(exponents, x)]
    difference = total([*signed_terms(logarithm(top)), *signed_terms(logarithm(bottom), True)])
    terms = terms_of(difference, x)
    varying = [(g, c) for g, c in terms.items() if g != ONE]
    if (top / bottom).value.is_rational_function(x.value) and all(
        c.value in (1, -1) for _, c in varying
    ):
        return [
            (
                tidy(ln(neat(top / bottom) if not varying else tidy(top / bottom))),
                "put in the densities",
            )
        ]
    return [
        (
            total([t for t in signed_terms(difference) if t not in (ZERO, -ZERO)]),
            "take the logarithm of each density",
        ),
        (written_out(terms), "collect the terms"),
    ]


def _mixture_forms(exponents: list[Formula], x: Symbol) -> list[tuple[Formula, str]]:
    terms = []
    for exponent in exponents:
        parts = terms_of(exponent, x)
        weight = neat(call("exp", parts.pop(ONE, ZERO)))
        terms.append(tidy(weight * call("exp", written_out(parts))))
    forms = [(ln(tidy(total(terms))), "divide each component by the other density")]
    if len(exponents) == 2:
        a, b = exponents
        halves = collected((a - b) / 2, x), collected((b - a) / 2, x)
        half = min(halves, key=lambda form: form.value.could_extract_minus_sign())
        if holds(half, x):
            paired = (a + b) / 2 + ln(TWO) + ln(call("cosh", half))
            if ONE not in terms_of(half, x) or not holds(collected(a + b, x), x):
                forms.append((collected(paired, x), "two opposite exponentials make a cosh"))
    return forms
