"""Two Gaussian vectors: the ratio, the rule's levels on it, and the error rates."""

from collections.abc import Iterator
from dataclasses import replace

import mpmath

from symdecide.errors import UnsupportedError
from symdecide.families.normal import STANDARD, Gaussian
from symdecide.formula.conditions import compare
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ONE, ZERO, Formula, Named, Symbol, call
from symdecide.mvn.pairs import Pair
from symdecide.problems.model import Model
from symdecide.theory.boxes import box_rule
from symdecide.theory.criteria.risk import derive_gamma, infinite_level_winner
from symdecide.theory.detector import Design, Outcome, Regions, Statistic, always
from symdecide.theory.engines.gaussian.neyman_pearson import at_false_alarm
from symdecide.theory.engines.gaussian.ratio_test import in_separation
from symdecide.theory.engines.gaussian.shapes import Flat
from symdecide.theory.engines.mvn import levels
from symdecide.theory.engines.mvn.floats import (
    computed,
    digits_for,
    exact_laws,
    has_symbols,
    level_of,
    pair_of,
    share_covariance,
    vector_laws,
)
from symdecide.theory.engines.mvn.llr import LABEL, Ratio, linear_ratio, name_conic, quadratic_ratio
from symdecide.theory.engines.mvn.matrices import VECTOR, MatrixNotes
from symdecide.theory.labels import RATE_NAMES, cell_label, posterior_label
from symdecide.theory.rates import overall, score
from symdecide.theory.tails import TailMeasure

RATIO = Symbol("L")
FEWEST_DIGITS = 3


def derive_ratio(notes: MatrixNotes, model: Model) -> tuple[Ratio, levels.Laws]:
    """The ratio, and its law under each hypothesis."""
    if not share_covariance(model.laws, notes.facts):
        return quadratic_ratio(notes, model), None if has_symbols(model.laws) else pair_of(
            model.laws
        )
    ratio = linear_ratio(notes, model)
    d = ratio.distance
    assert d is not None
    if notes.facts.is_zero(d.value):
        return Ratio(Named(LABEL, ZERO), ZERO), None
    notes.are_equal(d, ZERO)
    notes.facts = notes.facts.given(compare(d, ">", ZERO)).given(compare(1 / d, ">", ZERO))
    square = tidy(d**2)
    return ratio, (Gaussian(tidy(-square / 2), square, d), Gaussian(tidy(square / 2), square, d))


def two_classes(
    notes: MatrixNotes, model: Model
) -> Iterator[tuple[Outcome, levels.Laws, int | None]]:
    """Each case's outcome, the ratio's laws, and the digits of whatever is in floating point."""
    gamma = None
    if model.rule in ("ml", "map") or (model.rule == "bayes" and model.is_binary):
        notes.section("The criterion")
        gamma = derive_gamma(notes, model, model.rule)
    ratio, laws = derive_ratio(notes, model)
    if ratio.distance == ZERO:
        yield from ((outcome, None, None) for outcome in _alike(notes, model, gamma))
        return
    if gamma is not None:
        cuts: Iterator[levels.Cut] = iter([levels.at_level(gamma, model.ties)])
    elif model.rule == "bayes":
        cuts = levels.by_beliefs(notes, model)
    else:
        cuts = iter(
            [(levels.neyman_pearson if model.rule == "np" else levels.minimax)(notes, model, laws)]
        )
    for regions, results in cuts:
        notes.section("The decision regions")
        regions = _within_range(notes, regions, laws)
        if ratio.llr is not None:
            results = results | _in_components(model, ratio.llr)
            if vector_laws(model.laws)[0].dimension == 2 and len(regions.thresholds) == 1:
                name_conic(notes, ratio.llr, regions.thresholds[0])
        box_rule(notes, model, regions, RATIO)
        outcome, digits = _scored(notes, model, ratio, laws, regions, results)
        yield replace(outcome, statistic=Statistic(RATIO, ())), laws, digits


def _alike(notes: MatrixNotes, model: Model, gamma: Named | None) -> Iterator[Outcome]:
    """The two hypotheses are one distribution."""
    if gamma is None:
        raise UnsupportedError(
            "the two hypotheses are the same distribution: use ml or map, or make them differ"
        )
    flat = Flat(Named(LABEL, ZERO), Statistic(RATIO, (STANDARD, STANDARD)))
    winner = infinite_level_winner(gamma)
    for regions in flat.cut(notes, gamma, model.ties) if winner is None else [always(winner)]:
        box_rule(notes, model, regions, RATIO)
        results = {"gamma": gamma} | _in_components(model, flat.llr)
        yield replace(
            score(model, TailMeasure(notes, Design(flat.statistic, regions, results))),
            statistic=Statistic(RATIO, ()),
        )


def _within_range(notes: MatrixNotes, regions: Regions, laws: levels.Laws) -> Regions:
    """Drop the levels that a bounded ratio never crosses."""
    edge = laws.ratio_under[0].edge() if isinstance(laws, Pair) else None
    if edge is None or any(threshold.value.free_symbols for threshold in regions.thresholds):
        return regions
    bound, side = edge
    noise = mpmath.ldexp(abs(bound), -240)
    kept = [i for i, t in enumerate(regions.thresholds) if side * (bound - level_of(t)) > noise]
    if len(kept) == len(regions.thresholds):
        return regions
    notes.say(
        "The ratio is never {} {}, so a level beyond that is never crossed.",
        "above" if side > 0 else "below",
        computed(bound, 4),
    )
    start = 0 if side > 0 else len(regions.thresholds) - len(kept)
    inside = slice(start, start + len(kept))
    return Regions(
        regions.thresholds[inside],
        regions.decisions[start : start + len(kept) + 1],
        regions.owners[inside],
    )


def _in_components(model: Model, llr: Named) -> dict[str, Named]:
    p0, p1 = model.priors
    certain = {p0.value: ONE, p1.value: ZERO}.get(ZERO.value)
    posterior = certain or 1 / (1 + tidy(p0 / p1) * call("exp", -llr))
    return {"llr": llr, "posterior": Named(posterior_label(VECTOR, 1), posterior)}


def _scored(
    notes: MatrixNotes,
    model: Model,
    ratio: Ratio,
    laws: levels.Laws,
    regions: Regions,
    results: dict[str, Named],
) -> tuple[Outcome, int | None]:
    if isinstance(laws, tuple):
        assert ratio.distance is not None
        results = results | {"d_prime": Named(Symbol("dprime"), ratio.distance)}
        forms = at_false_alarm(model.alpha, ratio.distance) if model.alpha else {}
        if "gamma" in results and regions.thresholds and not model.alpha:
            forms = in_separation(ratio.distance, regions.thresholds[0])
        design = Design(Statistic(RATIO, laws), regions, results, forms)
        outcome = score(model, TailMeasure(notes, design))
        is_float = exact_laws(model.laws) is None
        return outcome, digits_for(_linear_error(model, ratio.distance)) if is_float else None
    notes.section("The error probabilities")
    if laws is None or any(threshold.value.free_symbols for threshold in regions.thresholds):
        notes.say("They have no closed form. Give `values` for the symbols to have them computed.")
        return Outcome(Statistic(RATIO, ()), regions, results), None
    confusion, digits = _confusion(model, laws, regions)
    notes.quote("the inversion of a moment generating function")
    notes.say(
        "In coordinates that make both covariances diagonal, the ratio is a sum of independent "
        "quadratics in standard normal variables. Its tails have no general closed form. They are "
        "computed from its moment generating function, to {} significant digits:",
        str(digits),
    )
    results = dict(results)
    for key, action, truth in (("p_fa", 1, 0), ("p_md", 0, 1), ("p_d", 1, 1)):
        label = notes.symbol(RATE_NAMES[key])
        results[key] = confusion[action][truth] = notes.found(
            Named(label, confusion[action][truth].definition)
        )
    results |= overall(notes, model, [results["p_fa"], results["p_md"]], confusion)
    return Outcome(Statistic(RATIO, ()), regions, results, tuple(map(tuple, confusion))), digits


def _linear_error(model: Model, distance: Formula) -> float:
    """An error in d is multiplied by about d² in a tail."""
    return pair_of(model.laws).roughness * (1 + float(distance.value) ** 2)


def _confusion(model: Model, pair: Pair, regions: Regions) -> tuple[list[list[Named]], int]:
    cuts = [float("-inf"), *(level_of(t) for t in regions.thresholds), float("inf")]
    table, error = [[0, 0] for _ in model.costs], 0.0
    for truth, form in enumerate(pair.ratio_under):
        tails = [form.tail(cut) for cut in cuts]
        for action, low, high in zip(regions.decisions, tails, tails[1:], strict=False):
            ends = (high.below, low.below) if high.below < low.above else (low.above, high.above)
            table[action][truth] = ends[0] - ends[1]
            doubt = sum(tail.error * min(tail.above, tail.below) for tail in (low, high))
            error = max(error, float(doubt / table[action][truth]) if table[action][truth] else 0)
    if (digits := digits_for(error)) < FEWEST_DIGITS:
        raise UnsupportedError(
            f"in floating point, the error rates would have only {digits} right digits: a "
            "covariance is nearly singular, or the means are huge beside the spreads. Rescale or "
            "centre x."
        )
    cells = [
        [Named(cell_label(model, a, j), computed(p, digits + 1)) for j, p in enumerate(row)]
        for a, row in enumerate(table)
    ]
    return cells, digits
