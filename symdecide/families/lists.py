"""Parameters that are lists: a table's values and probabilities, and a mixture's weights."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import sympy as sp

from symdecide.errors import InputError, quoted
from symdecide.families.base import Requirement
from symdecide.formula.conditions import compare
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ZERO, Formula, total
from symdecide.notation import as_plain
from symdecide.reading import read_expression
from symdecide.reading.objects import from_object
from symdecide.reasoning.assumptions import Assumptions

MOST_VALUES = 500
MOST_WRITTEN_TERMS = 12


def read_list(items: Any, what: str) -> list[Any]:
    items = items.tolist() if hasattr(items, "tolist") else items
    if not isinstance(items, list | tuple | range) or not 0 < len(items) <= MOST_VALUES:
        raise InputError(
            f"{what} must be a list of 1 to {MOST_VALUES} entries, such as [a, b], not "
            f"{quoted(items)}"
        )
    return list(items)


def read_formulas(items: Any, what: str) -> tuple[Formula, ...]:
    return tuple(tidy(read_expression(item)) for item in read_list(items, what))


def as_text(entries: Sequence[Any]) -> str:
    return f"[{', '.join(as_plain(e) if isinstance(e, Formula) else str(e) for e in entries)}]"


def shares(masses: Sequence[Formula], what: str) -> tuple[Requirement, ...]:
    """Refuse probabilities that do not sum to 1. One that holds symbols is taken to be positive."""
    if not Assumptions().is_zero(total(masses).value - 1):
        raise InputError(
            f"the {what} sum to {as_plain(summed(masses))}, not to 1. Correct one, or write the "
            "last as 1 minus the others."
        )
    return tuple(
        Requirement(compare(mass, ">", ZERO), f"the {what} are positive")
        if not mass.is_number
        else Requirement(compare(mass, ">=", ZERO), f"the {what} are not negative")
        for mass in dict.fromkeys(masses)
    )


def summed(masses: Sequence[Formula]) -> Formula:
    """The sum of the masses, with like terms gathered if they are many."""
    whole = total(masses)
    if len(masses) > MOST_WRITTEN_TERMS:
        with suppress(InputError):  # a fraction may be too long to write
            return total(map(from_object, sp.Add.make_args(whole.value)))
    return tidy(whole)
