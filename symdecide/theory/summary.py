"""The fixed parts of each case: the boxed rule, the numbers put in, and the table of results."""

from dataclasses import replace

from symdecide.derivation.blocks import Box, Table, Text, listed, text
from symdecide.derivation.notes import Notes, inline
from symdecide.derivation.working import is_decimal
from symdecide.formula.conditions import between, compare
from symdecide.formula.displays import Hypothesis, Rounded
from symdecide.formula.tidy import amount_of, number, terminating, tidy
from symdecide.formula.tree import Formula, Named, Symbol, X, has_root, mapped
from symdecide.problems.entries import zero_one
from symdecide.problems.model import Model
from symdecide.theory.labels import action_label, action_symbol
from symdecide.theory.outcome import INDEX, Outcome, Regions, Statistic

LONGEST_CELL = 32  # nodes; a longer formula stands in the derivation only
MOST_LISTED = 24
ROW_NAMES = {
    "found": "Answer",
    "gamma": "Level on the ratio",
    "randomisation": "Chance on the level",
    "d_prime": "Separation",
    "p_fa": "False alarm",
    "p_md": "Miss",
    "p_d": "Detection",
    "p_error": "Error",
    "risk": "Risk",
    "least_favourable_prior": "Least favourable prior",
    "excess_risk": "Excess over the best rule",
    "precision": "Precision",
    "specificity": "Specificity",
    "auc": "Area under the ROC",
    "eer": "Equal error rate",
}


def box_rule(notes: Notes, model: Model, regions: Regions, about: Symbol | Statistic) -> None:
    statistic = about if isinstance(about, Statistic) else Statistic(about, ())
    chosen = list(dict.fromkeys(regions.decisions))
    lines: list[Text] = []
    if regions.coins:
        if 1 in chosen:
            lines.append(
                text("Decide {} if {},", action_label(model, 1), _where(regions, statistic, 1))
            )
        lines.append(_toss(model, regions, statistic))
        lines.append(text("and decide {} otherwise.", action_label(model, 0)))
    elif len(chosen) == 1:
        lines.append(text("Always decide {}.", action_label(model, chosen[0])))
    elif model.is_binary:
        lines.append(
            text("Decide {} if {},", action_label(model, 1), _where(regions, statistic, 1))
        )
        lines.append(text("and {} otherwise.", action_label(model, 0)))
    else:
        for action in chosen:
            lines.append(
                text(
                    "Decide {} if {}.",
                    action_label(model, action),
                    _where(regions, statistic, action),
                )
            )
    notes.add(Box(tuple(lines)))
    unused = [action_label(model, a) for a in range(len(model.costs)) if a not in chosen]
    if unused and len(chosen) > 1:
        notes.say("{} {} never chosen.", listed(unused), "are" if unused[1:] else "is")


def _one_of(labels: list[Formula], statistic: Statistic) -> Text:
    subject = text("{} is", statistic.symbol)
    if statistic.symbol == INDEX:
        subject = text("{} is", X) if statistic.components > 1 else text("the counts are")
    if len(labels) > MOST_LISTED:
        return text("{} among the {} entries that go to it above", subject, f"{len(labels):,}")
    return text("{} {}", subject, listed(labels, "or"))


def _where(regions: Regions, statistic: Statistic, action: int) -> Text:
    pairs = zip(statistic.entries, regions.at_entries(statistic.entries), strict=True)
    labels = [entry.label for entry, decision in pairs if decision == action]
    is_run = statistic.symbol != INDEX and len(regions.spans(action)) <= 2
    if labels and not (is_run and len(labels) > 4):
        return _one_of(labels, statistic)
    return (regions.condition(action, statistic.symbol),)


def _toss(model: Model, regions: Regions, statistic: Statistic) -> Text:
    x, places = statistic.symbol, list[Text | Formula]()
    for coin in regions.coins:
        span = between(coin.low, x, coin.high, "<=") or text("anything is seen")
        places.append(compare(x, "=", coin.low) if coin.low == coin.high else span)
    lows = [coin.low for coin in regions.coins]
    labels = [entry.label for entry in statistic.entries if entry.value in lows]
    chance = regions.coins[0].chance
    return text(
        "{} {} with probability {} if {},",
        *("decide" if 1 in regions.decisions else "Decide", action_label(model, 1)),
        inline(chance) if isinstance(chance, Named) else chance,
        _one_of(labels, statistic) if labels else listed(places, "or"),
    )


def put_in_numbers(notes: Notes, model: Model, outcome: Outcome) -> Outcome:
    """Go through the named quantities again with the problem's values. `notes` must assume them."""
    notes.section("With the numbers")
    notes.say("We put in {}:", listed([compare(s, "=", v) for s, v in model.values.items()]))
    changes: dict[Formula, Formula] = dict(model.values.items())
    renamed: dict[Formula, Named] = {}
    definitions, notes.definitions = notes.definitions, ()
    for quantity, unit in definitions:
        written = quantity.definition.substitute(changes)
        length = unit and unit.substitute(changes)
        if written == quantity.definition:
            renamed[quantity] = notes.keep(quantity, unit)
        elif has_root(written, into_names=False):
            renamed[quantity] = notes.found(Named(quantity.label, written), length)
        else:
            working = notes.chain(quantity).equals(written).simplifies().evaluates(length)
            renamed[quantity] = notes.keep(Named(quantity.label, working.exact), length)
        changes[quantity] = _as_decimal(inline(renamed[quantity]))

    def numeric(formula: Formula) -> Formula:
        if isinstance(formula, Named):
            return renamed.get(formula) or Named(formula.label, numeric(formula.definition))
        return tidy(formula.substitute(changes))

    outcome = mapped(outcome, numeric)
    cuts = tuple(inline(t) if isinstance(t, Named) else t for t in outcome.regions.thresholds)
    shown = tuple(t if is_decimal(t) else notes.decimal(t, _unit(outcome)) or t for t in cuts)
    if cuts and len(set(shown)) == len(shown):
        box_rule(notes, model, replace(outcome.regions, thresholds=shown), outcome.statistic)
    return replace(outcome, regions=replace(outcome.regions, thresholds=cuts))


def _as_decimal(formula: Formula) -> Formula:
    """1.875 for 15/8, which reads better inside another fraction."""
    amount = amount_of(formula)
    return number(amount, decimal=True) if amount and terminating(amount, 5) else formula


def _unit(outcome: Outcome) -> Formula | None:
    return outcome.statistic.laws[0].scale if outcome.statistic.laws else None


def result_row(
    notes: Notes, words: str, quantity: Formula, unit: Formula | None = None
) -> tuple[Text, ...]:
    decimal = notes.decimal(quantity, unit)
    formula = quantity
    if isinstance(quantity, Named):
        definition = quantity.definition
        nodes = list(definition.walk(into_names=False))
        is_inexact = has_root(definition, into_names=False) or any(
            isinstance(n, Rounded) for n in nodes
        )
        is_hidden = is_inexact or len(nodes) > LONGEST_CELL
        formula = quantity if is_hidden else compare(quantity, "=", definition)
    return text(words), (formula,), (decimal,) if decimal else ()


def add_table(notes: Notes, rows: list[tuple[Text, ...]]) -> None:
    width = 3 if any(row[2] for row in rows) else 2
    header = text("Quantity"), text("Formula"), text("Value")
    notes.add(Table(header[:width], tuple(row[:width] for row in rows)))


def tabulate(notes: Notes, model: Model, outcome: Outcome) -> None:
    notes.section("Results")
    names = {d.quantity.definition: d.quantity for d in notes.definitions if d.unit is not None}
    cuts = (names.get(threshold, threshold) for threshold in outcome.regions.thresholds)
    is_listed = bool(outcome.statistic.entries)
    rows = [result_row(notes, "Threshold", cut, _unit(outcome)) for cut in cuts if not is_listed]
    hidden = {"risk"} if model.costs == zero_one(len(model.laws)) else set()
    for key, words in ROW_NAMES.items():
        if key in outcome.results and key not in hidden:
            place = 0 if key == "found" else len(rows)
            rows.insert(place, result_row(notes, words, outcome.results[key]))
    add_table(notes, rows)
    if model.roc or not model.is_binary:
        _confusion_table(notes, model, outcome)


def _confusion_table(notes: Notes, model: Model, outcome: Outcome) -> None:
    notes.say("The confusion table gives the probability of each decision, given the truth:")
    truths = [text("{} true", Hypothesis(j)) for j in range(len(model.laws))]
    rows = [
        (
            (action_symbol(model, action),),
            *((notes.decimal(cell) or _opened(cell),) for cell in row),
        )
        for action, row in enumerate(outcome.confusion)
    ]
    notes.add(Table((text("Decision"), *truths), tuple(rows)))


def _opened(cell: Formula) -> Formula:
    return cell.definition if isinstance(cell, Named) else cell


def report_verification(notes: Notes) -> None:
    """Say how the steps were checked, and what was taken on trust."""
    decimals = sum(step.is_rounding for step in notes.steps)
    proved = sum(step.status == "proved" for step in notes.steps)
    sampled = len(notes.steps) - proved - decimals
    counts = [
        (proved, "proved by algebra"),
        (sampled, "checked numerically (marked † where shown)"),
        (decimals, "rounded, with interval arithmetic"),
    ]
    parts = [text("{} {}", str(count), how) for count, how in counts if count]
    notes.section("Verification")
    if parts:
        notes.say("Each step was checked by machine: {}.", listed(parts))
    else:
        notes.say("There was no step to check.")
    if notes.quoted:
        notes.say("Quoted without proof: {}.", "; ".join(notes.quoted))
