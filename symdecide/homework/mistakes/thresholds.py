"""Slips in the last step of a rule: each turns the right region into a wrong one."""

from collections.abc import Callable
from dataclasses import replace

from symdecide.homework.evaluation.partitions import derandomised, zone_between
from symdecide.homework.mistakes.mistake import NO_SLIP, RuleChange, require
from symdecide.homework.mistakes.solver import Replay
from symdecide.theory.partition import RANDOM, NumericRule, Partition


def complement(_: Replay, zone: NumericRule) -> NumericRule:
    require(max(zone.decisions) < 2)
    return replace(zone, decisions=tuple(d if d == RANDOM else 1 - d for d in zone.decisions))


def one_side(side: int) -> RuleChange:
    def change(_: Replay, zone: NumericRule) -> NumericRule:
        require(len(zone.thresholds) == 2 and max(zone.decisions) < 2)
        return replace(
            zone, thresholds=(zone.thresholds[side],), decisions=zone.decisions[side : side + 2]
        )

    return change


def one_tail(replay: Replay, zone: NumericRule) -> NumericRule:
    """All of the Neyman-Pearson level goes into the upper tail."""
    require(replay.model.alpha and zone.decisions == (1, 0, 1))
    return Partition((replay.of_law(0, "exceeded_with", replay.rate("p_fa", zone)),), (0, 1))


def about_zero(radius: Callable[[float, float], float]) -> RuleChange:
    def change(_: Replay, zone: NumericRule) -> NumericRule:
        low, high = zone.thresholds
        return replace(zone, thresholds=(-abs(radius(low, high)), abs(radius(low, high))))

    return change


def both_sides(replay: Replay, zone: NumericRule) -> NumericRule:
    (cut,), mean = zone.thresholds, replay.bells()[0].mean
    radius = (cut - mean) * (1 if zone.decisions[-1] else -1)
    return (
        Partition((mean - radius, mean + radius), (1, 0, 1)) if radius > 0 else Partition((), (1,))
    )


def with_radius(change: Callable[[float], float]) -> RuleChange:
    def changed(_: Replay, zone: NumericRule) -> NumericRule:
        low, high = zone.thresholds
        centre, radius = (low + high) / 2, change((high - low) / 2)
        return replace(zone, thresholds=(centre - radius, centre + radius))

    return changed


def doubled(_: Replay, zone: NumericRule) -> NumericRule:
    return zone.map(lambda cut: 2 * cut)


def squared(replay: Replay, zone: NumericRule) -> NumericRule:
    """For the families whose ratio is linear in the square of a positive x."""
    require(len(zone.thresholds) == 1 and replay.scene.support[0] == 0)
    return zone.map(lambda cut: cut**2)


def midpoint(replay: Replay, zone: NumericRule) -> NumericRule:
    (mean0, scale0), (mean1, scale1) = replay.scene.measures
    if mean0 != mean1:
        return Partition(((mean0 + mean1) / 2,), (0, 1) if mean1 > mean0 else (1, 0))
    reach = (scale0 + scale1) / 2
    cuts = (mean0 - reach, mean0 + reach)[-len(zone.thresholds) :]
    require(len(cuts) == len(zone.thresholds))
    return replace(zone, thresholds=cuts)


def from_zero(replay: Replay, zone: NumericRule) -> NumericRule:
    return zone.map(lambda cut: cut - replay.scene.measures[0][0])


def null_at_zero(replay: Replay, zone: NumericRule) -> NumericRule:
    """The means are 0 and mu1, or the threshold is measured from the midpoint."""
    require(len(zone.thresholds) == 1 and not replay.model.alpha)
    return zone.map(lambda cut: cut - replay.bells()[0].mean / 2)


def from_other_law(replay: Replay, zone: NumericRule) -> NumericRule:
    """The level is put on the misses."""
    require(replay.model.alpha and len(zone.thresholds) == 1)
    alpha = replay.rate("p_fa", zone)
    method = "undercut_with" if zone.decisions[-1] else "exceeded_with"
    return replace(zone, thresholds=(replay.of_law(1, method, alpha),))


def at_level(replay: Replay, zone: NumericRule) -> NumericRule:
    require(len(zone.thresholds) == 1)
    return replace(zone, thresholds=(replay.level(NO_SLIP),))


def times_samples(power: int) -> RuleChange:
    return lambda replay, zone: zone.map(lambda cut: cut * replay.samples**power)


def untossed(decision: int) -> RuleChange:
    return lambda _, zone: derandomised(zone, decision)


def other_chance(_: Replay, zone: NumericRule) -> NumericRule:
    require(zone.randomisation)
    return replace(zone, randomisation=1 - zone.randomisation)


def stepped(step: int, which: slice = slice(None)) -> RuleChange:
    """Some cuts of a discrete statistic move to its next value, or to the one before."""

    def change(replay: Replay, zone: NumericRule) -> NumericRule:
        scene, cuts = replay.scene, list(zone.thresholds)
        require(not zone.randomisation or which == slice(None))  # a toss moves as a whole
        values = list(map(float, scene.values_near(cuts)))
        for place in range(len(cuts))[which]:
            moved = values.index(cuts[place]) + step
            cuts[place] = values[moved] if 0 <= moved < len(values) else cuts[place] + step
        stepped = replace(zone, thresholds=tuple(cuts))
        kept = zone_between(scene, cuts, lambda place: stepped.decision_at(float(place)))
        return replace(kept.map(float), randomisation=zone.randomisation)

    return change
