"""Former addresses, kept until their importers have moved."""

from symdecide.formula.roots import ROOT_DIGITS

__all__ = ["ROOT_DIGITS"]
