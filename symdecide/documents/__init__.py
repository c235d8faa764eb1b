"""A derivation's blocks in each format. Nothing here does mathematics."""

import os
from collections.abc import Callable
from pathlib import Path

from symdecide.documents.document import Document
from symdecide.documents.markdown import to_markdown
from symdecide.documents.tails import with_tail
from symdecide.documents.terminal import to_terminal
from symdecide.documents.tex import to_tex
from symdecide.errors import InputError
from symdecide.saving import save
from symdecide.theory.solution import Derivation, require_solution

__all__ = ["Document", "format_of", "latex", "render", "to_terminal", "write"]

FORMATS: dict[str, Callable[[Document], str]] = {
    "text": to_terminal,
    "latex": to_tex,
    "markdown": to_markdown,
}
SUFFIXES = {".tex": "latex", ".md": "markdown", ".txt": "text"}


def render(solution: Derivation, format: str, *, tail: str = "Q", fragment: bool = False) -> str:
    require_solution(solution, Derivation)
    return FORMATS[format](Document(solution._title, with_tail(solution._blocks, tail), fragment))


def latex(solution: Derivation, *, tail: str = "Q", fragment: bool = False) -> str:
    """The derivation as a LaTeX document, or as a fragment for \\input.

    `tail` is the function that error probabilities are written in: "Q", "erfc" or "Phi".
    """
    return render(solution, "latex", tail=tail, fragment=fragment)


def format_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(
            f"cannot write {os.fspath(path)}: its name must end in one of {', '.join(SUFFIXES)}"
        )
    return SUFFIXES[suffix]


def write(
    solution: Derivation, path: str | os.PathLike[str], *, tail: str = "Q", fragment: bool = False
) -> None:
    """Save the derivation in the format that the file's suffix names."""
    save(path, render(solution, format_of(path), tail=tail, fragment=fragment))
