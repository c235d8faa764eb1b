"""The series 0F1(b; z), of which the modified Bessel functions are multiples."""

from symdecide.codegen.runtime.counting import log_factorial
from symdecide.codegen.runtime.primitives import exp, floor, ln, log1p, sqrt


def hyp0f1_log_term(b: float, z: float, k: float) -> float:
    """ln of term k of the series, but for a constant."""
    return (k * ln(z) if k > 0 else 0) - log_factorial(k) - log_factorial(k + b - 1)


def log_hyp0f1(b: float, z: float) -> float:
    """The terms around the largest. Where they are many, the trapezoid rule takes a few."""
    peak = floor(2 * z / (b + sqrt(b * b + 4 * z)))
    stride = floor(sqrt(peak) / 4) if peak > 64 else 1
    top = hyp0f1_log_term(b, z, peak)
    others = 0.0
    for j in range(161):
        k = peak + stride * (j - 80.0)
        change = hyp0f1_log_term(b, z, abs(k)) - top
        others = others + (0 if k < 0 or j == 80 else exp(change if change < 1 else 1))
    largest = top + log_factorial(b - 1) + ln(stride) if peak > 0 else 0
    return largest + log1p(others) if z > 0 else 0


def hyp0f1(b: float, z: float) -> float:
    return exp(log_hyp0f1(b, z))
