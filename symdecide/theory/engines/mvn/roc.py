"""The operating characteristic of the likelihood ratio test between two Gaussian vectors."""

import mpmath

from symdecide.derivation.notes import NeedsNumbersError, Notes
from symdecide.formula.displays import Hypothesis
from symdecide.formula.tree import Named, Symbol
from symdecide.theory.engines.gaussian.roc import derive_characteristic
from symdecide.theory.engines.mvn.floats import computed
from symdecide.theory.engines.mvn.two_classes import RATIO, Laws
from symdecide.theory.statistic import Statistic
from symdecide.theory.threshold_family import Characteristic, Sweep


def vector_characteristic(notes: Notes, laws: Laws) -> Characteristic:
    if laws is None:
        raise NeedsNumbersError(
            "the ROC needs two different distributions, and numbers if their covariances differ"
        )
    notes.section("The operating characteristic of the likelihood ratio test")
    if isinstance(laws, tuple):
        return derive_characteristic(notes, Sweep(Statistic(RATIO, laws), 1))
    under_h0, under_h1 = laws.ratio_under
    notes.quote("the area under the ROC as the probability of a right ranking")
    notes.say(
        "The area under the ROC is the probability that the ratio is larger for a draw under {} "
        "than for one under {}. Their difference is again a sum of independent quadratics, which "
        "gives",
        *(Hypothesis(1), Hypothesis(0)),
    )
    auc = notes.found(Named(notes.symbol("AUC"), computed((under_h1 - under_h0).tail(0).above)))
    level = laws.level_where(lambda h0, h1: mpmath.log(h1.below) - mpmath.log(h0.above))
    notes.say(
        "False alarms and misses are as likely at one level, which is found numerically. There,"
    )
    eer = notes.found(Named(notes.symbol("EER"), computed(under_h0.tail(level).above)))
    return Characteristic(
        None, Symbol("gamma"), {"auc": auc, "eer": eer}, notes.conditions, notes.facts
    )
