"""The PAC bound for threshold rules.

Order the pairs (y, x) by class and then by x. The errors of a threshold rule are then an interval
or its complement, so their share is off by at most twice the largest error of the empirical
distribution function. The Dvoretzky-Kiefer-Wolfowitz inequality, with Massart's constant, gives

    P(some threshold's true and training errors differ by more than eps) <= 2 exp(-n eps² / 2).
"""

import math
import numbers
from typing import Any

from symdecide.errors import InputError, quoted


def deviation(count: int, delta: float) -> float:
    return math.sqrt(2 * _logarithm(delta) / count)


def samples_needed(accuracy: float, delta: float, separable: bool = False) -> int:
    """Where some threshold makes no error at all, 2 (1 - eps)^n bounds the chance instead."""
    eps = _share(accuracy, "accuracy")
    return math.ceil(_logarithm(delta) / eps * (1 if separable else 2 / eps))


def _logarithm(delta: float) -> float:
    return math.log(2 / _share(delta, "delta"))


def _share(item: Any, name: str) -> float:
    if not (isinstance(item, numbers.Real) and 1e-100 <= float(item) < 1):
        raise InputError(f"{name}: give a number between 0 and 1, such as 0.05, not {quoted(item)}")
    return float(item)
