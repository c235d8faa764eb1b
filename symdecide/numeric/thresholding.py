"""Exact thresholds as comparisons of floats that give the exact rule's decision."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from symdecide.numeric.arrays import Floats, nan_error
from symdecide.numeric.evaluation import float_value
from symdecide.reasoning.assumptions import Facts
from symdecide.theory.detector import Regions, Statistic

BLOCK = 1 << 16  # half a megabyte of floats: it stays in the cache between passes
Labels = NDArray[np.int8]


def float_cut(threshold: sp.Expr, is_included: bool = False) -> float:
    """The float c for which x > c means x > threshold, or x >= threshold if it is included."""
    near = float_value(threshold)
    if math.isinf(near):
        return math.nextafter(near, -math.inf)
    side = Facts().sign(threshold - sp.Rational(*near.as_integer_ratio()))
    return math.nextafter(near, -math.inf) if side == -1 or (side == 0 and is_included) else near


def between_entries(statistic: Statistic, regions: Regions) -> Regions:
    """For a sum of listed fractions, the regions with their ends midway between its values.

    In floats, 0.1 + 0.1 + 0.1 is not 0.3, but it is nearer to that than to any other such sum.
    """
    values = [entry.value for entry in statistic.entries]
    if statistic.summand is None or all(value.value.is_Integer for value in values):
        return regions
    values = [values[0] - 1, *values, values[-1] + 1]
    above = {a.value: (a + b) / 2 for a, b in pairwise(values)}
    below = {b.value: (a + b) / 2 for a, b in pairwise(values)}
    coins = tuple(
        replace(c, low=below.get(c.low.value, c.low), high=above.get(c.high.value, c.high))
        for c in regions.coins
    )
    return replace(
        regions, thresholds=tuple(above[t.value] for t in regions.thresholds), coins=coins
    )


class FloatRule:
    """The regions on the line of u, where the statistic is origin + unit u."""

    def __init__(
        self, regions: Regions, origin: sp.Expr = sp.S.Zero, unit: sp.Expr = sp.S.One
    ) -> None:
        edges = zip(regions.thresholds, regions.owners, regions.decisions[1:], strict=True)
        self.cuts = [
            float_cut((t.value - origin) / unit, owner == right) for t, owner, right in edges
        ]
        self.decisions = np.array(regions.decisions, np.int8)

    def predict(self, x: NDArray[Any]) -> Labels:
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
                self._decide(block, out, passed[: len(block)])
        return labels

    def _decide(self, block: Floats, out: Labels, passed: NDArray[np.bool_]) -> None:
        out[...] = self.decisions[0]
        for cut, step in zip(self.cuts, np.diff(self.decisions), strict=True):
            steps = np.greater(block, cut, out=passed).view(np.int8)
            if abs(step) > 1:
                steps *= abs(step)
            (np.add if step > 0 else np.subtract)(out, steps, out=out)
