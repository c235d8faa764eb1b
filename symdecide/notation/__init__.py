"""Formulas as text: one walk in `printer`, and one small class for each notation."""

from symdecide.formula.tree import Formula
from symdecide.notation.latex import Latex, PortableLatex
from symdecide.notation.plain import Plain
from symdecide.notation.unicode import Unicode
from symdecide.notation.words import printable

as_latex = Latex()
as_portable_latex = PortableLatex()
as_plain = Plain()
as_unicode = Unicode()


def as_words(text: tuple[str | Formula, ...], space: str = " ") -> str:
    """Words and formulas as one line of Unicode. `space` stands for those within a formula."""
    return "".join(
        printable(p) if isinstance(p, str) else as_unicode(p).replace(" ", space) for p in text
    )
