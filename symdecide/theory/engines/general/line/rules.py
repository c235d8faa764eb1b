"""Every rule on one real or whole-numbered statistic."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from symdecide.analysis.limits import limit
from symdecide.derivation.claims import BestWithin
from symdecide.derivation.notes import NeedsNumbersError, Notes, inline
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied, Hypothesis
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, Formula, Named, Symbol, X, ln, total
from symdecide.problems.model import Model
from symdecide.theory.comparisons import each
from symdecide.theory.criteria.classes import class_weights, loss_weights
from symdecide.theory.criteria.minimax import always_worse, one_sided_minimax
from symdecide.theory.criteria.risk import derive_posterior, infinite_level_winner, ratio_label
from symdecide.theory.detector import Design, Regions, Statistic, always
from symdecide.theory.engines.general.density_pieces import Cell, cells_of, derive_ratios
from symdecide.theory.engines.general.goals import Goal
from symdecide.theory.engines.general.line.counts import sweep_counts, whole_regions
from symdecide.theory.engines.general.line.crossings import searched_regions
from symdecide.theory.engines.general.line.level_sets import cut
from symdecide.theory.engines.general.line.monotone_intervals import (
    Stretch,
    has_closed_turns,
    stretches_of,
)
from symdecide.theory.engines.general.line.parts import challenged
from symdecide.theory.engines.general.line.quadratics import cut_quadratics, quadratic_sides
from symdecide.theory.engines.general.line.threshold_search import sweep
from symdecide.theory.labels import action_symbol
from symdecide.theory.ordering import pair_name
from symdecide.theory.posterior_regions import ratio_levels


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
        cells = self.cells
        if self.statistic.is_discrete:
            cells = [replace(cells[0], low=-INFINITY, high=INFINITY)]
        return stretches_of(
            self.notes, cells, ratios, label, self.unit, not self.statistic.is_discrete
        )

    def searched(self) -> Iterator[Regions]:
        if self.statistic.is_discrete:
            raise NeedsNumbersError("these costs give no closed form")
        weights = loss_weights(self.model)
        yield searched_regions(self.notes, self.cells, weights, self.model.ties, self.unit)

    def finished(self, regions: Regions, gamma: Named | None = None) -> Iterator[Regions]:
        """Check the decisions against the densities, and cut a count at whole numbers."""
        notes, x = self.notes, self.statistic.symbol
        if self.model.rule in ("ml", "map", "bayes") and not self.statistic.is_discrete:
            for cell in self.cells:
                densities = [cell.local(density) for density in cell.densities]
                rows = loss_weights(self.model)
                losses = tuple(
                    total([w * f for w, f in zip(row, densities, strict=True)]) for row in rows
                )
                notes.check(
                    BestWithin(
                        losses, x, regions.thresholds, regions.decisions, cell.low, cell.high
                    )
                )
        if not self.statistic.is_discrete:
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
    notes: Notes, model: Model, statistic: Statistic, gamma: Named | None
) -> Iterator[Design]:
    """`gamma` is the level, where two hypotheses and two actions fix one beforehand."""
    notes.section("The log-likelihood ratio" + "s" * (len(model.laws) > 2))
    if statistic.symbol != X:
        notes.say("A sufficient statistic has the same likelihood ratio as all the data.")
    for cells in cells_of(notes, statistic):
        line = _Line(notes, model, statistic, cells)
        if len(model.laws) > 2:
            yield from (
                Design(statistic, r)
                for regions in _many_classes(line)
                for r in line.finished(regions)
            )
            continue
        label = ratio_label(model)
        ratios, llr = derive_ratios(notes, cells, label, is_count=statistic.is_discrete)
        results = {"llr": Named(label, llr)}
        if llr.value.is_polynomial(statistic.symbol.value) and len(set(ratios)) == 1:
            notes.keep(results["llr"])  # it holds on the whole line, so numbers can be put in
        results["posterior"] = derive_posterior(notes, model, results["llr"])
        notes.section("The decision regions")
        if model.rule in ("np", "minimax"):
            yield from _swept(line, ratios, results)
            continue
        results |= {} if gamma is None else {"gamma": gamma}
        for regions in _two_classes(line, ratios, gamma):
            yield from (Design(statistic, r, results) for r in line.finished(regions, gamma))


def _two_classes(
    line: _Line, ratios: list[Formula | None], gamma: Named | None
) -> Iterator[Regions]:
    notes, model = line.notes, line.model
    if gamma is not None and (winner := infinite_level_winner(gamma)) is not None:
        yield always(winner)
    elif gamma is not None and (sides := _quadratics(line, ratios)):
        yield from cut_quadratics(notes, sides, line.statistic.symbol, gamma, model.ties)
    elif (
        not has_closed_turns(notes, line.cells, ratios)
        or (notes.facts.is_zero((model.priors[0] * model.priors[1]).value) and gamma is None)
        or not _has_limits(line, ratios)
    ):
        yield from line.searched()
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


def _many_classes(line: _Line) -> Iterator[Regions]:
    """Each class in turn takes over wherever it beats the best of those before it."""
    notes, x = line.notes, line.statistic.symbol
    weights = class_weights(notes, line.model)
    if weights is None or not _are_closed(line):
        yield from line.searched()
        return
    first, *others = (
        j for j, weight in enumerate(weights) if not notes.facts.is_zero(weight.value)
    )

    def duel(holder: int, rival: int) -> Iterator[Regions]:
        label = Applied(Symbol(pair_name("L", rival, holder)), (x,))
        level = tidy(ln(weights[holder] / weights[rival]))
        notes.say(
            "{} beats {} when {}.",
            Hypothesis(rival),
            Hypothesis(holder),
            compare(label, ">", level),
        )
        ratios, _ = derive_ratios(
            notes, line.cells, label, rival, holder, line.statistic.is_discrete
        )
        for stretches in line.stretches(ratios, label):
            yield from cut(notes, stretches, level, 0, line.unit, pair_name("", holder, rival))

    def joining(regions: Regions, rivals: list[int]) -> Iterator[Regions]:
        if not rivals:
            yield regions
            return
        holders = list(dict.fromkeys(regions.decisions))
        for duels in each(holders, lambda holder: duel(holder, rivals[0])):
            for wider in challenged(
                notes, regions, dict(zip(holders, duels, strict=True)), rivals[0]
            ):
                yield from joining(wider, rivals[1:])

    yield from joining(always(first), others)


def _are_closed(line: _Line) -> bool:
    count = len(line.model.laws)
    with line.notes.unwritten():
        pairs = [(a, b) for a in range(count) for b in range(a)]
        found = [derive_ratios(line.notes, line.cells, X, *pair)[0] for pair in pairs]
    return all(has_closed_turns(line.notes, line.cells, ratios) for ratios in found)


def _swept(
    line: _Line, ratios: list[Formula | None], results: dict[str, Named]
) -> Iterator[Design]:
    notes, model, statistic = line.notes, line.model, line.statistic
    for worse in always_worse(notes, model) if model.rule == "minimax" else iter([None]):
        if worse is not None:
            yield one_sided_minimax(notes, statistic, worse, results)
            continue
        for stretches in line.stretches(ratios, ratio_label(model)):
            if statistic.is_discrete and stretches[0].direction:
                yield sweep_counts(notes, Goal(model), statistic, stretches[0].direction, results)
            else:
                yield from sweep(notes, Goal(model), statistic, stretches, results)
