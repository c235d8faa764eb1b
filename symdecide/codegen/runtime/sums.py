"""Cutting floats into bands of digits, which add up without rounding."""

from symdecide.codegen.runtime.primitives import floor, ln, power


def clipped(a: float) -> float:
    """An infinity counts as the largest float."""
    largest = 1.7976931348623157e308
    return largest if a > largest else -largest if a < -largest else a


def band_unit(size: float) -> float:
    """A power of 2 that lies about 45 binary places below `size`."""
    place = floor(ln(clipped(size)) / 0.6931471805599453) - 45
    return power(2, place) if place > -1074 else 5e-324


def truncated(a: float, unit: float) -> float:
    """`a` without its digits below `unit`, a power of 2."""
    size = abs(clipped(a))
    kept = 0 if size < unit else floor(size / unit) * unit if size / unit < 1e16 else size
    return -kept if a < 0 else kept
