"""The engine for scalar Gaussians. A rule yields a design for each case, which is then scored."""

from collections.abc import Callable, Iterator

from symdecide.derivation.notes import Notes
from symdecide.problems.model import Model
from symdecide.theory.boxes import box_rule
from symdecide.theory.detector import Design, Outcome
from symdecide.theory.engines.gaussian.actions import two_classes_many_actions
from symdecide.theory.engines.gaussian.given import given_region
from symdecide.theory.engines.gaussian.many_classes import many_classes
from symdecide.theory.engines.gaussian.minimax import minimax
from symdecide.theory.engines.gaussian.neyman_pearson import neyman_pearson
from symdecide.theory.engines.gaussian.ratio_test import ratio_test
from symdecide.theory.rates import score
from symdecide.theory.tails import TailMeasure

Rule = Callable[[Notes, Model], Iterator[Design]]
_BY_NAME: dict[str, Rule] = {"np": neyman_pearson, "minimax": minimax, "region": given_region}


def gaussian_outcomes(notes: Notes, model: Model) -> Iterator[Outcome]:
    for design in _rule_for(model)(notes, model):
        box_rule(notes, model, design.regions, design.statistic.symbol)
        yield score(model, TailMeasure(notes, design))


def _rule_for(model: Model) -> Rule:
    if model.rule in _BY_NAME:
        return _BY_NAME[model.rule]
    if len(model.laws) > 2:
        return many_classes
    return (
        two_classes_many_actions if len(model.costs) > 2 and model.rule == "bayes" else ratio_test
    )
