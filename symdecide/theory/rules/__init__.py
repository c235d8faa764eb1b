"""The rules. Each takes the notes and the model, and yields a design for each case."""

from collections.abc import Callable, Iterator

from symdecide.derivation.notes import Notes
from symdecide.problems.model import Model
from symdecide.theory.outcome import Design
from symdecide.theory.rules.actions import two_classes_many_actions
from symdecide.theory.rules.classes import many_classes
from symdecide.theory.rules.given import given_region
from symdecide.theory.rules.minimax import minimax
from symdecide.theory.rules.neyman_pearson import neyman_pearson
from symdecide.theory.rules.ratio_test import ratio_test

Rule = Callable[[Notes, Model], Iterator[Design]]
_BY_NAME: dict[str, Rule] = {"np": neyman_pearson, "minimax": minimax, "region": given_region}


def rule_for(model: Model) -> Rule:
    if model.rule in _BY_NAME:
        return _BY_NAME[model.rule]
    if len(model.laws) > 2:
        return many_classes
    return (
        two_classes_many_actions if len(model.costs) > 2 and model.rule == "bayes" else ratio_test
    )
