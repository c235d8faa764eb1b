"""Regions as numbers: the places at which a decision changes, at one point of the symbols."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise
from typing import Any

import mpmath

from symdecide.analysis.roots import bisected
from symdecide.homework.evaluation.instance import Instance
from symdecide.theory.partition import RANDOM, NumericRule, Partition, merged

FARTHEST = 1e12  # in scales: a root beyond this comes from a curvature that is only noise
_GRID = [math.sinh(step / 10) for step in range(-41, 42)]  # out to 30 scales


def numbers_of(rule: NumericRule) -> tuple[Any, ...]:
    """What an answer must get right: the thresholds, and any randomisation."""
    return (*rule.thresholds, rule.randomisation) if RANDOM in rule.decisions else rule.thresholds


def indicator(rule: NumericRule, action: int) -> NumericRule:
    """1 where the action is taken, RANDOM where it may be, and 0 elsewhere."""
    return rule.relabelled(d if d == RANDOM else int(d == action) for d in rule.decisions)


def derandomised(rule: NumericRule, decision: int = 0) -> NumericRule:
    """The partition with this decision in place of each random one."""
    return rule.relabelled(decision if d == RANDOM else d for d in rule.decisions)


def with_randomisation(
    instance: Instance, sure: NumericRule, random_part: NumericRule, rho: Any
) -> NumericRule:
    """The first rule, but randomised wherever the second has a 1."""
    mark = int(rho) if rho in (0, 1) else RANDOM

    def decide(place: Any) -> int:
        return mark if random_part.decision_at(float(place)) else sure.decision_at(float(place))

    rule = rule_between(instance, (*sure.thresholds, *random_part.thresholds), decide)
    return merged(rule.thresholds, rule.decisions, rho)


def derived_rule(instance: Instance) -> NumericRule:
    """The solution's own thresholds and decisions, which give the random part to H0."""
    regions = instance.regions
    return Partition(tuple(instance.exact(t.value) for t in regions.thresholds), regions.decisions)


def right_rule(instance: Instance) -> NumericRule:
    """The solution's rule, in the form that a typed one is brought into."""
    if "right rule" not in instance.cache:
        rule, regions = derived_rule(instance), instance.regions
        if instance.is_discrete:
            rule = on_support(instance, rule.map(float))
        if regions.randomisation:
            spans = [[float(instance.exact(t.value)) for t in ends] for ends in regions.randomised]
            random_part = rule_between(
                instance,
                [end for span in spans for end in span],
                lambda place: int(any(low <= float(place) <= high for low, high in spans)),
            )
            rho = instance.exact(regions.randomisation.value)
            rule = with_randomisation(instance, rule, random_part, rho)
        instance.cache["right rule"] = rule
    return instance.cache["right rule"]


def rule_between(
    instance: Instance, candidates: Iterable[Any], decide: Callable[[Any], int]
) -> NumericRule:
    """The rule on the statistic's support, given all the places at which it could change."""
    low, high = instance.support
    if instance.is_discrete:  # each threshold is the last value of the interval on its left
        places = instance.values_near((*candidates, low, high, instance.measures[0][0]))
        return merged([mpmath.mpf(float(p)) for p in places[:-1]], list(map(decide, places)))
    thresholds: list[Any] = []
    for t in sorted(c for c in candidates if low < c < high):
        if not thresholds or t - thresholds[-1] > 1e-13 * max(instance.scale, abs(t)):
            thresholds.append(t)
    ends = pairwise((low, *thresholds, high))
    return merged(thresholds, [decide(_inside(instance, a, b)) for a, b in ends])


def on_support(instance: Instance, rule: NumericRule) -> NumericRule:
    """A rule in floats, without the thresholds that divide no values of the statistic."""
    return rule_between(instance, rule.thresholds, lambda place: rule.decision_at(float(place)))


def _inside(instance: Instance, low: Any, high: Any) -> mpmath.mpf:
    if mpmath.isinf(low) and mpmath.isinf(high):
        return mpmath.mpf(instance.measures[0][0] + 0.37 * instance.scale)
    if mpmath.isinf(low) or mpmath.isinf(high):
        end, side = (high, -1) if mpmath.isinf(low) else (low, 1)
        return mpmath.mpf(end) + side * max(0.37 * instance.scale, abs(end) * 1e-3)
    return mpmath.mpf(low) + (high - low) * 0.37


def quadratic_roots(instance: Instance, function: Callable[[Any], Any]) -> list[Any]:
    """The real roots of a function that is a polynomial of degree two at most."""
    centre, step = instance.measures[0]
    with mpmath.workprec(128):
        left, c, right = (function(mpmath.mpf(centre) + k * mpmath.mpf(step)) for k in (-1, 0, 1))
        a, b = (left + right) / 2 - c, (right - left) / 2
        if not (mpmath.isfinite(c) and b * b >= 4 * a * c):
            return []
        q = -(b + (1 if b >= 0 else -1) * mpmath.sqrt(b * b - 4 * a * c)) / 2
        roots = [top / bottom for top, bottom in ((q, a), (c, q)) if bottom]
        return [centre + step * root for root in roots if abs(root) < FARTHEST]


def scanned(
    instance: Instance, decide: Callable[[float], int], near: Iterable[Any] = ()
) -> list[float]:
    """A rule's thresholds, from a grid around each law and around the places `near`."""
    if instance.is_discrete:
        if not instance.is_counted:  # each listed value is tried in any case
            return []
        at_value = cache(decide)

        def decide(place: float) -> int:
            return at_value(instance.last_value(place))

    grid = {centre + scale * u for centre, scale in instance.measures for u in _GRID}
    grid |= {float(t) + instance.scale * u for t in near for u in (-0.01, 0.01)}
    low, high = map(float, instance.support)
    if math.isfinite(high - low):
        grid |= {low + (high - low) * step / 64 for step in range(64)}
    grid |= {end + side * instance.scale * 1e-9 for end, side in ((low, 1), (high, -1))}
    places = sorted(place for place in grid if low < place < high)
    found = []
    for (a, first), (b, second) in pairwise((place, decide(place)) for place in places):
        if first != second:
            found.append(bisected(lambda x, first=first: decide(x) != first, a, b, 52)[1])  # type: ignore[misc]
    return found
