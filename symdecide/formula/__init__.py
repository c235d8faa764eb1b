"""Formulas as they are written, and their precise values."""
