"""Former addresses, kept until their importers have moved."""

from symdecide.families.independent import variables_of
from symdecide.theory.rules.classes import loss_weights

__all__ = ["loss_weights", "variables_of"]
