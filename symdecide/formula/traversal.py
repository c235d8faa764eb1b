"""Reading and rewriting whole formulas, and the objects that hold them."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from symdecide.analysis.quadrature import AREA_DIGITS
from symdecide.analysis.roots import ROOT_DIGITS
from symdecide.formula.tree import Call, Formula, Named, Symbol

Held = TypeVar("Held")


def spelled_out(formula: Formula) -> Formula:
    """The formula with each named quantity replaced by its definition."""
    if isinstance(formula, Named):
        return spelled_out(formula.definition)
    return formula.map(spelled_out)


def symbols_in(*formulas: Formula) -> list[Symbol]:
    """The symbols, in order of first appearance."""
    return list(dict.fromkeys(symbol for formula in formulas for symbol in formula.find(Symbol)))


def mapped(holder: Held, change: Callable[[Formula], Formula]) -> Held:
    """A copy of nested tuples, dictionaries and dataclasses, with each formula in them changed."""
    copy: Any = holder
    if isinstance(holder, Formula):
        copy = change(holder)
    elif type(holder) is tuple:
        copy = tuple(mapped(item, change) for item in copy)
    elif isinstance(holder, dict):
        copy = {key: mapped(item, change) for key, item in holder.items()}
    elif is_dataclass(holder) and not isinstance(holder, type):
        changed = {f.name: mapped(getattr(holder, f.name), change) for f in fields(holder)}
        copy = replace(holder, **changed)
    return copy


def formulas_in(holder: object) -> list[Formula]:
    """The formulas that `mapped` would change."""
    found: list[Formula] = []

    def note(formula: Formula) -> Formula:
        found.append(formula)
        return formula

    mapped(holder, note)
    return found


def numeric_digits(*formulas: Formula) -> int:
    """The digits to which formulas with no closed form are given."""
    names = {node.name for f in formulas for node in f.find(Call)}
    return AREA_DIGITS if "quadrature" in names else ROOT_DIGITS


def has_root(formula: Formula, into_names: bool = True) -> bool:
    """Whether the formula holds a root, an integral or the like that has no closed form."""
    calls = formula.find(Call, into_names)
    return any(c.function.binds or c.name in ("approx", "numerically") for c in calls)
