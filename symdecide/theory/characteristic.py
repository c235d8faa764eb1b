"""Former addresses, kept until their importers have moved."""

from symdecide.theory.questions.characteristic import characteristics
from symdecide.theory.sweeps import TESTS, Characteristic

__all__ = ["TESTS", "Characteristic", "characteristics"]
