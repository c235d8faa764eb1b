"""What the public names have in common: how they take keywords, and how they pickle."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pkgutil import resolve_name
from typing import Any, ParamSpec, TypeVar

from symdecide.problems.entries import by_known_keys

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")


def checks_keywords(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Take keywords in any case, and answer an unknown one with the nearest that is known."""
    parameters = inspect.signature(function).parameters.values()
    known = [p.name for p in parameters if p.name != "self" and p.kind is not p.VAR_POSITIONAL]

    @wraps(function)
    def checked(*positional: Any, **keywords: Any) -> Returned:
        return function(*positional, **by_known_keys(keywords, known))

    return checked


@dataclass(frozen=True)
class PublicName:
    """Stands for `symdecide.<name>` in a pickle, which then names no module that could move."""

    name: str

    def __call__(self, *arguments: Any) -> Any:
        return resolve_name(f"symdecide:{self.name}")(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_name, (f"symdecide:{self.name}",)
