"""Former addresses, kept until their importers have moved."""

from symdecide.theory.sweeps import Characteristic, Sweep

__all__ = ["Characteristic", "Sweep"]
