"""Exact thresholds as comparisons of floats that give the exact rule's decision."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from symdecide.numeric.arrays import nan_error
from symdecide.numeric.evaluation import float_value
from symdecide.reasoning.assumptions import Assumptions
from symdecide.theory.partition import Partition, Regions
from symdecide.theory.statistic import Statistic

BLOCK = 1 << 16  # half a megabyte of floats: it stays in the cache between passes
Actions = NDArray[np.int8]


def float_threshold(threshold: sp.Expr, is_included: bool = False) -> float:
    """The float c for which x > c means x > threshold, or x >= threshold if it is included."""
    near = float_value(threshold)
    if math.isinf(near):
        return math.nextafter(near, -math.inf)
    side = Assumptions().sign(threshold - sp.Rational(*near.as_integer_ratio()))
    return math.nextafter(near, -math.inf) if side == -1 or (side == 0 and is_included) else near


def between_entries(statistic: Statistic, regions: Regions) -> Regions:
    """The regions of a sum of listed fractions, with their ends midway between its values.

    In floats, 0.1 + 0.1 + 0.1 is not 0.3, but it is nearer to that than to any other such sum.
    """
    values = [entry.value for entry in statistic.entries]
    if statistic.summand is None or all(value.value.is_Integer for value in values):
        return regions
    values = [values[0] - 1, *values, values[-1] + 1]
    above = {a.value: (a + b) / 2 for a, b in pairwise(values)}
    below = {b.value: (a + b) / 2 for a, b in pairwise(values)}
    ends = tuple((below.get(a.value, a), above.get(b.value, b)) for a, b in regions.randomised)
    return replace(regions.map(lambda t: above[t.value]), randomised=ends)


def in_floats(regions: Regions, origin: Any = sp.S.Zero, unit: Any = sp.S.One) -> Partition[float]:
    """The partition of the line of u, where the statistic is origin + unit u."""
    ends = regions.regions()[1:]
    thresholds = (float_threshold((end.low.value - origin) / unit, end.side > 0) for end in ends)
    return Partition(tuple(thresholds), regions.decisions)


def decide(regions: Partition[float], x: NDArray[Any]) -> Actions:
    """The decisions for an array that float64 holds exactly, a block at a time."""
    labels, passed = np.empty(x.shape, np.int8), np.empty(min(BLOCK, x.size), bool)
    with np.nditer(
        [x, labels],
        ["external_loop", "buffered", "zerosize_ok"],
        [["readonly"], ["writeonly"]],
        [np.dtype(np.float64), np.dtype(np.int8)],
        buffersize=BLOCK,
    ) as blocks:
        for block, out in blocks:
            if math.isnan(block.min()):
                raise nan_error("x")
            out[...] = regions.decisions[0]
            for t, (a, b) in zip(regions.thresholds, pairwise(regions.decisions), strict=True):
                steps = np.greater(block, t, out=passed[: len(block)]).view(np.int8)
                if abs(b - a) > 1:
                    steps *= abs(b - a)
                (np.add if b > a else np.subtract)(out, steps, out=out)
    return labels
