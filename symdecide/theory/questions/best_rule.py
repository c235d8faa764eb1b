"""The best rule beside a rule of one's own."""

from dataclasses import replace

from symdecide.derivation.notes import Notes
from symdecide.errors import UnsupportedError
from symdecide.problems.model import Model
from symdecide.theory.detector import Outcome
from symdecide.theory.engines import outcomes_of
from symdecide.theory.labels import start_notes


def _is_solvable(notes: Notes, model: Model) -> bool:
    trial = start_notes(replace(model, facts=notes.facts))
    try:
        return all(outcome.statistic.laws for outcome in outcomes_of(trial, model))
    except UnsupportedError:
        return False


def beside_the_best(notes: Notes, model: Model, outcome: Outcome) -> Outcome:
    """Derive the best rule too. Its cases are its own, and do not split the given rule's."""
    best = replace(model, rule="bayes" if model.has_costs else "map", roc=False)
    if not (model.is_gaussian or _is_solvable(notes, best)):
        return outcome
    notes.section("The best rule, for comparison")
    notes.say(
        "We now derive the rule of least risk for the same priors and costs, and mark its results "
        "with a star."
    )
    key = "risk" if best.rule == "bayes" else "p_error"
    rivals = []
    with notes.subsections():
        for rival in outcomes_of(notes, best):
            notes.say("The given rule is worse by")
            excess = notes.define(notes.symbol("Delta"), outcome.results[key] - rival.results[key])
            rivals.append(
                (rival.results | {"excess_risk": excess}, notes.definitions, notes.conditions)
            )
    results, definitions, conditions = rivals[0]
    shared = ["llr", "posterior"]
    if conditions == notes.conditions or (model.values and len(rivals) == 1):
        notes.definitions = definitions
        shared += ["d_prime", "excess_risk"]
    return replace(
        outcome, results=outcome.results | {k: results[k] for k in shared if k in results}
    )
