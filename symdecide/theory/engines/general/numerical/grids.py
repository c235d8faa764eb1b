"""The law of one draw's log-likelihood ratio, as masses on a fine grid of x."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logsumexp

from symdecide.derivation.notes import Notes
from symdecide.families.base import Law
from symdecide.families.floats import log_density, quantiles
from symdecide.families.independent import leaves
from symdecide.families.table import TableLaw
from symdecide.formula.branches import breaks_of
from symdecide.formula.floats import float_of
from symdecide.formula.tree import X
from symdecide.mvn.covariances import Floats
from symdecide.reasoning.assumptions import Assumptions
from symdecide.theory.engines.general.density_pieces import density_pieces
from symdecide.theory.engines.general.numerical.estimates import OutOfReachError
from symdecide.theory.statistic import Term, statistic_of

CELLS = 1500  # for each plain law
FARTHEST = 37  # normal deviates: a tail of 1e-300
MOST_VALUES = 2_000_000  # of a count


class Draw(NamedTuple):
    """One draw's finite ratios, ascending, and their log-probabilities under H0."""

    llrs: Floats
    logs: Floats
    is_atom: Any  # whether the ratio takes just this value with positive probability
    totals: tuple[float, float]  # the logarithm of each hypothesis's whole mass on the grid
    infinite: tuple[float, float]  # the probability, under each, that it rules the other out
    is_cut: tuple[bool, bool]  # whether finite values go on below the first, and above the last
    times: int

    def log_overlap(self, beta: float) -> float:
        """The logarithm of the integral of p0^(1 - beta) p1^beta."""
        whole = logsumexp(self.logs + beta * self.llrs)
        return float(whole - (1 - beta) * self.totals[0] - beta * self.totals[1])

    def capped(self, cap: float) -> "Draw":
        """This law with values beyond `cap` taken as infinite, which errs by under exp(-cap)."""
        sides = self.llrs < -cap, self.llrs > cap
        beyond = [
            float(np.exp(self.logs[side] + j * self.llrs[side] - self.totals[j]).sum())
            for j, side in enumerate(sides)
        ]
        kept = ~(sides[0] | sides[1])
        return self._replace(
            llrs=self.llrs[kept],
            logs=self.logs[kept],
            is_atom=self.is_atom[kept],
            infinite=(self.infinite[0] + beyond[0], self.infinite[1] + beyond[1]),
            is_cut=(self.is_cut[0] or bool(sides[0].any()), self.is_cut[1] or bool(sides[1].any())),
        )


@lru_cache(maxsize=16)
def _edges(laws: tuple[Law, ...]) -> Floats:
    reach = np.arcsinh(FARTHEST / 2)
    deviates = 2 * np.sinh(np.linspace(-reach, reach, CELLS))
    plain = list(leaves(*laws))
    breaks = [float_of(b) for law in plain for b in breaks_of(law.pdf(X), X)]
    return np.unique(np.concatenate([breaks, *(quantiles(law, deviates) for law in plain)]))


@lru_cache(maxsize=16)
def _flat_spans(laws: tuple[Law, ...]) -> list[tuple[float, float]]:
    """The intervals on which the ratio's formula is constant, which floats cannot tell."""
    facts, spans = Assumptions(), []
    for piece in next(density_pieces(Notes(facts), statistic_of(X, laws))):
        f0, f1 = (piece.local(density).value for density in piece.densities)
        if facts.is_zero(f1.diff(X.value) * f0 - f0.diff(X.value) * f1):
            spans.append((float_of(piece.low), float_of(piece.high)))
    return spans


def _values(laws: tuple[Law, ...]) -> Floats:
    runs = []
    for law in leaves(*laws):
        if isinstance(law, TableLaw):
            runs.append(np.array([float_of(value) for value in law.values]))
            continue
        low, high = np.round(quantiles(law, np.array([-FARTHEST, FARTHEST], float)))
        if high - low > MOST_VALUES:
            raise OutOfReachError
        runs.append(np.arange(low, high + 1))
    return np.unique(np.concatenate(runs))


def draw_of(term: Term, fineness: int) -> Draw:
    """`fineness` is the number of points in each cell of a continuous law."""
    if term.laws[0].is_discrete:
        x, widths = _values(term.laws)[:, None], np.ones((1, 1))
    else:
        edges = _edges(term.laws)
        widths = np.diff(edges)[:, None] / fineness
        x = edges[:-1, None] + widths * (np.arange(fineness) + 0.5)
    heights = np.array([log_density(law, x[..., None]) for law in term.laws])
    heights[~(heights < np.inf)] = -np.inf  # a pole at the end of a support holds no mass
    with np.errstate(all="ignore"):
        llrs, logs = heights[1] - heights[0], heights + np.log(widths)
    totals, is_finite = logsumexp(logs, axis=(1, 2)), np.isfinite(llrs)
    if not (abs(totals) < 1e-2).all():
        raise OutOfReachError
    infinite = np.exp(logs[:, ~is_finite] - totals[:, None]).sum(axis=1)
    is_atom = np.full(x.shape, term.laws[0].is_discrete)
    for low, high in () if term.laws[0].is_discrete else _flat_spans(term.laws):
        is_atom |= (low < x) & (x < high)
    is_atom = is_atom[is_finite]
    llrs, order = llrs[is_finite], np.argsort(llrs[is_finite])
    # If the ratio still grows where the densities have all but vanished, it has no bound.
    near = llrs[logs.max(axis=0)[is_finite] > -200]
    is_cut = [
        bool(llrs.size) and (not near.size or abs(end(llrs) - end(near)) > 1e-6)
        for end in (np.min, np.max)
    ]
    return Draw(
        llrs[order],
        logs[0][is_finite][order],
        is_atom[order],
        tuple(totals),
        tuple(infinite),
        (is_cut[0], is_cut[1]),
        int(term.times.value),
    )
