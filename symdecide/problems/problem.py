"""A decision problem, as a user states it."""

import warnings
from collections.abc import Mapping
from typing import Any

import sympy as sp

from symdecide.errors import InputError, SymdecideWarning, quoted
from symdecide.families.base import Family
from symdecide.formula.tree import Formula
from symdecide.notation import as_plain
from symdecide.problems.building import KEYS, build_model
from symdecide.problems.entries import by_known_keys, negated


class Problem:
    """The distributions of x under H0, H1, ..., with the priors, the costs and the rule.

    The keywords are the keys of a problem file. A problem is checked when it is made, and does not
    change afterwards.
    """

    def __init__(self, *hypotheses: Any, **keys: Any) -> None:
        table = {k: entry for k, entry in by_known_keys(keys, KEYS).items() if entry is not None}
        if hypotheses and "hypotheses" in table:
            raise InputError("the hypotheses are given twice; keep one list")
        if hypotheses:
            is_listed = len(hypotheses) == 1 and isinstance(hypotheses[0], list | tuple)
            table["hypotheses"] = hypotheses[0] if is_listed else hypotheses
        self._families, self._model = build_model(table)
        for warning in self._model.warnings:
            warnings.warn(warning, SymdecideWarning, stacklevel=2)

    @classmethod
    def from_dict(cls, table: Mapping[str, Any]) -> "Problem":
        """The problem that a file with these keys states."""
        if not isinstance(table, Mapping):
            raise InputError(f"a problem is a table of keys, not {quoted(table)}")
        return cls(**by_known_keys(table, KEYS))

    def to_dict(self) -> dict[str, Any]:
        """The keys that were given, with formulas as text. `from_dict` reads them back."""
        model = self._model
        table = {
            **{key: getattr(model, key, None) for key in KEYS},
            "hypotheses": tuple(map(str, self._families)),
            "utilities": negated(model.costs),
            "assume": model.assumed,
            "values": {symbol.name: as_plain(value) for symbol, value in model.values.items()},
        }
        return {key: _as_text(table[key]) for key in KEYS if key in model.stated}

    @property
    def hypotheses(self) -> tuple[Family, ...]:
        return self._families

    @property
    def priors(self) -> tuple[sp.Expr, ...]:
        return tuple(prior.value.xreplace(self._model.origins) for prior in self._model.priors)

    @property
    def costs(self) -> tuple[tuple[sp.Expr, ...], ...]:
        origins = self._model.origins
        return tuple(tuple(c.value.xreplace(origins) for c in row) for row in self._model.costs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Problem) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self._families)

    def __repr__(self) -> str:
        table = self.to_dict()
        arguments = [repr(hypothesis) for hypothesis in table.pop("hypotheses", ())]
        arguments += [f"{key}={entry!r}" for key, entry in table.items()]
        return f"Problem({', '.join(arguments)})"


def _as_text(entry: Any) -> Any:
    if isinstance(entry, tuple):
        return [_as_text(item) for item in entry]
    return as_plain(entry) if isinstance(entry, Formula) else entry
