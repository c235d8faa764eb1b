"""The numbers in a figure, rounded as the derivation rounds them."""

from fractions import Fraction

from symdecide.derivation.working import approximation, is_decimal
from symdecide.figures.style import label
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Text
from symdecide.formula.tidy import number, terminating
from symdecide.formula.tree import ZERO, Formula, Symbol, whole
from symdecide.notation.digits import with_digits
from symdecide.numeric.evaluation import exact_value
from symdecide.theory.solved import SolvedCase


def tick_name(place: float) -> Formula:
    figures, _, exponent = f"{abs(place):.14e}".partition("e")
    if float(figures) == 1 and abs(int(exponent)) > 3:
        power = whole(10) ** whole(int(exponent))
        return -power if place < 0 else power
    return number(Fraction(f"{place:.14e}"), decimal=True)


def decimal(formula: Formula, digits: int, unit: Formula | None = None) -> Formula:
    if formula.value.is_Rational:
        amount = Fraction(formula.value.p, formula.value.q)
        if terminating(amount, digits + 2) is not None:
            return number(amount, decimal=True)
    if exact_value(formula.value) == 0:
        return ZERO
    return with_digits(approximation(formula, unit), digits)


def valued(name: str, formula: Formula, digits: int) -> str:
    """Such as P_FA ≈ 0.0824"""
    shown = decimal(formula, digits)
    return label(compare(Symbol(name), "=" if is_decimal(shown) else "~=", shown))


def error_name(
    case: SolvedCase, truth: int, classes: int, labels: tuple[Text, ...], digits: int
) -> str:
    """The legend's entry for the errors under one class. With many classes there is no room."""
    if classes > 2:
        return label(("errors under ", labels[truth][0])) if classes < 5 else ""
    key, words = (("p_fa", "false alarm"), ("p_md", "miss"))[truth]
    rate = case.results.get(key)
    return words if rate is None else f"{words}, {valued(key.upper(), rate, digits)}"
