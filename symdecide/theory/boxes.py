"""The decision rule in words, for its box."""

from symdecide.derivation.blocks import Box, Text, listed, text
from symdecide.derivation.notes import Notes, inline
from symdecide.formula.conditions import between, compare
from symdecide.formula.tree import Formula, Named, Symbol, X
from symdecide.problems.model import Model
from symdecide.theory.labels import action_label
from symdecide.theory.outcome import INDEX, Regions, Statistic

MOST_LISTED = 24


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
