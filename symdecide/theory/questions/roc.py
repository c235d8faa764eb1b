"""The operating characteristic of a problem, and the place of its own rule on it."""

from collections.abc import Iterator
from dataclasses import replace

from symdecide.derivation.notes import Notes
from symdecide.formula.displays import Hypothesis
from symdecide.formula.tidy import tidy
from symdecide.problems.model import Model
from symdecide.theory.detector import Outcome
from symdecide.theory.engines.gaussian.roc import gaussian_characteristics
from symdecide.theory.threshold_family import TESTS, Characteristic


def characteristics(
    notes: Notes, model: Model, test: str, is_sequel: bool = False
) -> Iterator[Characteristic]:
    """The characteristic of one kind of test, once for each case.

    In a sequel, the ratio has been derived above.
    """
    if model.is_gaussian:
        return gaussian_characteristics(notes, model, test, is_sequel)
    from symdecide.theory.engines.general.roc import general_characteristics

    return general_characteristics(notes, model, test)


def operating_point(notes: Notes, model: Model, outcome: Outcome) -> Outcome:
    """Precision and specificity of the rule itself. Its recall is P_D."""
    if not outcome.confusion:
        return outcome
    (p0, p1), results = model.priors, dict(outcome.results)
    notes.say("The recall is {}, and the specificity is", results["p_d"])
    results["specificity"] = notes.define(notes.symbol("TNR"), 1 - results["p_fa"])
    if not notes.facts.is_zero((p1 * results["p_d"]).value):
        notes.say(
            "The precision, the share of the decisions for {} that are right, is", Hypothesis(1)
        )
        p_d, alarms = results["p_d"], tidy(tidy(p0 / p1) * results["p_fa"])
        results["precision"] = notes.define(notes.symbol("PPV"), p_d / (p_d + alarms))
    return replace(outcome, results=results)


def stated_characteristics(notes: Notes, model: Model) -> Iterator[tuple[str, Characteristic]]:
    """With unequal variances the two kinds of test differ, and both are shown."""
    model = model.with_values()
    is_same = not model.is_gaussian or model.facts.is_zero(
        (model.laws[0].scale - model.laws[1].scale).value
    )
    for test in list(TESTS)[: 1 if is_same else 2]:
        with notes.assuming(notes.with_values):
            yield from ((test, case) for case in characteristics(notes, model, test, True))
