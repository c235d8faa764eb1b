"""Formulas as they are written, and the simplifications that a hand makes."""
