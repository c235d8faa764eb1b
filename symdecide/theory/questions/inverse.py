"""Inverse questions: the samples, the separation or the prior that gives a stated result.

Each answers its question and returns the problem with the answer in place, to be solved as usual.
"""

from collections.abc import Callable
from dataclasses import replace

import mpmath

from symdecide.derivation.notes import NeedsNumbersError, Notes, inline
from symdecide.errors import InputError, UnsupportedError
from symdecide.formula.conditions import compare
from symdecide.formula.intervals import precise
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import (
    ONE,
    ZERO,
    Formula,
    Named,
    Symbol,
    call,
    mapped,
    spelled_out,
    symbols_in,
    whole,
)
from symdecide.notation import as_plain
from symdecide.problems.building import MOST_SAMPLES
from symdecide.problems.model import Model
from symdecide.theory.gaussian.given import given_region
from symdecide.theory.gaussian.neyman_pearson import for_false_alarm, neyman_pearson
from symdecide.theory.gaussian.rates import mass
from symdecide.theory.gaussian.ratio import derive_ratio, gaussians
from symdecide.theory.labels import prior_label, start_notes
from symdecide.theory.rules.minimax import prior_for_level

Answer = tuple[Model, Named]


def answer_question(notes: Notes, model: Model) -> Answer:
    assert model.find is not None
    return _QUESTIONS[model.find](notes, model)


def _require_numbers(model: Model, *formulas: Formula) -> None:
    parameters = [f for law in model.laws for f in (law.location, law.scale)]
    if any(formula.value.free_symbols for formula in (*parameters, *formulas)):
        raise NeedsNumbersError(
            f"find = '{model.find}' needs numbers: give `values` for the symbols"
        )


def _targets(notes: Notes, model: Model) -> tuple[Formula, Formula]:
    alpha, power = model.alpha, model.power
    assert alpha is not None and power is not None
    notes.say(
        "We ask for {} and {}.",
        compare(Symbol("P_FA"), "=", alpha),
        compare(Symbol("P_D"), ">=", power),
    )
    return alpha, power


def _needed_separation(notes: Notes, alpha: Formula, power: Formula) -> Named:
    label = notes.symbol("dstar")
    notes.say(
        "As is derived below, the best test has {}, which rises with the separation. It reaches "
        "the target at",
        compare(Symbol("P_D"), "=", call("Q", call("Qinv", alpha) - Symbol("dprime"))),
    )
    needed = notes.define(label, call("Qinv", alpha) - call("Qinv", power))
    notes.established(call("Q", call("Qinv", alpha) - needed), "=", power)
    return needed


def _separation(notes: Notes, model: Model) -> Answer:
    a, b = gaussians(model.laws)
    unknown = b.mean
    is_free = isinstance(unknown, Symbol) and unknown not in (
        *symbols_in(a.mean, a.variance, *model.assumed),
        *model.values,
    )
    if not is_free or a.variance.value != b.variance.value:
        raise UnsupportedError(
            "find = 'dprime' needs equal variances, and a symbol as the mean under H1 that is used "
            "nowhere else, as in N(0, 4) and N(A, 4). Or leave the hypotheses out."
        )
    notes.section("The separation needed")
    needed = _needed_separation(notes, *_targets(notes, model))
    mean = tidy(a.mean + a.averaged(model.samples).sd * needed)
    if mean != needed:
        notes.say("With the mean under the second hypothesis the larger, that asks for")
        mean = notes.define(unknown, mean, a.sd)
    notes.facts = notes.facts.given(compare(needed, ">", ZERO))
    return mapped(model, lambda formula: formula.substitute({unknown: mean})), needed


def _samples(notes: Notes, model: Model) -> Answer:
    notes.section("The samples needed")
    alpha, power = _targets(notes, model)
    _require_numbers(model, alpha, power)
    a, b = gaussians(model.laws)
    label = notes.symbol("n")
    if notes.facts.is_zero((a.variance - b.variance).value):
        if notes.facts.is_zero((a.mean - b.mean).value):
            raise InputError(
                "the hypotheses are the same, so no number of samples tells them apart"
            )
        needed = _needed_separation(notes, alpha, power)
        notes.say(
            "The separation of the sample mean grows as {}, so {} must be at least",
            call("sqrt", label),
            label,
        )
        least = notes.define(
            notes.symbol("n_min"), needed**2 * a.variance / tidy((b.mean - a.mean) ** 2), ONE
        )
        count = _least(lambda n: notes.facts.sign(n - least.value) != -1, precise(least.value))
        notes.say("The smallest such whole number is")
        notes.established(whole(count - 1), "<", least, "<=", whole(count))
    else:
        count = _search(notes, model, alpha, power)
    return replace(model, samples=whole(count)), notes.define(label, whole(count))


def _least(is_enough: Callable[[int], bool], guess: mpmath.mpf) -> int:
    """The least count that is enough, searched outward from a guess."""
    high = int(min(max(1, mpmath.ceil(guess)), MOST_SAMPLES))
    low, step = high - 1, 1
    while not is_enough(high):
        if high == MOST_SAMPLES:
            raise UnsupportedError(
                f"more than {MOST_SAMPLES:,} samples would be needed; ask for less"
            )
        low, high, step = high, min(high + step, MOST_SAMPLES), 2 * step
    while low > 0 and is_enough(low):
        low, high, step = max(0, low - step), low, 2 * step
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high


def _detection_with(model: Model, count: int, alpha: Formula) -> Formula:
    """P_D of the Neyman-Pearson test on so many samples."""
    model = replace(model, samples=whole(count))
    notes = start_notes(model)
    if count == 1:
        (design,) = neyman_pearson(notes, model)
        return mass(notes, design.statistic.laws[1], design.regions.spans(1))
    (sweep,) = derive_ratio(notes, model).sweeps(notes)
    threshold = for_false_alarm(sweep, alpha)
    assert threshold is not None
    return mass(notes, sweep.statistic.laws[1], sweep.regions(threshold).spans(1))


def _search(notes: Notes, model: Model, alpha: Formula, power: Formula) -> int:
    a, b = gaussians(model.laws)
    # The central limit theorem, applied to the log-likelihood ratio, gives the first guess.
    ratio, shift = b.variance / a.variance, (b.mean - a.mean) ** 2
    spread0 = (1 - 1 / ratio) ** 2 / 2 + shift * a.variance / b.variance**2
    spread1 = (ratio - 1) ** 2 / 2 + shift * b.variance / a.variance**2
    drift = (ratio + 1 / ratio - 2 + shift / a.variance + shift / b.variance) / 2
    reach = call("Qinv", alpha) * call("sqrt", spread0) - call("Qinv", power) * call(
        "sqrt", spread1
    )
    count = _least(
        lambda n: notes.facts.sign((_detection_with(model, n, alpha) - power).value) != -1,
        precise((reach**2 / drift**2 + 1).value),
    )
    notes.say(
        "More samples never lower the best test's detection probability, so we search, each time "
        "with the test that is derived below."
    )
    for n, relation in ((count - 1, "<"), (count, ">=")):
        if n:
            rate = Named(Symbol("P_D"), _detection_with(model, n, alpha))
            notes.established(rate, relation, power)
            notes.say(
                "With {} it is about {}.",
                compare(Symbol("n"), "=", whole(n)),
                notes.decimal(rate) or rate,
            )
    notes.say("So the smallest number of samples is")
    return count


def _prior(notes: Notes, model: Model) -> Answer:
    """The prior under which the given region is the MAP or Bayes region."""
    with notes.unwritten():
        shape = derive_ratio(notes, model)
        sweeps, designs = list(shape.sweeps(notes)), list(given_region(notes, model))
    if len(sweeps) > 1 or len(designs) > 1:
        raise NeedsNumbersError(
            "find = 'prior' needs the order of the parameters: add `assume` or `values`"
        )
    regions, statistic = designs[0].regions, designs[0].statistic
    alarm, miss = model.stakes
    if statistic.summand != shape.statistic.summand or notes.facts.sign((alarm * miss).value) != 1:
        raise UnsupportedError(
            "find = 'prior' needs a region on x (with several samples, on xbar, for equal "
            "variances), and wrong decisions that cost more than right ones"
        )
    llr = tidy(spelled_out(shape.llr))
    levels = [llr.substitute({shape.statistic.symbol: t}) for t in regions.thresholds]
    same_form = regions.decisions == sweeps[0].regions(ONE).decisions
    if not same_form or not notes.facts.is_zero((levels[0] - levels[-1]).value):
        form = as_plain(spelled_out(sweeps[0].condition(Symbol("t"))))
        raise InputError(
            f"no prior makes this region the best: every Bayes rule here is of the form {form}"
        )
    notes.section("The prior that makes the rule the best")
    assert model.region is not None
    notes.say(
        "The rule {} cuts the log-likelihood ratio, which is derived below, at the level",
        model.region,
    )
    gamma = notes.name(notes.chain(levels[0], notes.symbol("gamma0")).simplifies())
    notes.say("The best rule has that level when the priors are")
    prior = notes.define(prior_label(0), prior_for_level(model, inline(gamma)))
    priors = inline(prior), inline(notes.define(prior_label(1), 1 - inline(prior)))
    notes.say("With these priors, we now derive that rule.")
    rule = "bayes" if model.has_costs else "map"
    return replace(model, priors=priors, rule=rule, region=None, ties=regions.owners[0]), prior


_QUESTIONS: dict[str, Callable[[Notes, Model], Answer]] = {
    "samples": _samples,
    "dprime": _separation,
    "prior": _prior,
}
