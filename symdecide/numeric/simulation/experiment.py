"""Estimating the confusion table from random draws, for any kind of observation."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from symdecide.numeric.evaluation import exact_value
from symdecide.numeric.outcomes import stated_error
from symdecide.numeric.simulation.confidence import LEVEL, Interval, Weighted, counted, weighed
from symdecide.numeric.thresholding import Labels
from symdecide.progress import progress_bar
from symdecide.theory.solved import Solution

BLOCK = 1 << 16  # numbers drawn at a time
RARE_COUNT = 1000  # with fewer errors expected, importance sampling takes over
MOST_WEIGHED = 10**6  # draws for importance sampling: enough for an interval of about 1%
FEWEST_HITS = 200
Cells = dict[tuple[int, int], list[Interval]]  # by decision and truth; the best interval is last


def block_sizes(trials: int, width: int = 1) -> Iterator[int]:
    """For trials of `width` numbers each."""
    step = max(1, BLOCK // width, min(256, 16 * BLOCK // width))
    return (min(step, trials - start) for start in range(0, trials, step))


class Experiment(ABC):
    """A subclass draws one kind of observation."""

    def __init__(self, solution: Solution, random: np.random.Generator) -> None:
        self.solution, self.random = solution, random
        self.model, self.outcome = solution._model, solution._outcomes[0]

    @abstractmethod
    def actions(self, truth: int, trials: int) -> Iterator[Labels]:
        """What the rule decides on draws under a hypothesis, a block at a time."""

    @abstractmethod
    def weigh(self, action: int, truth: int, trials: int) -> list[Weighted]:
        """The parts of a small probability, by importance sampling; none if it cannot be had."""

    @abstractmethod
    def mistakes(self) -> list[bool]:
        """For each point tried, whether the densities call for a better action than the rule's."""

    def cells(self, trials: int, progress: bool | None) -> Cells:
        """The estimates for each cell off the diagonal."""
        counts = np.zeros((len(self.model.laws), len(self.model.costs)), np.int64)
        with progress_bar("Simulating", trials * len(counts), progress) as advance:
            for truth, tally in enumerate(counts):
                for actions in self.actions(truth, trials):
                    tally += np.bincount(actions, minlength=len(tally))
                    advance(len(actions))
        level = LEVEL / (2 * (counts.size - len(counts)))
        return {
            (action, truth): self._intervals(action, truth, int(count), trials, level)
            for (truth, action), count in np.ndenumerate(counts)
            if action != truth
        }

    def _intervals(
        self, action: int, truth: int, count: int, trials: int, level: float
    ) -> list[Interval]:
        if not self.outcome.confusion:
            return [counted(count, trials, level)]
        exact = exact_value(self.outcome.confusion[action][truth].value)
        found, error = [counted(count, trials, level)], stated_error(self.solution, action, truth)
        if exact < min(0.02, RARE_COUNT / trials):
            parts = self.weigh(action, truth, min(trials, MOST_WEIGHED))
            if parts and min(part.hits for part in parts) >= FEWEST_HITS:
                rare = weighed(parts, level)
                # Weights that fall short of a plain count have missed a part of the event.
                found += [rare] * (rare.high >= found[0].low)
        if not (found[1:] or error) and exact in (0, 1) and exact == found[0].estimate:
            return [Interval(exact, exact, exact, "counted")]  # nothing is left to chance
        return [interval.widened(error) for interval in found]
