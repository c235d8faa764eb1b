"""A rule of one's own, for any family."""

from collections.abc import Iterator
from dataclasses import replace

from symdecide.analysis.counting import floor
from symdecide.derivation.notes import NeedsNumbersError, Notes
from symdecide.errors import UnsupportedError
from symdecide.families.scalar import Count
from symdecide.formula.branches import breaks_of
from symdecide.formula.conditions import SIGNS, AllOf, AnyOf, Comparison, compare
from symdecide.formula.displays import MEAN, SAMPLE, Hypothesis, SampleSum
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import HALF, INFINITY, ONE, Formula, Symbol, X, whole
from symdecide.problems.model import Model
from symdecide.theory.comparisons import each, side
from symdecide.theory.criteria.region import is_bars, measure_of, solved_region, without_bars
from symdecide.theory.detector import Design, Entry, Statistic, statistic_of
from symdecide.theory.engines.general.line.counts import whole_regions
from symdecide.theory.engines.general.line.parts import Part, clipped, joined, parts_of
from symdecide.theory.engines.general.llr import plain_ratio
from symdecide.theory.engines.general.statistics.enumerated import TooManyError, listed_values
from symdecide.theory.engines.general.statistics.sufficient import sum_of_samples
from symdecide.theory.engines.general.tables import entry_regions
from symdecide.theory.ordering import ordered


def given_designs(notes: Notes, model: Model) -> Iterator[Design]:
    assert model.region is not None
    notes.section("The given rule")
    notes.say("The rule decides {} when {}.", Hypothesis(1), model.region)
    statistic, condition = _statistic(notes, model, model.region)
    x, results = statistic.symbol, plain_ratio(model)
    if statistic.is_discrete and not all(isinstance(law, Count) for law in statistic.laws):
        statistic = replace(statistic, entries=_listed(notes, statistic, condition))
        for truths in each(
            statistic.entries, lambda e: _holds(notes, condition.substitute({x: e.value}))
        ):
            yield Design(
                statistic, entry_regions(statistic.entries, list(map(int, truths))), results
            )
    elif statistic.is_discrete:
        for regions in solved_region(notes, _widened(condition, x), x):
            yield from (
                Design(statistic, r, results) for r in whole_regions(notes, regions, statistic)
            )
    else:
        breaks = list(
            dict.fromkeys(b for law in statistic.laws for b in breaks_of(law.above(x), x))
        )
        for regions in solved_region(notes, condition, x):
            for _ in ordered(notes, [*breaks, *regions.thresholds], lambda place: place, side):
                for parts in clipped(
                    notes, parts_of(regions), Part(statistic.low, statistic.high, 0)
                ):
                    yield Design(statistic, joined(parts), results)


def _listed(notes: Notes, statistic: Statistic, condition: Formula) -> tuple[Entry, ...]:
    """An endless count is listed past the region's last threshold."""
    x, beyond = statistic.symbol, 0
    if statistic.high == INFINITY:
        if condition.value.free_symbols - {x.value}:
            raise NeedsNumbersError("the values of a count cannot be listed in symbols")
        (regions,) = solved_region(Notes(notes.facts), _widened(condition, x), x)
        beyond = max((int(floor(t.value)) + 2 for t in regions.thresholds), default=0)
    try:
        return listed_values(statistic.laws, x, beyond)
    except TooManyError:
        raise UnsupportedError("region: the distributions have too many values to list") from None


def _statistic(notes: Notes, model: Model, region: Formula) -> tuple[Statistic, Formula]:
    measure = measure_of(model, region)
    body = tidy(measure.body.substitute({SAMPLE: X})) if isinstance(measure, SampleSum) else X
    if model.samples == ONE:
        return statistic_of(X, model.laws), region.substitute({measure: body})
    statistic = sum_of_samples(notes, model.laws, body, model.samples)
    if statistic is None:
        raise UnsupportedError(
            "region: the law of this sum is not known for these distributions. It is for sum(x) "
            "of tables and of exponential, gamma, Cauchy, Bernoulli, binomial, Poisson and "
            "geometric samples, sum(x^2) of Rayleigh ones, and sum(abs(x - loc)) of Laplace ones."
        )
    value = statistic.symbol / model.samples if measure == MEAN else statistic.symbol
    return statistic, region.substitute({measure: value})


def _holds(notes: Notes, condition: Formula) -> Iterator[bool]:
    if isinstance(condition, Comparison):
        links = condition.links()
        equal = {"<": 1, ">=": 1, ">": -1, "<=": -1}
        for signs in each(links, lambda link: side(notes, link[0], link[2], equal.get(link[1]))):
            yield all(sign in SIGNS[link[1]] for sign, link in zip(signs, links, strict=True))
    else:
        for truths in each(list(condition.children()), lambda part: _holds(notes, part)):
            yield all(truths) if isinstance(condition, AllOf) else any(truths)


def _widened(condition: Formula, x: Symbol) -> Formula:
    """The same condition on whole numbers, with no single point left to stand alone."""
    if not isinstance(condition, Comparison):
        return condition.map(lambda part: _widened(part, x))
    links = condition.links()
    if links[1:]:
        return AllOf(tuple(_widened(compare(*link), x) for link in links))
    if bars := next((n for n in condition.walk() if is_bars(n, x)), None):
        return _widened(without_bars(condition, bars), x)
    left, relation, right = links[0]
    margin = (left - right).value
    slope = margin.diff(x.value)
    if slope.is_Rational and slope and (edge := x.value - margin / slope).expand().is_Integer:
        k = whole(int(edge.expand()))
        low, high = tidy(k - HALF), tidy(k + HALF)
        turned = {sign * (1 if slope > 0 else -1) for sign in SIGNS[relation]}
        pieces = {
            -1: compare(x, "<", low),
            0: compare(low, "<", x, "<", high),
            1: compare(x, ">", high),
        }
        if len(turned) == 2 and 0 in turned:
            return compare(x, ">", low) if 1 in turned else compare(x, "<", high)
        return AnyOf(tuple(pieces[sign] for sign in turned))
    if relation in ("=", "!=") or (not slope.is_number and slope.has(x.value) and "=" in relation):
        raise UnsupportedError(
            "region: for a count, write this with whole numbers, as in 'x = 3' or '2 <= x <= 5'"
        )
    return condition
