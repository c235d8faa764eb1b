"""The rates of a test on a sum of independent log-likelihood ratios, by numerical convolution.

Each result is found on two grids. Their difference, several times over, is taken as its error.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from symdecide.formula.floats import float_of
from symdecide.theory.general.numerical.estimates import TIE, Estimate, OutOfReachError
from symdecide.theory.general.numerical.grids import Draw, draw_of
from symdecide.theory.general.numerical.sums import TiltedSum, finite_share, tilt_towards
from symdecide.theory.outcome import Regions, Term
from symdecide.vectors.covariances import Floats

ROUGH, COARSE, FINE = (4, 1 << 13), (23, 1 << 17), (96, 1 << 19)  # points in a cell; in a lattice
SAFETY = 3
LEAST_ERROR = 2e-5  # relative
SMALLEST = 1e-290
METHOD = (
    "The ratio is a sum of independent terms, so its law is found by convolving theirs numerically."
)


class RatioSum:
    """The log-likelihood ratio of all the data, under both hypotheses."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._draws = {
            grid: [draw_of(term, grid[0]) for term in terms] for grid in (ROUGH, COARSE, FINE)
        }

    def finite_shares(self) -> list[float]:
        return [finite_share(self._draws[FINE], truth)[0] for truth in (0, 1)]

    def _capped(self, grid: tuple[int, int], cap: float) -> list[Draw]:
        draws = [draw.capped(cap) for draw in self._draws[grid]]
        if not all(draw.levels.size for draw in draws):
            raise OutOfReachError
        return draws

    def near(self, level: float, grid: tuple[int, int]) -> TiltedSum:
        _, depth = tilt_towards(self._capped(ROUGH, abs(level) + 750), level)
        cap = abs(level) + 40 + min(max(depth, 0), 710)
        return self.tilted(tilt_towards(self._capped(ROUGH, cap), level)[0], cap, grid)

    def tilted(self, tilt: float, cap: float, grid: tuple[int, int]) -> TiltedSum:
        return TiltedSum(self._capped(grid, cap), self._capped(ROUGH, cap), tilt, grid[1])


def _shares(law: TiltedSum, level: float, chance: float) -> tuple[Floats, Floats]:
    """By side of the level and truth: the probabilities, and errors that two grids do not show."""
    splits = [law.split(level, truth) for truth in (0, 1)]
    table = np.array([[s.below + (1 - chance) * s.on, s.above + chance * s.on] for s in splits]).T
    errors = np.zeros((2, 2))
    for truth in (0, 1):
        far = int(truth <= law.tilt)
        lesser = table[:, truth].min()
        errors[:, truth] = LEAST_ERROR * lesser
        side = int(table[:, truth].argmin())
        table[1 - side, truth] = 1 - lesser
        if not law.is_beyond_all(level, bool(side)):  # the near side is found by subtraction
            errors[:, truth] += (
                SMALLEST if side == far else 1e-8 * finite_share(law.draws, truth)[0]
            )
        if law.blur:
            low, high = (law.split(level + side * law.blur, truth) for side in (-1, 1))
            errors[:, truth] += abs(low.above - high.above if far else high.below - low.below)
    return table, errors


def at_levels(terms: Sequence[Term], levels: Regions, actions: int) -> Estimate:
    """For a rule that takes an action between each two levels."""
    ratio, tables = RatioSum(terms), []
    for grid in (COARSE, FINE):
        cuts = [
            _shares(ratio.near(float_of(level), grid), float_of(level), float(owner == upper))
            for level, owner, upper in zip(
                levels.thresholds, levels.owners, levels.decisions[1:], strict=True
            )
        ]
        ends = [(np.outer(side, [1.0, 1.0]), np.zeros((2, 2))) for side in ((0, 1), (1, 0))]
        table, errors = np.zeros((2, actions, 2))
        for action, (low, high) in zip(
            levels.decisions, pairwise([ends[0], *cuts, ends[1]]), strict=True
        ):
            is_upper = low[0][1] < high[0][0]  # the difference of the two smaller tails
            table[action] = np.where(is_upper, low[0][1] - high[0][1], high[0][0] - low[0][0])
            errors[action] = low[1][0] + high[1][0]
        tables.append(table)
    return Estimate(table, errors + SAFETY * abs(tables[1] - tables[0]), METHOD)


def _level_on(law: TiltedSum, goal: tuple[float, float, float]) -> tuple[float, float]:
    """The level that meets the goal, and the chance of H1 on it."""
    alarm, miss, offset = goal

    def excess(level: float) -> tuple[float, float]:
        """Without the level itself, and what that would add."""
        h0, h1 = law.split(level, 0), law.split(level, 1)
        return alarm * h0.above - miss * (h1.below + h1.on) - offset, alarm * h0.on + miss * h1.on

    low, high = law.low, law.high
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if excess(middle)[0] > 0 else (low, middle)
    if law.atoms.size:
        atom = float(law.atoms[np.argmin(abs(law.atoms - high))])
        short, gain = excess(atom)
        if abs(atom - high) < 10 * TIE * (1 + abs(atom)) and gain > 0:
            return atom, float(np.clip(-short / gain, 0, 1))
    return high, 0.0


def at_goal(terms: Sequence[Term], goal: tuple[float, float, float]) -> Estimate:
    """For a Neyman-Pearson or minimax test."""
    ratio, (alarm, miss, offset) = RatioSum(terms), goal
    f0, f1 = ratio.finite_shares()
    for level, p_fa, p_md in ((-np.inf, f0, 0.0), (np.inf, 0.0, f1)):
        if np.sign(level) * (alarm * p_fa - miss * p_md - offset) >= 0:  # no finite level will do
            table = np.array([[1 - p_fa, p_md], [p_fa, 1 - p_md]])
            return Estimate(table, LEAST_ERROR * table.min(axis=0) + 0 * table, METHOD, level)
    level = 0.0
    for _ in range(40):
        law, earlier = ratio.near(level, ROUGH), level
        level, _ = _level_on(law, goal)
        if abs(level - earlier) <= law.spread / 4 + 1e-6:
            break
    else:
        raise OutOfReachError
    laws = [ratio.near(level, grid) for grid in (COARSE, FINE)]
    (rough_level, rough_chance), (level, chance) = found = [_level_on(law, goal) for law in laws]
    (rough, _), (table, errors) = (_shares(law, *at) for law, at in zip(laws, found, strict=True))
    level_error = SAFETY * abs(level - rough_level) + LEAST_ERROR * laws[1].spread * (chance == 0)
    return Estimate(
        table,
        errors + SAFETY * abs(table - rough),
        METHOD,
        level,
        level_error + laws[1].blur,
        chance,
        SAFETY * abs(chance - rough_chance) + LEAST_ERROR * chance,
    )
