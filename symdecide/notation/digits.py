"""Showing a decimal with another number of digits."""

from symdecide.errors import InputError, quoted
from symdecide.formula.displays import Rounded, rounded

DIGITS = 4  # as a derivation rounds
MOST_DIGITS = 30


def digit_count(digits: object) -> int:
    if isinstance(digits, bool) or not isinstance(digits, int) or not 2 <= digits <= MOST_DIGITS:
        raise InputError(
            f"digits must be a whole number from 2 to {MOST_DIGITS}, not {quoted(digits)}"
        )
    return digits


def with_digits(number: Rounded, digits: int) -> Rounded:
    """Rounded afresh from its exact value, and never so far that it looks like a certain 1.

    A decimal that needed extra digits, such as a threshold far from 0, keeps them.
    """
    if digits == DIGITS:
        return number
    own = len(str(abs(number.figures)))
    for count in range(digits + max(0, own - DIGITS), own):
        shorter = rounded(number.exact, count)
        if (shorter.figures, shorter.exponent) != (10 ** (count - 1), 1 - count):
            return shorter
    return rounded(number.exact, max(own, digits))
