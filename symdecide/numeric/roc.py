"""Points on an operating characteristic."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from symdecide.errors import InputError, quoted
from symdecide.numeric.arrays import Floats

MOST_POINTS, USUAL_POINTS = 10**6, 1000


class Curve(NamedTuple):
    """Points by rising P_FA, from (0, 0) to (1, 1).

    The ROC is p_d against p_fa. The DET curve is p_md against p_fa, on the normal-deviate scales
    det_x and det_y. The precision-recall curve is precision against recall.
    """

    threshold: Floats
    p_fa: Floats
    p_d: Floats
    p_md: Floats
    precision: Floats

    @property
    def recall(self) -> Floats:
        return self.p_d

    @property
    def det_x(self) -> Floats:
        return special.ndtri(self.p_fa)

    @property
    def det_y(self) -> Floats:
        return special.ndtri(self.p_md)

    def __repr__(self) -> str:
        return f"<Curve of {len(self.p_fa):,} points: {', '.join(self._fields)}>"


Tracer = Callable[[int | None], Curve]  # from a number of points, or None for the usual one


def precisions(
    p_fa: Floats, p_d: Floats, priors: Sequence[float], limit: float | None = None
) -> Floats:
    """P(H1 | decide H1). Where H1 is never decided it is `limit`, or the first that is defined."""
    hits, decided = priors[1] * p_d, priors[1] * p_d + priors[0] * p_fa
    is_defined = decided > 0
    found = np.divide(hits, decided, out=np.ones(len(hits)), where=is_defined)
    return np.where(is_defined, found, found[np.argmax(is_defined)] if limit is None else limit)


def point_count(points: object, usual: int = USUAL_POINTS) -> int:
    points = usual if points is None else points
    if not (isinstance(points, int | np.integer) and 2 <= points <= MOST_POINTS):
        raise InputError(
            f"points must be a whole number from 2 to {MOST_POINTS:,}, not {quoted(points)}"
        )
    return int(points)
