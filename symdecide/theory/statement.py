"""The opening of a derivation: the model, and all that is assumed."""

from itertools import groupby

from symdecide.derivation.blocks import Table, listed, text
from symdecide.derivation.notes import Notes
from symdecide.formula.conditions import compare
from symdecide.formula.displays import SAMPLE
from symdecide.formula.tree import ONE, Named, X, total
from symdecide.problems.entries import negated
from symdecide.problems.model import Model
from symdecide.theory.labels import action_label, likelihood_label, prior_label, truth_label

_RULES = {
    "ml": "Maximum-likelihood decision",
    "map": "Maximum a posteriori decision",
    "bayes": "Decision of least Bayes risk",
    "np": "Neyman–Pearson test",
    "minimax": "Minimax test",
    "region": "Error rates of a given rule",
    "table": "The best action for a belief",
}
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight"}


def count_word(count: int) -> str:
    return _COUNTS.get(count, str(count))


def title_of(model: Model) -> str:
    classes = f": {count_word(len(model.laws))} Gaussians" if model.laws else ""
    return model.title or _RULES[model.rule] + classes


def state_problem(notes: Notes, model: Model) -> None:
    notes.section("The model")
    if model.laws:
        _state_hypotheses(notes, model)
        if model.find != "prior":
            _state_priors(notes, model)
    if model.stated & {"costs", "utilities"}:
        _state_costs(notes, model)
    if model.assumed:
        notes.say("We assume {}.", listed(list(model.assumed)))
    for reason, group in groupby(model.implied, key=lambda requirement: requirement.reason):
        notes.say(
            "Since {}, {}.", reason, listed([requirement.comparison for requirement in group])
        )


def _state_hypotheses(notes: Notes, model: Model) -> None:
    count, x = count_word(len(model.laws)), X if model.samples == ONE else SAMPLE
    if model.samples == ONE:
        notes.say("We observe {}, which is drawn under one of {} hypotheses.", X, count)
    else:
        notes.say(
            "We observe {} independent samples {}, all drawn under the same one of {} hypotheses.",
            *(model.samples, SAMPLE, count),
        )
    notes.say("The second parameter of each normal distribution is its variance:")
    laws = list(enumerate(model.laws))
    notes.show(
        *(text("{}: {}", truth_label(model, j), compare(x, "~", law.written())) for j, law in laws)
    )
    if len(laws) == 2:
        notes.say("Their densities are")
        densities = [Named(likelihood_label(X, j), law.density(X)) for j, law in laws]
        notes.show(*(compare(density, "=", density.definition) for density in densities))


def _state_priors(notes: Notes, model: Model) -> None:
    if "priors" not in model.stated:
        notes.say("No priors are given, so the hypotheses count as equally likely.")
        return
    priors = listed([compare(prior_label(j), "=", p) for j, p in enumerate(model.priors)])
    if any(prior.value in model.facts.definitions for prior in model.priors):
        notes.say("The priors are {}, with {}.", priors, compare(total(model.priors), "=", ONE))
    else:
        notes.say("The priors are {}.", priors)


def _state_costs(notes: Notes, model: Model) -> None:
    is_utility = "utilities" in model.stated
    kind = "utility" if is_utility else "cost"
    notes.say("The {} of each decision (a row) depends on the truth (a column):", kind)
    truths = [text("{} true", truth_label(model, j)) for j in range(len(model.priors))]
    rows = [
        (text("decide {}", action_label(model, action)), *((entry,) for entry in row))
        for action, row in enumerate(negated(model.costs) if is_utility else model.costs)
    ]
    notes.add(Table((text(kind.capitalize()), *truths), tuple(rows)))
    if is_utility:
        notes.say(
            "We take minus the utility as the cost, so that the least cost is the most utility."
        )
