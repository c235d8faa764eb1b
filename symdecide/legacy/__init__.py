"""Stands in for the modules that the pickles of release 0.1.0 name, and that are gone.

Later pickles hold only public names, keys and arguments, so this list does not grow.
"""

import sys
from functools import cache, partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, cast

_RETIRED = (
    *("families.energy", "learning.gaussians", "learning.stakes", "numeric.classifier"),
    *("numeric.cutting", "numeric.functions", "problems.problem", "reasoning.facts", "vectors"),
    *("theory.general", "theory.outcome", "theory.solution", "theory.sweeps", "theory.vectors"),
)
_PREFIXES = tuple(f"symdecide.{name}." for name in _RETIRED)


@cache
def _stand_in(module: str, name: str) -> type:
    if not name.lstrip("_")[:1].isupper():
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    pickles = import_module("symdecide.legacy.pickles")
    return type(name, (pickles.BASES.get(name, pickles.Stored),), {"__module__": module})


class _RetiredModules:
    """A finder and loader. It is asked last, so only for modules that have no file."""

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        is_retired = f"{name}.".startswith(_PREFIXES)
        return ModuleSpec(name, cast(Any, self), is_package=True) if is_retired else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_stand_in, module.__name__)


sys.meta_path.append(_RetiredModules())
