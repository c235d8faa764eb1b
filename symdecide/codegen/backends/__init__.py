"""One small printer and one template for each language."""

from pathlib import PurePath

from symdecide.codegen.backends.base import Backend
from symdecide.codegen.backends.c import C
from symdecide.codegen.backends.javascript import JavaScript
from symdecide.codegen.backends.matlab import Matlab
from symdecide.codegen.backends.python import Python
from symdecide.codegen.backends.r import R
from symdecide.errors import InputError, quoted, suggestion

BACKENDS: dict[str, type[Backend]] = {b.language: b for b in (Python, C, JavaScript, R, Matlab)}


def backend_named(language: object) -> type[Backend]:
    for backend in BACKENDS.values():
        if str(language).lower() in (backend.language, *backend.aliases):
            return backend
    raise InputError(f"unknown language {quoted(language)}. {suggestion(str(language), BACKENDS)}")


def backend_for_file(path: str) -> type[Backend]:
    for backend in BACKENDS.values():
        if PurePath(path).suffix.lower() in map(str.lower, backend.suffixes):
            return backend
    known = ", ".join(backend.suffixes[0] for backend in BACKENDS.values())
    raise InputError(
        f"cannot tell the language from the name {quoted(path)}. End it in one of {known}, "
        "or give --language."
    )
