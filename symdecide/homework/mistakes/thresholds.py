"""Mistakes in the last step of a rule: each turns the right region into a wrong one."""

from collections.abc import Callable
from dataclasses import replace

from symdecide.homework.evaluation.partitions import derandomised, on_support
from symdecide.homework.mistakes.mistake import NO_MISTAKE, RuleChange, require
from symdecide.homework.mistakes.solver import MistakeSolver
from symdecide.theory.partition import RANDOM, NumericRule, Partition


def complement(_: MistakeSolver, rule: NumericRule) -> NumericRule:
    require(max(rule.decisions) < 2)
    return replace(rule, decisions=tuple(d if d == RANDOM else 1 - d for d in rule.decisions))


def one_side(side: int) -> RuleChange:
    def change(_: MistakeSolver, rule: NumericRule) -> NumericRule:
        require(len(rule.thresholds) == 2 and max(rule.decisions) < 2)
        decisions = rule.decisions[side : side + 2]
        return replace(rule, thresholds=(rule.thresholds[side],), decisions=decisions)

    return change


def one_tail(solver: MistakeSolver, rule: NumericRule) -> NumericRule:
    """All of the Neyman-Pearson level goes into the upper tail."""
    require(solver.model.alpha and rule.decisions == (1, 0, 1))
    return Partition((solver.of_law(0, "isf", solver.rate("p_fa", rule)),), (0, 1))


def about_zero(radius: Callable[[float, float], float]) -> RuleChange:
    def change(_: MistakeSolver, rule: NumericRule) -> NumericRule:
        low, high = rule.thresholds
        return replace(rule, thresholds=(-abs(radius(low, high)), abs(radius(low, high))))

    return change


def both_sides(solver: MistakeSolver, rule: NumericRule) -> NumericRule:
    (threshold,), mean = rule.thresholds, solver.gaussians()[0].mean
    radius = (threshold - mean) * (1 if rule.decisions[-1] else -1)
    ends = (mean - radius, mean + radius) if radius > 0 else ()
    return Partition(ends, (1, 0, 1)[: len(ends) + 1])


def with_radius(change: Callable[[float], float]) -> RuleChange:
    def changed(_: MistakeSolver, rule: NumericRule) -> NumericRule:
        low, high = rule.thresholds
        centre, radius = (low + high) / 2, change((high - low) / 2)
        return replace(rule, thresholds=(centre - radius, centre + radius))

    return changed


def doubled(_: MistakeSolver, rule: NumericRule) -> NumericRule:
    return rule.map(lambda t: 2 * t)


def squared(solver: MistakeSolver, rule: NumericRule) -> NumericRule:
    """The mistake of leaving out the root, where the ratio is linear in the square of x."""
    require(len(rule.thresholds) == 1 and solver.instance.support[0] == 0)
    return rule.map(lambda t: t**2)


def midpoint(solver: MistakeSolver, rule: NumericRule) -> NumericRule:
    (mean0, scale0), (mean1, scale1) = solver.instance.measures
    if mean0 != mean1:
        return Partition(((mean0 + mean1) / 2,), (0, 1) if mean1 > mean0 else (1, 0))
    reach = (scale0 + scale1) / 2
    thresholds = (mean0 - reach, mean0 + reach)[-len(rule.thresholds) :]
    require(len(thresholds) == len(rule.thresholds))
    return replace(rule, thresholds=thresholds)


def from_zero(solver: MistakeSolver, rule: NumericRule) -> NumericRule:
    return rule.map(lambda t: t - solver.instance.measures[0][0])


def null_at_zero(solver: MistakeSolver, rule: NumericRule) -> NumericRule:
    """The means are 0 and mu1, or the threshold is measured from the midpoint."""
    require(len(rule.thresholds) == 1 and not solver.model.alpha)
    return rule.map(lambda t: t - solver.gaussians()[0].mean / 2)


def from_other_law(solver: MistakeSolver, rule: NumericRule) -> NumericRule:
    """The level is put on the misses."""
    require(solver.model.alpha and len(rule.thresholds) == 1)
    alpha = solver.rate("p_fa", rule)
    method = "ppf" if rule.decisions[-1] else "isf"
    return replace(rule, thresholds=(solver.of_law(1, method, alpha),))


def at_gamma(solver: MistakeSolver, rule: NumericRule) -> NumericRule:
    require(len(rule.thresholds) == 1)
    return replace(rule, thresholds=(solver.gamma(NO_MISTAKE),))


def times_samples(power: int) -> RuleChange:
    return lambda solver, rule: rule.map(lambda t: t * solver.samples**power)


def always_deciding(decision: int) -> RuleChange:
    return lambda _, rule: derandomised(rule, decision)


def other_randomisation(_: MistakeSolver, rule: NumericRule) -> NumericRule:
    require(rule.randomisation)
    return replace(rule, randomisation=1 - rule.randomisation)


def stepped(step: int, which: slice = slice(None)) -> RuleChange:
    """Some thresholds of a discrete statistic move to its next value, or to the one before."""

    def change(solver: MistakeSolver, rule: NumericRule) -> NumericRule:
        instance, thresholds = solver.instance, list(rule.thresholds)
        require(not rule.randomisation or which == slice(None))  # a randomisation moves as a whole
        values = list(map(float, instance.values_near(thresholds)))
        for place in range(len(thresholds))[which]:
            moved = values.index(thresholds[place]) + step
            is_listed = 0 <= moved < len(values)
            thresholds[place] = values[moved] if is_listed else thresholds[place] + step
        kept = on_support(instance, replace(rule, thresholds=tuple(thresholds)))
        return replace(kept.map(float), randomisation=rule.randomisation)

    return change
