"""Factorials, and the tails of the Poisson and binomial distributions."""

from symdecide.codegen.runtime.chi_square import chi2_log_tail
from symdecide.codegen.runtime.double_double import wide_ln, widen
from symdecide.codegen.runtime.primitives import Wide, exp, floor, ln


def whole_part(a: Wide) -> float:
    """The floor. What is within the rounding of wide numbers from a whole number counts as that."""
    is_under = floor(a.hi) == a.hi and a.lo < -1e-27 * abs(a.hi)
    is_zero = abs(a.hi) < 1e-29
    return a.hi - 1 if is_under else 0 if is_zero else floor(a.hi)


def stirling_rest(z: float) -> float:
    """ln z! - (z + 1/2) ln z + z, for z above 11."""
    u = 1 / (z * z)
    inner = 1 / 1260 - u * (1 / 1680 - u * (1 / 1188 - u * 691 / 360360))
    return 0.9189385332046728 + (1 / 12 - u * (1 / 360 - u * inner)) / z


def log_factorial(a: float) -> float:
    """For a > -1. A small argument is first raised by 12."""
    z = a + 12 if a < 12 else a
    raised = 1.0
    for k in range(12):
        raised = raised * (a + k + 1)
    return (z + 0.5) * ln(z) - z + stirling_rest(z) - (ln(raised) if a < 12 else 0)


def wide_log_factorial(a: float) -> Wide:
    """Right to 14 places after the point, however large it is."""
    large = wide_ln(widen(a)) * (widen(a) + 0.5) - a + stirling_rest(a)
    return widen(log_factorial(a)) if a < 12 else large


def log_choose(n: float, k: float) -> Wide:
    return wide_log_factorial(n) - wide_log_factorial(k) - wide_log_factorial(n - k)


def choose(n: float, k: float) -> float:
    logarithm = log_choose(n, k)
    return 0 if k < 0 or k > n else exp(logarithm.hi) * (1 + logarithm.lo)


def factorial(a: float) -> float:
    logarithm = wide_log_factorial(a)
    return exp(logarithm.hi) * (1 + logarithm.lo)


def poisson_above(k: float, rate: Wide) -> float:
    return 1 if k < 0 else exp(chi2_log_tail(rate * 2, 2 * floor(k) + 2, widen(0), -1))


def poisson_up_to(k: float, rate: Wide) -> float:
    return 0 if k < 0 else exp(chi2_log_tail(rate * 2, 2 * floor(k) + 2, widen(0), 1))


def binomial_from(k: float, n: float, p: Wide) -> float:
    """The probability of k or more. The smaller tail is summed outwards, until the terms vanish."""
    is_upper = k > n * p.hi
    chance = p if is_upper else widen(1) - p
    rest = widen(1) - p if is_upper else p
    j = k if is_upper else n - k + 1
    first = log_choose(n, j) + wide_ln(chance) * j + wide_ln(rest) * (n - j)
    term = 1 if j <= n else 0.0
    total = term
    while term > 1e-18 * total:
        term = term * (n - j) / (j + 1) * (chance.hi / rest.hi) if j < n else 0
        total = total + term
        j = j + 1
    smaller = exp(first.hi) * total if total > 0 else 0
    return smaller if is_upper else 1 - smaller


def binomial_above(k: float, n: float, p: Wide) -> float:
    return binomial_from(floor(k) + 1, n, p)


def binomial_up_to(k: float, n: float, p: Wide) -> float:
    return binomial_from(n - floor(k), n, widen(1) - p)
