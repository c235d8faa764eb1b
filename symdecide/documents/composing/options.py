"""The choices that a hand-out leaves to its author."""

from collections.abc import Sequence
from dataclasses import dataclass

from symdecide.documents.composing.tails import tail_named
from symdecide.errors import InputError, quoted
from symdecide.figures.kinds import kind_named
from symdecide.notation.digits import DIGITS, digit_count
from symdecide.notation.labels import scheme_named


@dataclass(frozen=True)
class Options:
    """Each means the same in every format. They are checked before anything is derived."""

    tail: str = "Q"
    labels: str = "H"
    digits: int = DIGITS
    steps: str = "full"
    figures: str | Sequence[str] = "auto"
    simulate: bool | float = False  # or the number of trials
    fragment: bool = False

    def __post_init__(self) -> None:
        tail_named(self.tail)
        scheme_named(self.labels)
        digit_count(self.digits)
        if self.steps not in ("full", "results"):
            raise InputError(f"steps must be 'full' or 'results', not {quoted(self.steps)}")
        self.figure_kinds()

    def figure_kinds(self) -> list[str]:
        """The kinds that were named, or one of "auto", "all" and "none"."""
        given = self.figures or "none"
        words = given if isinstance(given, list | tuple) else str(given).replace(",", " ").split()
        if len(words) == 1 and str(words[0]).lower() in ("auto", "all", "none"):
            return [str(words[0]).lower()]
        return list(dict.fromkeys(map(kind_named, words))) or ["none"]
