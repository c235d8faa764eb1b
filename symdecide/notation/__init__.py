"""Formulas as text: one walk in `printer`, and one small class for each notation."""

from symdecide.notation.latex import Latex, PortableLatex
from symdecide.notation.plain import Plain
from symdecide.notation.unicode import Unicode

as_latex = Latex()
as_portable_latex = PortableLatex()
as_plain = Plain()
as_unicode = Unicode()
