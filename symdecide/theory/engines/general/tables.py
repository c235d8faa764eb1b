"""Every rule on an observation whose values can be listed: go through them one by one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cmp_to_key
from itertools import groupby, pairwise
from typing import Any

from symdecide.analysis.special import settled_sign
from symdecide.derivation.blocks import Table, Text, text
from symdecide.derivation.claims import Equality
from symdecide.derivation.notes import Notes
from symdecide.families.table import TableLaw
from symdecide.formula.branches import by_pieces
from symdecide.formula.displays import Applied, Hypothesis
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ONE, ZERO, Formula, Named, Symbol, X, ln, total
from symdecide.problems.model import Model
from symdecide.theory.boxes import MOST_LISTED
from symdecide.theory.comparisons import each, neat, side
from symdecide.theory.criteria.classes import loss_weights
from symdecide.theory.criteria.minimax import always_worse, one_sided_minimax
from symdecide.theory.criteria.risk import ratio_label
from symdecide.theory.detector import INDEX, Coin, Design, Entry, Regions, Statistic
from symdecide.theory.engines.general.goals import Goal, Rates, say_unmet
from symdecide.theory.engines.general.integration import AnyMeasure
from symdecide.theory.engines.general.llr import derive_summed_ratio, plain_ratio
from symdecide.theory.engines.general.statistics.enumerated import most_endless
from symdecide.theory.labels import DENSITY, action_symbol, likelihood_label
from symdecide.theory.ordering import ordered

MOST_ROWS = 40


def entry_regions(entries: Sequence[Entry], actions: Sequence[int]) -> Regions:
    runs = [
        (e.value, a, b) for e, (a, b) in zip(entries, pairwise(actions), strict=False) if a != b
    ]
    values, before, after = zip(*runs, strict=True) if runs else ((), (), ())
    return Regions(values, (actions[0], *after), before)


def table_designs(
    notes: Notes, model: Model, statistic: Statistic, gamma: Named | None
) -> Iterator[Design]:
    ratio = derive_summed_ratio(notes, model) if statistic.components > 1 else None
    designs = _designs(notes, model, statistic, gamma)
    return (replace(design, ratio=ratio) for design in designs)


def _designs(
    notes: Notes, model: Model, statistic: Statistic, gamma: Named | None
) -> Iterator[Design]:
    notes.section("The values, one by one")
    if statistic.symbol == INDEX and model.samples != ONE and model.laws[0].is_discrete:
        notes.quote("the multinomial law of the counts")
        notes.say(
            "The order of the samples does not matter. Each entry counts how often each value "
            "falls, from the least value to the greatest."
        )
    if model.laws[0].is_discrete and most_endless(model) > 1:
        notes.say(
            "The values of a count from some point on are taken together: each hypothesis gives "
            "them a probability below 1e-20."
        )
    if len(statistic.entries) <= MOST_ROWS:
        for masses in zip(*(entry.masses for entry in statistic.entries), strict=True):
            notes.check(Equality(total(masses), ONE))
    results = (plain_ratio(model) or _tabled_ratio(model, statistic)) | (
        {} if gamma is None else {"gamma": gamma}
    )
    if model.rule in ("np", "minimax"):
        for worse in always_worse(notes, model) if model.rule == "minimax" else iter([None]):
            if worse is None:
                yield from _swept(notes, Goal(model), statistic, results)
            else:
                yield one_sided_minimax(notes, statistic, worse, results)
        return
    order = list(range(len(loss_weights(model))))[:: -1 if model.ties else 1]
    for actions in each(statistic.entries, lambda entry: _best(notes, model, entry, order)):
        _show_matrices(notes, model, statistic, actions)
        yield Design(statistic, entry_regions(statistic.entries, actions), results)


def _tabled_ratio(model: Model, statistic: Statistic) -> dict[str, Named]:
    """In a statistic of its own name, if its values are few."""
    entries = statistic.entries
    if len(model.laws) > 2 or statistic.symbol == INDEX or len(entries) > MOST_ROWS:
        return {}
    levels = [_level_of(entry) for entry in entries]
    ratio = by_pieces(statistic.symbol, [entry.value for entry in entries[1:]], levels)
    return {"llr": Named(ratio_label(model), ratio)}


def _level_of(entry: Entry) -> Formula:
    ratio = neat(_ratio(entry))
    return -INFINITY if ratio == ZERO else INFINITY if ratio == INFINITY else tidy(ln(ratio))


def _heading(statistic: Statistic) -> Symbol:
    return X if statistic.symbol == INDEX else statistic.symbol


def _joints(model: Model, entry: Entry) -> list[Formula]:
    if model.rule == "ml":
        return list(entry.masses)
    return [prior * mass for prior, mass in zip(model.priors, entry.masses, strict=True)]


def _losses(model: Model, entry: Entry) -> list[Formula]:
    joints = _joints(model, entry)
    return [total([c * joint for c, joint in zip(row, joints, strict=True)]) for row in model.costs]


def _best(notes: Notes, model: Model, entry: Entry, order: list[int]) -> Iterator[int]:
    """The first of the best actions."""
    if not order[1:]:
        yield order[0]
        return
    scores = _losses(model, entry) if model.rule == "bayes" else _joints(model, entry)
    holder, rival = (scores[a] for a in order[:2])
    if holder.value.free_symbols or rival.value.free_symbols:
        holder, rival = tidy(holder), tidy(rival)
    for sign in side(notes, *((holder, rival) if model.rule == "bayes" else (rival, holder)), -1):
        yield from _best(notes, model, entry, [order[sign > 0], *order[2:]])


def _shown(notes: Notes, formula: Formula) -> Formula:
    plain = neat(formula)
    is_short = plain.value.is_Rational and plain.value.q < 10**5
    return plain if is_short else notes.decimal(plain) or plain


def _matrix(
    notes: Notes,
    x: Symbol,
    entries: Sequence[Entry],
    header: list[Formula],
    cells: Sequence[Sequence[Formula]],
    marks: Sequence[int] | None,
) -> None:
    rows: list[tuple[Text, ...]] = []
    for place, (entry, row) in enumerate(zip(entries[:MOST_ROWS], cells, strict=False)):
        marked = [
            text("{} (chosen)" if marks and marks[place] == j else "{}", _shown(notes, cell))
            for j, cell in enumerate(row)
        ]
        rows.append(((entry.label,), *marked))
    notes.add(Table(((x,), *((label,) for label in header)), tuple(rows)))
    if len(entries) > MOST_ROWS:
        notes.say("These are the first {} of {} rows.", str(MOST_ROWS), f"{len(entries):,}")


def _show_matrices(notes: Notes, model: Model, statistic: Statistic, actions: list[int]) -> None:
    x, entries = _heading(statistic), statistic.entries
    if statistic.symbol == INDEX and len(entries) > MOST_ROWS:
        notes.say("The rule is applied to each of the {} entries.", f"{len(entries):,}")
        return
    changes = [place for place, (a, b) in enumerate(pairwise(actions)) if a != b]
    if len(entries) > MOST_LISTED and (shown := max(changes, default=0) + 4) < MOST_ROWS:
        notes.say("Beyond the rows shown, the decision stays the same.")
        entries = entries[:shown]
    truths, rule, first = range(len(model.laws)), model.rule, entries[:MOST_ROWS]
    largest = "The rule takes the largest entry of each row."
    is_stated = (
        x == X
        and model.laws == statistic.laws
        and all(isinstance(law, TableLaw) for law in model.laws)
    )
    if rule != "ml" and is_stated:
        notes.say("The table of the model is the likelihood matrix.")
    else:
        notes.say("The likelihood matrix has a column for each hypothesis.")
        if rule == "ml":
            notes.say(largest)
        labels = [likelihood_label(x, j) for j in truths]
        marks = actions if rule == "ml" else None
        _matrix(notes, x, entries, labels, [e.masses for e in first], marks)
    if rule == "ml":
        return
    notes.say("Multiplying each column by its prior gives the joint matrix.")
    if rule == "map":
        notes.say(largest)
    labels = [Applied(DENSITY, (x, Hypothesis(j))) for j in truths]
    _matrix(
        notes,
        x,
        entries,
        labels,
        [_joints(model, e) for e in first],
        actions if rule == "map" else None,
    )
    if rule == "bayes":
        notes.say(
            "Weighting those by the costs gives what each action adds to the risk. The rule "
            "takes the smallest."
        )
        labels = [
            Applied(Symbol("R"), (action_symbol(model, a), x)) for a in range(len(model.costs))
        ]
        _matrix(notes, x, entries, labels, [_losses(model, e) for e in first], actions)


def _ratio(entry: Entry) -> Formula:
    return INFINITY if entry.masses[0].value == 0 else entry.masses[1] / entry.masses[0]


def by_falling_ratio(notes: Notes, entries: Sequence[Entry]) -> Iterator[list[list[Entry]]]:
    if any(mass.value.free_symbols for entry in entries for mass in entry.masses):
        yield from (
            groups[::-1] for groups in ordered(notes, entries, lambda e: neat(_ratio(e)), side)
        )
        return
    values = {entry: [mass.value for mass in entry.masses] for entry in entries}

    def lead(a: Any, b: Any) -> int:
        return settled_sign(b[1] * a[0] - a[1] * b[0])

    key = cmp_to_key(lead)
    pairs = sorted(values.items(), key=lambda pair: key(pair[1]))
    yield [[entry for entry, _ in group] for _, group in groupby(pairs, lambda pair: key(pair[1]))]


def _swept(
    notes: Notes, goal: Goal, statistic: Statistic, results: dict[str, Named]
) -> Iterator[Design]:
    x = _heading(statistic)
    for groups in by_falling_ratio(notes, statistic.entries):
        ranked = [entry for group in groups for entry in group]
        notes.say(
            "We give the values to {} in the order of their likelihood ratios, until {}:",
            Hypothesis(1),
            goal.condition,
        )
        header = [
            *(likelihood_label(x, j) for j in (0, 1)),
            likelihood_label(x, 1) / likelihood_label(x, 0),
        ]
        if len(ranked) > MOST_ROWS:
            notes.say("there are {} of them.", f"{len(ranked):,}")
        else:
            _matrix(notes, x, ranked, header, [[*e.masses, _ratio(e)] for e in ranked], None)
        yield from _bisected(notes, goal, statistic, groups, results, 0, len(groups))


def _regions(statistic: Statistic, groups: list[list[Entry]]) -> Regions:
    """H1 gets these groups."""
    chosen = {entry.value for group in groups for entry in group}
    return entry_regions(statistic.entries, [int(e.value in chosen) for e in statistic.entries])


def _rates(notes: Notes, statistic: Statistic, groups: list[list[Entry]]) -> Rates:
    measure = AnyMeasure(notes, Design(statistic, _regions(statistic, groups)))
    return measure.formula(0, 1), measure.formula(1, 0)


def _bisected(
    notes: Notes,
    goal: Goal,
    statistic: Statistic,
    groups: list[list[Entry]],
    results: dict[str, Named],
    short: int,
    over: int,
) -> Iterator[Design]:
    """So many groups fall `short` of the goal, and so many go `over` it."""

    def design(taken: int, level: Formula, is_met: bool = True) -> Design:
        regions = _regions(statistic, groups[:taken])
        return goal.design(notes, statistic, regions, level, results, is_met)

    if over - short > 1:
        middle = (short + over) // 2
        for sign in goal.excess(notes, _rates(notes, statistic, groups[:middle]), -1):
            if sign == 0:
                yield design(middle, _level_of(groups[middle][0]))
            else:
                ends = (short, middle) if sign > 0 else (middle, over)
                yield from _bisected(notes, goal, statistic, groups, results, *ends)
    elif (level := _level_of(groups[short][0])) in (INFINITY, -INFINITY):
        say_unmet(notes, goal)
        yield design(over if level == INFINITY else short, level, is_met=False)
    else:
        chance = goal.chance(
            notes, _rates(notes, statistic, groups[:short]), _rates(notes, statistic, groups[:over])
        )
        found = design(short, level)
        coins = tuple(Coin(entry.value, entry.value, chance) for entry in groups[short])
        regions = replace(found.regions, coins=coins)
        yield replace(found, regions=regions, results=found.results | {"randomisation": chance})
