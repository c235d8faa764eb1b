"""The decision rule in words, for its box."""

from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import cast

from symdecide.derivation.blocks import Box, listed, text
from symdecide.derivation.notes import Notes, inline
from symdecide.formula.conditions import between, compare, is_condition
from symdecide.formula.displays import Text
from symdecide.formula.tree import INFINITY, Formula, Named, Symbol, X
from symdecide.problems.model import Model
from symdecide.theory.criteria import criterion_for
from symdecide.theory.criteria.rate_equation import RateCriterion
from symdecide.theory.criteria.risk import RiskCriterion, ratio_regions
from symdecide.theory.labels import action_label, ratio_label
from symdecide.theory.partition import Regions, alternating
from symdecide.theory.statistic import INDEX, Entry, Statistic

MOST_LISTED = 24
LONGEST_BOXED = 48  # nodes of a ratio that is written out


def box_rule(notes: Notes, model: Model, regions: Regions, about: Formula | Statistic) -> None:
    """`about` is what is compared with the thresholds."""
    chosen = list(dict.fromkeys(regions.decisions))

    def line(action: int, end: str) -> Text:
        where = _where(regions, about, action)
        return text("Decide {} if {}" + end, action_label(model, action), where)

    if regions.randomisation:
        lines = [line(1, ",")] if 1 in chosen else []
        lines.append(_randomisation(model, regions, about))
        lines.append(text("and decide {} otherwise.", action_label(model, 0)))
    elif len(chosen) == 1:
        lines = [text("Always decide {}.", action_label(model, chosen[0]))]
    elif model.is_binary:
        lines = [line(1, ","), text("and {} otherwise.", action_label(model, 0))]
    else:
        lines = [line(action, ".") for action in chosen]
    notes.add(Box(tuple(lines)))
    unused = [action_label(model, a) for a in range(len(model.costs)) if a not in chosen]
    if unused and len(chosen) > 1:
        notes.say("{} {} never chosen.", listed(unused), "are" if len(unused) > 1 else "is")


def box_by_ratio(
    notes: Notes,
    model: Model,
    ratio: Formula | None,
    results: dict[str, Named],
    llr_regions: Regions | None = None,
) -> None:
    """Box a rule that is plainest in the log-likelihood ratio itself, written as `ratio`."""
    criterion = criterion_for(model)
    is_short = ratio is not None and ratio.size(into_names=False) <= LONGEST_BOXED
    subject = ratio if ratio is not None and is_short else ratio_label(model)
    gamma = inline(results["gamma"]) if "gamma" in results else Symbol("gamma")
    if model.is_binary or (len(model.laws) == 2 and "gamma" in results):
        regions = ratio_regions(gamma, model.ties)
        if isinstance(criterion, RateCriterion):
            regions = alternating((gamma,), 0, int(gamma == INFINITY))
            rho = results.get("randomisation")
            regions = replace(regions, randomisation=rho, randomised=((gamma, gamma),))
        box_rule(notes, model, regions, subject)
    elif llr_regions is not None:
        box_rule(notes, model, llr_regions, ratio_label(model))
    elif isinstance(criterion, RiskCriterion):
        notes.add(Box((text(criterion.instruction),)))


def _one_of(labels: list[Formula], statistic: Statistic) -> Text:
    subject = text("{} is", statistic.symbol)
    if statistic.symbol == INDEX:
        subject = text("{} is", X) if statistic.components > 1 else text("the counts are")
    elif any(map(is_condition, labels)):
        equations = (c if is_condition(c) else compare(statistic.symbol, "=", c) for c in labels)
        return listed(list(equations), "or")
    return text("{} {}", subject, listed(labels, "or"))


def _where(regions: Regions, statistic: Formula | Statistic, action: int) -> Text:
    if isinstance(statistic, Formula):
        return (regions.condition(action, statistic),)
    if not statistic.entries:
        return _where(regions, statistic.symbol, action)
    pairs = zip(statistic.entries, statistic.decisions(regions), strict=True)
    runs = [[e for e, _ in run] for a, run in groupby(pairs, itemgetter(1)) if a == action]
    labels = [entry.label for run in runs for entry in run]
    conditions = sum(map(is_condition, labels))
    is_short = len(labels) <= 4 and not conditions
    if statistic.symbol == INDEX or conditions == len(labels) or is_short:
        return _one_of(labels, statistic)
    return listed([_span(run, statistic.symbol) for run in runs], "or")


def _span(run: list[Entry], x: Symbol) -> Formula:
    first, last = run[0].value, run[-1].value
    if is_condition(run[-1].label):  # it stands for all the values beyond it too
        return compare(x, ">=", first)
    return compare(first, "<=", x, "<=", last) if len(run) > 1 else compare(x, "=", first)


def _randomisation(model: Model, regions: Regions, about: Formula | Statistic) -> Text:
    x, rho = about if isinstance(about, Formula) else about.symbol, regions.randomisation
    places = [
        compare(x, "=", a) if a == b else between(a, x, b, "<=") or text("anything is seen")
        for a, b in regions.randomised
    ]
    where, lows = listed(places, "or"), [low for low, _ in regions.randomised]
    if isinstance(about, Statistic) and about.entries:
        where = _one_of([entry.label for entry in about.entries if entry.value in lows], about)
    verb = "decide" if 1 in regions.decisions else "Decide"
    shown = inline(cast(Named, rho))
    return text("{} {} with probability {} if {},", verb, action_label(model, 1), shown, where)
