"""What every kind of observation shares: the losses, and the ratio of two densities."""

from symdecide.families.base import Law
from symdecide.families.independent import coordinates, joint_density
from symdecide.formula.branches import if_less
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ONE, ZERO, Call, Named, Symbol, X, ln
from symdecide.problems.entries import zero_one
from symdecide.problems.model import Matrix, Model
from symdecide.theory.criterion import ratio_label


def loss_weights(model: Model) -> Matrix:
    """What multiplies each likelihood in the loss of each action, under ML, MAP or Bayes."""
    costs = model.costs if model.rule == "bayes" else zero_one(len(model.laws))
    priors = (ONE,) * len(model.laws) if model.rule == "ml" else model.priors
    return tuple(tuple(tidy(c * p) for c, p in zip(row, priors, strict=True)) for row in costs)


def variables_of(law: Law) -> tuple[Symbol, ...]:
    return coordinates(law.dimension) if law.dimension > 1 else (X,)


def plain_ratio(model: Model) -> dict[str, Named]:
    """The log-likelihood ratio of one observation as it stands, if there are two hypotheses."""
    if len(model.laws) > 2 or model.samples != ONE:
        return {}
    f0, f1 = (joint_density(law, variables_of(law)) for law in model.laws)
    ratio = ln(f1 / f0)
    if any(isinstance(node, Call) and node.name == "ifless" for node in ratio.walk()):
        ratio = if_less(ZERO, f0, if_less(ZERO, f1, ratio, -INFINITY), INFINITY)
    return {"llr": Named(ratio_label(model), ratio)}
