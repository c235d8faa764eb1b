"""Every rule on one real or whole-numbered statistic."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from symdecide.analysis.limits import limit
from symdecide.derivation.claims import BestWithin
from symdecide.derivation.notes import NeedsNumbersError, Notes, inline
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied, Hypothesis
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, Formula, Named, Symbol, X, ln
from symdecide.problems.model import Matrix, Model
from symdecide.theory.comparisons import case_product
from symdecide.theory.criteria import Optimal
from symdecide.theory.criteria.rate_equation import RateCriterion
from symdecide.theory.criteria.risk import RiskCriterion, derive_posterior, fixed_decision
from symdecide.theory.detector import Design
from symdecide.theory.engines.general.density_pieces import Cell, cells_of, derive_ratios
from symdecide.theory.engines.general.line.counts import sweep_counts, whole_regions
from symdecide.theory.engines.general.line.crossings import searched_regions
from symdecide.theory.engines.general.line.level_sets import challenged, cut
from symdecide.theory.engines.general.line.monotone_intervals import (
    Stretch,
    has_closed_turns,
    stretches_of,
)
from symdecide.theory.engines.general.line.quadratics import cut_quadratics, quadratic_sides
from symdecide.theory.engines.general.line.threshold_search import sweep
from symdecide.theory.labels import action_symbol, ratio_label
from symdecide.theory.ordering import pair_name
from symdecide.theory.partition import Regions, always
from symdecide.theory.posterior_regions import ratio_levels
from symdecide.theory.statistic import Statistic


@dataclass(frozen=True)
class _Line:
    """The statistic's cells in one case. A count's one cell is stretched over the whole line."""

    notes: Notes
    model: Model
    statistic: Statistic
    cells: list[Cell]

    @property
    def unit(self) -> Formula:
        return self.statistic.unit

    def stretches(self, ratios: list[Formula | None], label: Formula) -> Iterator[list[Stretch]]:
        cells, is_count = self.cells, self.statistic.is_discrete
        cells = [replace(cells[0], low=-INFINITY, high=INFINITY)] if is_count else cells
        return stretches_of(self.notes, cells, ratios, label, self.unit, not is_count)

    def searched(self, criterion: RiskCriterion) -> Iterator[Regions]:
        if self.statistic.is_discrete:
            raise NeedsNumbersError("these costs give no closed form")
        weights = criterion.loss_weights
        yield searched_regions(self.notes, self.cells, weights, self.model.ties, self.unit)

    def finished(self, regions: Regions, rows: Matrix, gamma: Named | None) -> Iterator[Regions]:
        """Check the decisions against the densities, and cut a count at whole numbers."""
        notes, x = self.notes, self.statistic.symbol
        if not self.statistic.is_discrete:
            for cell in self.cells:
                losses, ends = cell.losses(rows), (cell.low, cell.high)
                notes.check(BestWithin(losses, x, regions.thresholds, regions.decisions, *ends))
            return iter([regions])
        for t, owner in zip(regions.thresholds, regions.owners, strict=True):
            if t.value.is_Integer:
                taker = action_symbol(self.model, owner)
                notes.say(
                    "At {} there is an exact tie, which goes to {}.", compare(x, "=", t), taker
                )
        # Two laws both sum to 1, so neither is the larger everywhere: the ratio crosses 0.
        return whole_regions(notes, regions, self.statistic, gamma is not None and gamma.value == 0)


def threshold_designs(
    notes: Notes, criterion: Optimal, statistic: Statistic, gamma: Named | None
) -> Iterator[Design]:
    """`gamma` is the level, where two hypotheses and two actions fix one beforehand."""
    model = criterion.model
    notes.section("The log-likelihood ratio" + "s" * (len(model.laws) > 2))
    if statistic.symbol != X:
        notes.say("A sufficient statistic has the same likelihood ratio as all the data.")
    for cells in cells_of(notes, statistic):
        line = _Line(notes, model, statistic, cells)
        ratios, results = _derive_ratio(line, criterion) if len(model.laws) == 2 else ([], {})
        if isinstance(criterion, RateCriterion):
            search = partial(_search, line, criterion, ratios, results)
            yield from criterion.rules(notes, statistic, results, search)
            continue
        results |= {} if gamma is None else {"gamma": gamma}
        if ratios:
            found = _two_classes(line, criterion, ratios, gamma)
        else:
            found = _many_classes(line, criterion)
        for regions in found:
            finished = line.finished(regions, criterion.loss_weights, gamma)
            yield from (Design(statistic, r, results) for r in finished)


def _derive_ratio(line: _Line, criterion: Optimal) -> tuple[list[Formula | None], dict[str, Named]]:
    """L on each piece, and the results "llr" and "posterior"."""
    notes, label = line.notes, ratio_label(line.model)
    ratios, formula = derive_ratios(notes, line.cells, label, is_count=line.statistic.is_discrete)
    llr = Named(label, formula)
    if llr.value.is_polynomial(line.statistic.symbol.value) and len(set(ratios)) == 1:
        notes.keep(llr)  # it holds on the whole line, so numbers can be put in
    results = {"llr": llr, "posterior": derive_posterior(notes, criterion, llr)}
    notes.section("The decision regions")
    return ratios, results


def _two_classes(
    line: _Line, criterion: RiskCriterion, ratios: list[Formula | None], gamma: Named | None
) -> Iterator[Regions]:
    notes, model = line.notes, line.model
    if gamma is not None and (winner := fixed_decision(gamma)) is not None:
        yield always(winner)
    elif gamma is not None and (sides := _quadratics(line, ratios)):
        yield from cut_quadratics(notes, sides, line.statistic.symbol, gamma, model.ties)
    elif (
        not has_closed_turns(notes, line.cells, ratios)
        or (notes.facts.is_zero((model.priors[0] * model.priors[1]).value) and gamma is None)
        or not _has_limits(line, ratios)
    ):
        yield from line.searched(criterion)
    else:
        for stretches in line.stretches(ratios, ratio_label(model)):
            if gamma is None:
                yield from _many_actions(line, stretches)
            else:
                yield from cut(notes, stretches, inline(gamma), model.ties, line.unit)


def _has_limits(line: _Line, ratios: list[Formula | None]) -> bool:
    """Whether the ratio's limits are known. If not, a search can do without them in numbers."""
    if line.model.has_symbols or line.statistic.is_discrete:
        return True
    ends = (
        (ratio.value, cell.variable.value, end.value, inward)
        for cell, ratio in zip(line.cells, ratios, strict=True)
        if ratio is not None and ratio.value.free_symbols <= {cell.variable.value}
        for end, inward in ((cell.low, 1), (cell.high, -1))
        if not end.value.free_symbols
    )
    return all(limit(*arguments, {}) is not None for arguments in ends)


def _quadratics(line: _Line, ratios: list[Formula | None]) -> tuple[Formula, Formula] | None:
    cell, ratio = line.cells[0], ratios[0]
    is_whole = (cell.low, cell.high) == (-INFINITY, INFINITY)
    sides = quadratic_sides(ratio, cell.variable) if is_whole and ratio else None
    return sides if sides and all(line.notes.facts.sign(s.value) == 1 for s in sides) else None


def _many_actions(line: _Line, stretches: list[Stretch]) -> Iterator[Regions]:
    """Each action in turn takes over where the ratio passes its level."""
    notes = line.notes

    def passing(regions: Regions, levels: Regions, place: int) -> Iterator[Regions]:
        if place == len(levels.thresholds):
            yield regions
            return
        level, (lower, upper) = levels.thresholds[place], levels.decisions[place : place + 2]
        for duel in cut(notes, stretches, level, int(upper < lower), line.unit, str(place + 1)):
            for wider in challenged(notes, regions, {lower: duel}, upper):
                yield from passing(wider, levels, place + 1)

    for levels in ratio_levels(notes, line.model):
        notes.section("The thresholds")
        yield from passing(always(levels.decisions[0]), levels, 0)


def _many_classes(line: _Line, criterion: RiskCriterion) -> Iterator[Regions]:
    """Each class in turn takes over wherever it beats the best of those before it."""
    notes, x = line.notes, line.statistic.symbol
    weights = criterion.class_weights(notes.facts)
    if weights is None or not _are_closed(line):
        yield from line.searched(criterion)
        return
    first, *others = (
        j for j, weight in enumerate(weights) if not notes.facts.is_zero(weight.value)
    )

    def duel(holder: int, rival: int) -> Iterator[Regions]:
        label = Applied(Symbol(pair_name("L", rival, holder)), (x,))
        level = tidy(ln(weights[holder] / weights[rival]))
        test, is_count = compare(label, ">", level), line.statistic.is_discrete
        notes.say("{} beats {} when {}.", Hypothesis(rival), Hypothesis(holder), test)
        ratios, _ = derive_ratios(notes, line.cells, label, rival, holder, is_count)
        for stretches in line.stretches(ratios, label):
            yield from cut(notes, stretches, level, 0, line.unit, pair_name("", holder, rival))

    def joining(regions: Regions, rivals: list[int]) -> Iterator[Regions]:
        if not rivals:
            yield regions
            return
        holders = list(dict.fromkeys(regions.decisions))
        for duels in case_product(holders, lambda holder: duel(holder, rivals[0])):
            by_holder = dict(zip(holders, duels, strict=True))
            for wider in challenged(notes, regions, by_holder, rivals[0]):
                yield from joining(wider, rivals[1:])

    yield from joining(always(first), others)


def _are_closed(line: _Line) -> bool:
    count = len(line.model.laws)
    with line.notes.unwritten():
        pairs = [(a, b) for a in range(count) for b in range(a)]
        found = [derive_ratios(line.notes, line.cells, X, *pair)[0] for pair in pairs]
    return all(has_closed_turns(line.notes, line.cells, ratios) for ratios in found)


def _search(
    line: _Line, criterion: RateCriterion, ratios: list[Formula | None], results: dict[str, Named]
) -> Iterator[Design]:
    notes, statistic = line.notes, line.statistic
    for stretches in line.stretches(ratios, ratio_label(line.model)):
        if statistic.is_discrete and stretches[0].direction:
            yield sweep_counts(notes, criterion, statistic, stretches[0].direction, results)
        else:
            yield from sweep(notes, criterion, statistic, stretches, results)
