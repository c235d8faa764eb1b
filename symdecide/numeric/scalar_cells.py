"""Estimating the confusion table of a scalar rule from random draws."""

import numpy as np

from symdecide.numeric.confidence import (
    FEWEST_HITS,
    LEVEL,
    Cells,
    Interval,
    counted,
    is_rare,
    weighed,
)
from symdecide.numeric.evaluation import exact_value
from symdecide.numeric.general_cells import estimate_general_cells
from symdecide.numeric.sampling import count_decisions, weigh_interval
from symdecide.problems.model import Model
from symdecide.progress import progress_bar
from symdecide.theory.outcome import Outcome
from symdecide.theory.statement import is_gaussian


def estimate_cells(
    model: Model, outcome: Outcome, trials: int, random: np.random.Generator, progress: bool | None
) -> Cells:
    """For each cell off the diagonal: its interval by counting, and by weighing if it is rare."""
    if not is_gaussian(model):
        return estimate_general_cells(model, outcome, trials, random, progress)
    truths, decisions = range(len(model.laws)), outcome.regions.decisions
    cells = [(d, j) for j in truths for d in range(len(model.costs)) if d != j]
    level, share = LEVEL / (2 * len(cells)), max(1, trials // max(1, len(decisions) - 2))
    rare = {
        (d, j): [index for index, decision in enumerate(decisions) if decision == d]
        for d, j in cells
        if decisions[1:] and is_rare(exact_value(outcome.confusion[d][j].value), trials)
    }
    work = trials * len(truths) + share * sum(map(len, rare.values()))
    with progress_bar("Simulating", work, progress) as advance:
        counts = [count_decisions(model, outcome, j, trials, random, advance) for j in truths]
        intervals = {(d, j): [counted(counts[j][d], trials, level)] for d, j in cells}
        for (d, j), indices in rare.items():
            parts = [weigh_interval(outcome, j, index, share, random, advance) for index in indices]
            if parts and min(part.hits for part in parts) >= FEWEST_HITS:
                intervals[d, j].append(weighed(parts, level))
    for d, j in cells:
        if set(decisions) == {d} or d not in decisions:  # nothing is left to chance
            estimate = intervals[d, j][0].estimate
            intervals[d, j] = [Interval(estimate, estimate, estimate, "counted")]
    return intervals
