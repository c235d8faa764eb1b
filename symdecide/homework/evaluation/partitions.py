"""Regions as numbers: the places at which a decision changes, at one point of the symbols."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise
from typing import Any

import mpmath

from symdecide.analysis.roots import bisected
from symdecide.homework.evaluation.instance import Scene
from symdecide.theory.partition import RANDOM, NumericRule, Partition, merged

FARTHEST = 1e12  # in scales: a root beyond this comes from a curvature that is only noise
_GRID = [math.sinh(step / 10) for step in range(-41, 42)]  # out to 30 scales


def numbers_of(zone: NumericRule) -> tuple[Any, ...]:
    """What an answer must get right: the thresholds, and any randomisation."""
    return (*zone.thresholds, zone.randomisation) if RANDOM in zone.decisions else zone.thresholds


def indicator(zone: NumericRule, action: int) -> NumericRule:
    """1 where the action is taken, RANDOM where it may be, and 0 elsewhere."""
    return zone.relabelled(d if d == RANDOM else int(d == action) for d in zone.decisions)


def derandomised(zone: NumericRule, decision: int = 0) -> NumericRule:
    """The partition with this decision in place of each random one."""
    return zone.relabelled(decision if d == RANDOM else d for d in zone.decisions)


def with_toss(scene: Scene, sure: NumericRule, tossed: NumericRule, chance: Any) -> NumericRule:
    """The first zone, but with chance wherever the second has a 1."""
    mark = int(chance) if chance in (0, 1) else RANDOM

    def decide(place: Any) -> int:
        return mark if tossed.decision_at(float(place)) else sure.decision_at(float(place))

    zone = zone_between(scene, (*sure.thresholds, *tossed.thresholds), decide)
    return merged(zone.thresholds, zone.decisions, chance)


def derived_zone(scene: Scene) -> NumericRule:
    """The solution's own thresholds and decisions, which give any toss to H0."""
    regions = scene.setting.regions
    return Partition(tuple(scene.exact(t.value) for t in regions.thresholds), regions.decisions)


def right_zone(scene: Scene) -> NumericRule:
    """The solution's rule, in the form that a typed one is brought into."""
    if "zone" not in scene.cache:
        zone, regions = derived_zone(scene), scene.setting.regions
        if scene.is_discrete:
            sure = zone.map(float)
            zone = zone_between(
                scene, sure.thresholds, lambda place: sure.decision_at(float(place))
            )
        if regions.randomisation:
            spans = [[float(scene.exact(end.value)) for end in span] for span in regions.randomised]
            tossed = zone_between(
                scene,
                [end for span in spans for end in span],
                lambda place: int(any(low <= float(place) <= high for low, high in spans)),
            )
            zone = with_toss(scene, zone, tossed, scene.exact(regions.randomisation.value))
        scene.cache["zone"] = zone
    return scene.cache["zone"]


def zone_between(
    scene: Scene, candidates: Iterable[Any], decide: Callable[[Any], int]
) -> NumericRule:
    """The zone on the statistic's support, given all the places at which it could change."""
    low, high = scene.support
    if scene.is_discrete:  # each cut is the last value of the interval on its left
        places = scene.values_near((*candidates, low, high, scene.measures[0][0]))
        return merged([mpmath.mpf(float(p)) for p in places[:-1]], list(map(decide, places)))
    cuts: list[Any] = []
    for cut in sorted(c for c in candidates if low < c < high):
        if not cuts or cut - cuts[-1] > 1e-13 * max(scene.scale, abs(cut)):
            cuts.append(cut)
    ends = pairwise((low, *cuts, high))
    return merged(cuts, [decide(_inside(scene, a, b)) for a, b in ends])


def _inside(scene: Scene, low: Any, high: Any) -> mpmath.mpf:
    if mpmath.isinf(low) and mpmath.isinf(high):
        return mpmath.mpf(scene.measures[0][0] + 0.37 * scene.scale)
    if mpmath.isinf(low) or mpmath.isinf(high):
        end, side = (high, -1) if mpmath.isinf(low) else (low, 1)
        return mpmath.mpf(end) + side * max(0.37 * scene.scale, abs(end) * 1e-3)
    return mpmath.mpf(low) + (high - low) * 0.37


def quadratic_roots(scene: Scene, function: Callable[[Any], Any]) -> list[Any]:
    """The real roots of a function that is a polynomial of degree two at most."""
    centre, step = scene.measures[0]
    with mpmath.workprec(128):
        left, c, right = (function(mpmath.mpf(centre) + k * mpmath.mpf(step)) for k in (-1, 0, 1))
        a, b = (left + right) / 2 - c, (right - left) / 2
        if not (mpmath.isfinite(c) and b * b >= 4 * a * c):
            return []
        q = -(b + (1 if b >= 0 else -1) * mpmath.sqrt(b * b - 4 * a * c)) / 2
        roots = [top / bottom for top, bottom in ((q, a), (c, q)) if bottom]
        return [centre + step * root for root in roots if abs(root) < FARTHEST]


def scanned(scene: Scene, decide: Callable[[float], int], near: Iterable[Any] = ()) -> list[float]:
    """Where a decision changes, from a grid around each law and around the places `near`."""
    if scene.is_discrete:
        if not scene.is_counted:  # each listed value is tried in any case
            return []
        at_value = cache(decide)

        def decide(place: float) -> int:
            return at_value(scene.last_value(place))

    grid = {centre + scale * u for centre, scale in scene.measures for u in _GRID}
    grid |= {float(cut) + scene.scale * u for cut in near for u in (-0.01, 0.01)}
    low, high = map(float, scene.support)
    if math.isfinite(high - low):
        grid |= {low + (high - low) * step / 64 for step in range(64)}
    grid |= {end + side * scene.scale * 1e-9 for end, side in ((low, 1), (high, -1))}
    places = sorted(place for place in grid if low < place < high)
    found = []
    for (a, first), (b, second) in pairwise((place, decide(place)) for place in places):
        if first != second:
            found.append(bisected(lambda x, first=first: decide(x) != first, a, b, 52)[1])  # type: ignore[misc]
    return found
