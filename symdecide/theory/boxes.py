"""The decision rule in words, for its box."""

from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import cast

from symdecide.derivation.blocks import Box, Text, listed, text
from symdecide.derivation.notes import Notes, inline
from symdecide.formula.conditions import between, compare, is_condition
from symdecide.formula.tree import INFINITY, Formula, Named, Symbol, X
from symdecide.problems.model import Model
from symdecide.theory.criteria.risk import ratio_label
from symdecide.theory.detector import INDEX, Coin, Entry, Regions, Statistic, alternating, always
from symdecide.theory.labels import action_label

MOST_LISTED = 24
LONGEST_BOXED = 48  # nodes of a ratio that is written out


def box_rule(notes: Notes, model: Model, regions: Regions, about: Formula | Statistic) -> None:
    statistic = about if isinstance(about, Statistic) else Statistic(cast(Symbol, about), ())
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


def box_by_ratio(
    notes: Notes,
    model: Model,
    ratio: Formula | None,
    results: dict[str, Named],
    levels: Regions | None = None,
) -> None:
    """For a rule that is plainest in the log-likelihood ratio itself, written as `ratio`."""
    is_short = ratio is not None and len(list(ratio.walk(into_names=False))) <= LONGEST_BOXED
    subject = ratio if ratio is not None and is_short else ratio_label(model)
    level = inline(results["gamma"]) if "gamma" in results else Symbol("gamma")
    if model.is_binary or (len(model.laws) == 2 and "gamma" in results):
        chance, is_swept = results.get("randomisation"), model.rule in ("np", "minimax")
        regions = alternating((level,), 0, int(level == INFINITY) if is_swept else model.ties)
        coins = (Coin(level, level, chance),) if chance else ()
        is_settled = level.value.is_infinite and not is_swept
        regions = always(int(level != INFINITY)) if is_settled else replace(regions, coins=coins)
        box_rule(notes, model, regions, subject)
    elif levels is not None:
        box_rule(notes, model, levels, ratio_label(model))
    else:
        aims = {"ml": "Decide the class under which the data are most likely."}
        aims["map"] = "Decide the class that is most probable, given the data."
        other = "Take the action of least expected cost, given the data."
        notes.add(Box((text(aims.get(model.rule, other)),)))


def _one_of(labels: list[Formula], statistic: Statistic) -> Text:
    subject = text("{} is", statistic.symbol)
    if statistic.symbol == INDEX:
        subject = text("{} is", X) if statistic.components > 1 else text("the counts are")
    elif any(map(is_condition, labels)):
        equations = (c if is_condition(c) else compare(statistic.symbol, "=", c) for c in labels)
        return listed(list(equations), "or")
    return text("{} {}", subject, listed(labels, "or"))


def _where(regions: Regions, statistic: Statistic, action: int) -> Text:
    if not statistic.entries:
        return (regions.condition(action, statistic.symbol),)
    pairs = zip(statistic.entries, regions.at_entries(statistic.entries), strict=True)
    runs = [[e for e, _ in run] for a, run in groupby(pairs, itemgetter(1)) if a == action]
    labels = [entry.label for run in runs for entry in run]
    conditions = sum(map(is_condition, labels))
    if (
        statistic.symbol == INDEX
        or conditions == len(labels)
        or (len(labels) <= 4 and not conditions)
    ):
        return _one_of(labels, statistic)
    return listed([_span(run, statistic.symbol) for run in runs], "or")


def _span(run: list[Entry], x: Symbol) -> Formula:
    first, last = run[0].value, run[-1].value
    if is_condition(run[-1].label):  # it stands for all the values beyond it too
        return compare(x, ">=", first)
    return compare(first, "<=", x, "<=", last) if run[1:] else compare(x, "=", first)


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
