"""Former addresses, kept until their importers have moved."""

from symdecide.theory.general.numerical.tracing import traced

__all__ = ["traced"]
