"""Two hypotheses and further actions, such as reject: cut the posterior, and then the ratio."""

from collections.abc import Iterator

from symdecide.derivation.claims import LeastLoss
from symdecide.derivation.notes import Notes
from symdecide.formula.tree import INFINITY, Formula, total
from symdecide.problems.model import Model
from symdecide.theory.criteria.risk import RiskCriterion
from symdecide.theory.detector import Design
from symdecide.theory.engines.gaussian.lrt import ratio_and_posterior
from symdecide.theory.engines.gaussian.shapes import Shape
from symdecide.theory.partition import Partition, tied_to_first
from symdecide.theory.posterior_regions import ratio_levels


def two_classes_many_actions(notes: Notes, criterion: RiskCriterion) -> Iterator[Design]:
    model, (shape, results) = criterion.model, ratio_and_posterior(notes, criterion)
    for levels in ratio_levels(notes, model):
        notes.section("The decision regions")
        for cuts in _cut_each(notes, shape, levels.thresholds):
            regions = _nested(cuts, levels.decisions)
            _check(notes, model, shape, regions, results["posterior"])
            yield Design(shape.statistic, regions, results)


def _cut_each(
    notes: Notes, shape: Shape, levels: tuple[Formula, ...]
) -> Iterator[list[Partition[Formula]]]:
    if not levels:
        yield []
        return
    for earlier in _cut_each(notes, shape, levels[:-1]):
        for regions in shape.cut(notes, levels[-1], 0, str(len(levels))):
            yield [*earlier, regions]


def _nested(cuts: list[Partition[Formula]], actions: tuple[int, ...]) -> Partition[Formula]:
    """Join the regions of rising levels, each of which lies within the one before.

    The number of levels that the ratio exceeds picks the action.
    """
    passed = sum(cut.decisions[0] for cut in cuts)
    edges = [
        (place, level if cut.decisions[place + 1] else -level, threshold)
        for level, cut in enumerate(cuts, start=1)
        for place, threshold in enumerate(cut.thresholds)
    ]
    thresholds, decisions = [], [actions[passed]]
    for _, step, threshold in sorted(edges, key=lambda edge: edge[:2]):
        passed += 1 if step > 0 else -1
        thresholds.append(threshold)
        decisions.append(actions[passed])
    return tied_to_first(tuple(thresholds), tuple(decisions))


def _check(
    notes: Notes, model: Model, shape: Shape, regions: Partition[Formula], q: Formula
) -> None:
    losses = tuple(total([under_h0 * (1 - q), under_h1 * q]) for under_h0, under_h1 in model.costs)
    statistic = shape.statistic
    notes.check(
        LeastLoss(
            losses, statistic.symbol, regions.thresholds, regions.decisions, statistic.low, INFINITY
        )
    )
