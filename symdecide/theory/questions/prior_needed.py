"""The prior under which a given region is the MAP or Bayes region."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

import sympy as sp

from symdecide.derivation.notes import NeedsNumbersError, Notes, inline
from symdecide.errors import InputError, UnsupportedError
from symdecide.formula.branches import settled
from symdecide.formula.collecting import merged_logarithms
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ONE, Formula, Named, Symbol, X, spelled_out
from symdecide.notation import as_plain
from symdecide.problems.model import Model
from symdecide.theory.criteria.minimax import prior_for_level
from symdecide.theory.detector import Regions
from symdecide.theory.engines import outcomes_of
from symdecide.theory.engines.gaussian.given import given_region
from symdecide.theory.engines.gaussian.llr import derive_ratio
from symdecide.theory.labels import prior_label

Case = TypeVar("Case")


def prior_needed(notes: Notes, model: Model) -> tuple[Model, Named]:
    assert model.region is not None
    if notes.facts.sign(sp.Mul(*(stake.value for stake in model.stakes))) != 1:
        raise UnsupportedError(
            "find = 'prior' needs wrong decisions that cost more than right ones"
        )
    with notes.unwritten():
        regions, level = (_gaussian_level if model.is_gaussian else _general_level)(notes, model)
    notes.section("The prior that makes the rule the best")
    notes.say(
        "The rule {} cuts the log-likelihood ratio, which is derived below, at the level",
        model.region,
    )
    gamma = notes.name(notes.chain(level, notes.symbol("gamma0")).simplifies())
    notes.say("The best rule has that level when the priors are")
    prior = notes.define(prior_label(0), prior_for_level(model, inline(gamma)))
    priors = inline(prior), inline(notes.define(prior_label(1), 1 - inline(prior)))
    notes.say("With these priors, we now derive that rule.")
    return _best_rule(model, priors, regions), prior


def _best_rule(model: Model, priors: tuple[Formula, ...], regions: Regions) -> Model:
    rule = "bayes" if model.has_costs else "map"
    return replace(model, priors=priors, rule=rule, region=None, ties=regions.owners[0])


def _only(cases: Iterable[Case]) -> Case:
    first, *others = cases
    if others:
        raise NeedsNumbersError(
            "find = 'prior' needs the order of the parameters: add `assume` or `values`"
        )
    return first


def _gaussian_level(notes: Notes, model: Model) -> tuple[Regions, Formula]:
    shape = derive_ratio(notes, model)
    sweep, design = _only(shape.sweeps(notes)), _only(given_region(notes, model))
    if design.statistic.summand != shape.statistic.summand:
        raise UnsupportedError(
            "find = 'prior' needs a region on x or, with several samples and equal variances, on "
            "xbar"
        )
    llr, regions = tidy(spelled_out(shape.llr)), design.regions
    levels = [llr.substitute({shape.statistic.symbol: t}) for t in regions.thresholds]
    same_form = regions.decisions == sweep.regions(ONE).decisions
    if not same_form or not notes.facts.is_zero((levels[0] - levels[-1]).value):
        form = as_plain(spelled_out(sweep.condition(Symbol("t"))))
        raise InputError(
            f"no prior makes this region the best: every Bayes rule here is of the form {form}"
        )
    return regions, levels[0]


def _general_level(notes: Notes, model: Model) -> tuple[Regions, Formula]:
    """The ratio at a threshold suggests the prior, and solving with it shows whether it is one."""
    from symdecide.theory.comparisons import known_side
    from symdecide.theory.engines.general.given_region import given_designs
    from symdecide.theory.engines.general.llr import cancelled_ratio

    design = _only(given_designs(notes, model))
    statistic, regions = design.statistic, design.regions
    ratio = None if statistic.is_discrete else cancelled_ratio(statistic.laws, facts=notes.facts)
    if ratio is None or not regions.thresholds:
        raise UnsupportedError(
            "find = 'prior' needs a continuous observation and a threshold within its range. For "
            "counts a whole range of priors gives one rule: solve with symbols as priors to see it."
        )
    for threshold in regions.thresholds:
        at_threshold = ratio.substitute({X: threshold})
        level = merged_logarithms(settled(at_threshold, lambda gap: notes.facts.sign(gap.value)))
        if level.value.is_infinite:
            continue
        prior = prior_for_level(model, level)
        best = _only(outcomes_of(notes, _best_rule(model, (prior, 1 - prior), regions)))
        pairs = zip(best.regions.thresholds, regions.thresholds, strict=False)
        is_same = best.regions.decisions == regions.decisions and all(
            known_side(notes.facts, a, b) == 0 or notes.facts.is_zero((a - b).value)
            for a, b in pairs
        )
        if is_same and best.statistic.summand == statistic.summand:
            return regions, level
    raise InputError(
        "no one prior makes this region the best: the likelihood ratio is not above one level "
        "inside it and below that level outside"
    )
