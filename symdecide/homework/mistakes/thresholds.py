"""Slips in the last step of a rule: each turns the right region into a wrong one."""

from collections.abc import Callable

from symdecide.homework.evaluation.partitions import TOSS, Zone, zone_between
from symdecide.homework.mistakes.mistake import NO_SLIP, require
from symdecide.homework.mistakes.solver import Replay


def complement(_: Replay, zone: Zone) -> Zone:
    require(max(zone.decisions) < 2)
    return zone._replace(decisions=tuple(d if d == TOSS else 1 - d for d in zone.decisions))


def one_side(side: int) -> Callable[[Replay, Zone], Zone]:
    def change(_: Replay, zone: Zone) -> Zone:
        require(len(zone.cuts) == 2 and max(zone.decisions) < 2)
        return zone._replace(cuts=(zone.cuts[side],), decisions=zone.decisions[side : side + 2])

    return change


def one_tail(replay: Replay, zone: Zone) -> Zone:
    """All of the Neyman-Pearson level goes into the upper tail."""
    require(replay.model.rule == "np" and zone.decisions == (1, 0, 1))
    return Zone((replay.of_law(0, "exceeded_with", replay.rate("p_fa", zone)),), (0, 1))


def about_zero(radius: Callable[[float, float], float]) -> Callable[[Replay, Zone], Zone]:
    def change(_: Replay, zone: Zone) -> Zone:
        low, high = zone.cuts
        return zone._replace(cuts=(-abs(radius(low, high)), abs(radius(low, high))))

    return change


def both_sides(replay: Replay, zone: Zone) -> Zone:
    (cut,), mean = zone.cuts, replay.bells()[0].mean
    radius = (cut - mean) * (1 if zone.decisions[-1] else -1)
    return Zone((mean - radius, mean + radius), (1, 0, 1)) if radius > 0 else Zone((), (1,))


def with_radius(change: Callable[[float], float]) -> Callable[[Replay, Zone], Zone]:
    def changed(_: Replay, zone: Zone) -> Zone:
        low, high = zone.cuts
        centre, radius = (low + high) / 2, change((high - low) / 2)
        return zone._replace(cuts=(centre - radius, centre + radius))

    return changed


def squared(replay: Replay, zone: Zone) -> Zone:
    """For the families whose ratio is linear in the square of a positive x."""
    require(len(zone.cuts) == 1 and replay.scene.support[0] == 0)
    return zone.moved(lambda cut: cut**2)


def midpoint(replay: Replay, zone: Zone) -> Zone:
    (mean0, scale0), (mean1, scale1) = replay.scene.measures
    if mean0 != mean1:
        return Zone(((mean0 + mean1) / 2,), (0, 1) if mean1 > mean0 else (1, 0))
    reach = (scale0 + scale1) / 2
    cuts = (mean0 - reach, mean0 + reach)[-len(zone.cuts) :]
    require(len(cuts) == len(zone.cuts))
    return zone._replace(cuts=cuts)


def from_zero(replay: Replay, zone: Zone) -> Zone:
    return zone.moved(lambda cut: cut - replay.scene.measures[0][0])


def null_at_zero(replay: Replay, zone: Zone) -> Zone:
    """The means are 0 and mu1, or the threshold is measured from the midpoint."""
    require(len(zone.cuts) == 1 and replay.model.rule != "np")
    return zone.moved(lambda cut: cut - replay.bells()[0].mean / 2)


def from_other_law(replay: Replay, zone: Zone) -> Zone:
    """The level is put on the misses."""
    require(replay.model.rule == "np" and len(zone.cuts) == 1)
    alpha = replay.rate("p_fa", zone)
    method = "undercut_with" if zone.decisions[-1] else "exceeded_with"
    return zone._replace(cuts=(replay.of_law(1, method, alpha),))


def at_level(replay: Replay, zone: Zone) -> Zone:
    require(len(zone.cuts) == 1)
    return zone._replace(cuts=(replay.level(NO_SLIP),))


def times_samples(power: int) -> Callable[[Replay, Zone], Zone]:
    return lambda replay, zone: zone.moved(lambda cut: cut * replay.samples**power)


def untossed(decision: int) -> Callable[[Replay, Zone], Zone]:
    return lambda _, zone: zone.untossed(decision)


def other_chance(_: Replay, zone: Zone) -> Zone:
    require(zone.chance)
    return zone._replace(chance=1 - zone.chance)


def stepped(step: int, which: slice = slice(None)) -> Callable[[Replay, Zone], Zone]:
    """Some cuts of a discrete statistic move to its next value, or to the one before."""

    def change(replay: Replay, zone: Zone) -> Zone:
        scene, cuts = replay.scene, list(zone.cuts)
        require(not zone.chance or which == slice(None))  # a toss moves as a whole
        values = list(map(float, scene.values_near(cuts)))
        for place in range(len(cuts))[which]:
            moved = values.index(cuts[place]) + step
            cuts[place] = values[moved] if 0 <= moved < len(values) else cuts[place] + step
        stepped = zone._replace(cuts=tuple(cuts))
        kept = zone_between(scene, cuts, lambda place: stepped.decision(float(place)))
        return kept.moved(float)._replace(chance=zone.chance)

    return change
