"""The standard normal tail and its inverse, with their relative accuracy in the far tails."""

from symdecide.codegen.runtime.double_double import (
    scaled,
    square,
    wide_abs,
    wide_exp,
    wide_ln,
    widen,
)
from symdecide.codegen.runtime.primitives import Wide, exp, ln, sqrt


def normal_log_ratio(x: float, mean0: Wide, variance0: Wide, mean1: Wide, variance1: Wide) -> Wide:
    """ln p(x | H1) / p(x | H0), as a parabola about the mean of the narrower density."""
    curvature = (variance1 - variance0) / (variance0 * variance1 * 2)
    slope = (mean1 - mean0) / (variance0 if curvature.hi < 0 else variance1)
    side = -1 if curvature.hi < 0 else 1 if curvature.hi > 0 else 0
    u = widen(x) - (mean1 if side < 0 else mean0 if side > 0 else (mean0 + mean1) / 2)
    level = (slope * (mean1 - mean0) * side + wide_ln(variance1 / variance0)) / 2
    return scaled(scaled(curvature, u) + slope, u) - level


def normal_density(z: float) -> float:
    return 0.3989422804014327 * exp(-z * z / 2)


def normal_series(z: float) -> float:
    """The probability between 0 and z, over the density at z, for z up to 2."""
    series = 0.0
    for k in range(26):
        series = 1 + series * z * z / (53 - 2 * k)
    return z * series


def mills_ratio(z: float) -> float:
    """The tail over the density, for z > -2. Beyond 2 it is Laplace's continued fraction."""
    fraction = z
    for k in range(110):
        fraction = z + (110 - k) / fraction
    return 0.5 / normal_density(z) - normal_series(z) if z < 2 else 1 / fraction


def normal_tail(z: float) -> float:
    """Q(z) = erfc(z / sqrt(2)) / 2"""
    smaller = normal_density(z) * mills_ratio(abs(z))
    return 1 - smaller if z < 0 else smaller


def normal_between(a: Wide, b: Wide) -> float:
    """Q(a) - Q(b): from the smaller tails, or from a series if the interval is narrow."""
    middle = (a + b).hi / 2
    half = (b - a).hi / 2
    u = middle * half * middle * half
    v = half * half
    series = 1 + (u - v) / 6 + (u * u - 6 * u * v + 3 * v * v) / 120
    side = -1 if middle < 0 else 1
    tails = side * (normal_tail(side * a.hi) - normal_tail(side * b.hi))
    return 2 * half * normal_density(middle) * series if u + v < 0.0005 else tails


def normal_quantile(p: Wide) -> float:
    """The z with Q(z) = p, by Newton's method on ln Q."""
    tail = (widen(1) - p).hi if p.hi > 0.5 else p.hi
    central = abs((p - 0.5).hi)
    z = sqrt(-2 * ln(2 * tail)) if tail < 0.25 else 0
    for _step in range(7):
        ratio = mills_ratio(z)
        outer = (ln(0.3989422804014327 * ratio) - z * z / 2 - ln(tail)) * ratio
        z = z + (outer if tail < 0.25 else central / normal_density(z) - normal_series(z))
    return -z if p.hi > 0.5 else z


def wide_normal_tail(z: Wide) -> Wide:
    """Q(z) to 27 digits: a series below 4, and a continued fraction beyond."""
    size = wide_abs(z)
    squared = square(z)
    series = widen(0)
    fraction = size
    for k in range(90):
        series = series * squared / (181 - 2 * k) + 1
        fraction = size + widen(90 - k) / fraction
    density = Wide(0.3989422804014327, -2.49232720227773e-17) * wide_exp(-squared / 2)
    smaller = widen(0.5) - density * size * series if size.hi < 4 else density / fraction
    return widen(1) - smaller if z.hi < 0 else smaller


def wide_normal_between(a: Wide, b: Wide) -> Wide:
    side = -1 if a.hi + b.hi < 0 else 1
    return (wide_normal_tail(a * side) - wide_normal_tail(b * side)) * side


def wide_normal_quantile(p: Wide) -> Wide:
    """One more step of Newton's method, in wide numbers."""
    tail = widen(1) - p if p.hi > 0.5 else p
    rough = normal_quantile(tail)
    step = (wide_normal_tail(widen(rough)) - tail).hi / normal_density(rough)
    z = widen(rough) + (step if tail.hi > 1e-290 else 0)
    return -z if p.hi > 0.5 else z
