"""A step in the search for the root of a rising function."""

from symdecide.codegen.runtime.double_double import widen
from symdecide.codegen.runtime.primitives import Wide, is_finite, sqrt


def next_trial(low: Wide, high: Wide, at_low: float, at_high: float) -> Wide:
    """Halve the range of exponents first; then use false position, where both ends are finite."""
    share = at_low / (at_low - at_high) if is_finite(at_low - at_high) else 0.5
    share = 1e-6 if share < 1e-6 else 0.999999 if share > 0.999999 else share
    inside = low + (high - low) * share
    side = 1 if high.hi > 0 else -1
    inner = (low.hi if high.hi > 0 else -high.hi) + 1e-300
    outer = high.hi if high.hi > 0 else -low.hi
    geometric = widen(side * sqrt(inner) * sqrt(outer))
    return widen(0) if low.hi < 0 and high.hi > 0 else geometric if outer > 2 * inner else inside
