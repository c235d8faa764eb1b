"""Why ML, MAP and Bayes are likelihood ratio tests, and the threshold gamma of each."""

from contextlib import nullcontext

from symdecide.derivation.notes import Notes
from symdecide.derivation.working import Working
from symdecide.errors import InputError
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied, Hypothesis
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ONE, ZERO, Formula, Named, Positive, Symbol, call, ln
from symdecide.problems.model import Model
from symdecide.theory.labels import DENSITY, data, likelihood, posterior_label

H0, H1 = Hypothesis(0), Hypothesis(1)


def beats(model: Model) -> str:
    """How the side of H1 compares where H1 is decided."""
    return ">=" if model.ties else ">"


def ratio_label(model: Model) -> Formula:
    head = "Lambda" if "L" in model.symbol_names else "L"
    return Applied(Symbol(head), (data(model),))


def opaque_ratio(model: Model) -> Named:
    """L(x), for any two densities."""
    return Named(ratio_label(model), ln(likelihood(model, 1) / likelihood(model, 0)))


def derive_gamma(notes: Notes, model: Model, rule: str) -> Named:
    """The level that the log-likelihood ratio must exceed. It is infinite if x does not matter."""
    stakes = model.stakes if rule == "bayes" else (ONE, ONE)
    priors = (ONE, ONE) if rule == "ml" else model.priors
    weights = [tidy(stake * prior) for stake, prior in zip(stakes, priors, strict=True)]
    f0, f1, relation = likelihood(model, 0), likelihood(model, 1), beats(model)
    working = _opening(notes, model, rule, stakes)
    weighted = compare(tidy(weights[1] * f1), relation, tidy(weights[0] * f0))
    working.rearranges(
        weighted,
        _evidence(model) if rule != "ml" else ONE,
        "Bayes' rule, times {}",
        _evidence(model),
    )
    signs = [notes.facts.sign(weight.value) or 0 for weight in weights]
    label = notes.symbol("gamma", "eta")
    if signs != [1, 1]:
        return _settled_beforehand(notes, model, signs, label)
    odds = tidy(weights[0] / weights[1])
    working.rearranges(
        compare(f1 / f0, relation, odds), 1 / (weights[1] * f0), "divide by a positive factor"
    )
    level = tidy(ln(odds))
    working.takes_logarithm(compare(ln(f1 / f0), relation, level), "the logarithm is increasing")
    notes.say(
        "This is a likelihood ratio test, {}: the left side is the log-likelihood ratio, and the "
        "level is",
        compare(ratio_label(model), relation, label),
    )
    return notes.define(label, level)


def _evidence(model: Model) -> Named:
    return Named(Applied(DENSITY, (data(model),)), Positive("evidence"))


def _opening(notes: Notes, model: Model, rule: str, stakes: tuple[Formula, Formula]) -> Working:
    relation, tie = beats(model), Hypothesis(model.ties)
    q0, q1 = (
        Named(posterior_label(data(model), j), prior * likelihood(model, j) / _evidence(model))
        for j, prior in enumerate(model.priors)
    )
    aim = {
        "ml": "The maximum-likelihood (ML) rule picks the hypothesis under which the data are more "
        "likely.",
        "map": "The maximum a posteriori (MAP) rule picks the hypothesis that is more probable "
        "given the data, which makes an error least likely.",
        "bayes": "The Bayes rule takes the decision of smaller expected cost, given the data.",
    }
    notes.say("{} A tie goes to {}, so it decides {} when", aim[rule], tie, H1)
    if rule == "ml":
        return notes.chain(compare(likelihood(model, 1), relation, likelihood(model, 0)))
    if rule == "map":
        return notes.chain(compare(q1, relation, q0))
    losses = [tidy(row[0] * q0 + row[1] * q1) for row in model.costs]
    working = notes.chain(compare(losses[0], relation, losses[1]))
    gathered = compare(tidy(stakes[1] * q1), relation, tidy(stakes[0] * q0))
    return working.rearranges(gathered, ONE, "collect the terms of each posterior")


def _settled_beforehand(notes: Notes, model: Model, signs: list[int], label: Symbol) -> Named:
    if signs == [-1, -1]:
        raise InputError(
            "costs: under both hypotheses the wrong decision costs less than the right one. The "
            "table is costs[decision][truth], as in [[0, miss], [false_alarm, 0]]; if its entries "
            "are gains, give it as `utilities`."
        )
    winner = model.ties if signs == [0, 0] else int(signs[1] > signs[0])
    notes.say(
        "The densities are positive, so this holds for {} observation: {} is decided whatever is "
        "seen. As a test of the log-likelihood ratio, its level is",
        *("every" if winner else "no", Hypothesis(winner)),
    )
    return notes.define(label, -INFINITY if winner else INFINITY)


def infinite_level_winner(gamma: Named) -> int | None:
    """The hypothesis that always wins, if gamma is infinite."""
    return {INFINITY: 0, -INFINITY: 1}.get(gamma.definition)


def derive_posterior(notes: Notes, model: Model, llr: Named) -> Named:
    """P(H1 | x), through the log-likelihood ratio."""
    (p0, p1), label = model.priors, posterior_label(data(model), 1)
    f0, f1, ratio = likelihood(model, 0), likelihood(model, 1), opaque_ratio(model)
    if notes.facts.is_zero(p0.value * p1.value):
        return Named(label, ZERO if notes.facts.is_zero(p1.value) else ONE)
    is_needless = model.rule in ("np", "minimax") and "priors" not in model.stated
    with notes.unwritten() if is_needless else nullcontext():
        notes.say("By Bayes' rule, the ratio also gives the posterior:")
        working = notes.chain(tidy(p1 * f1) / tidy(p0 * f0 + p1 * f1), label)
        working.equals(1 / (1 + tidy(tidy(p0 / p1) * call("exp", -ratio))))
    return Named(label, working.exact.substitute({ratio: llr}))
