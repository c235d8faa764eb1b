"""Rules on the ratio itself, where no statistic has a known law or the symbols allow no more."""

from symdecide.derivation.notes import NeedsNumbersError, Notes
from symdecide.errors import UnsupportedError
from symdecide.formula.tree import ZERO, Named
from symdecide.problems.model import Matrix
from symdecide.theory.boxes import box_by_ratio
from symdecide.theory.criteria import Optimal
from symdecide.theory.criteria.base import Criterion
from symdecide.theory.criteria.given_region import GivenRegion
from symdecide.theory.criteria.rate_equation import RateCriterion
from symdecide.theory.criteria.risk import RiskCriterion, ratio_regions
from symdecide.theory.detector import Deferred
from symdecide.theory.engines.general.llr import derive_summed_ratio, plain_ratio
from symdecide.theory.error_probabilities import KnownMeasure, score
from symdecide.theory.posterior_regions import posterior_regions
from symdecide.theory.solved import SolvedCase


def numerical_case(notes: Notes, criterion: Optimal, gamma: Named | None) -> SolvedCase:
    model, llr_regions = criterion.model, None
    if model.has_symbols or model.values:
        raise NeedsNumbersError("no exact law of the likelihood ratio is known")
    from symdecide.theory.engines.general.numerical.results import estimated_case

    worse = criterion.forced_decision(notes.facts) if isinstance(criterion, RateCriterion) else None
    if worse is not None:
        raise UnsupportedError(
            f"with these costs the risk under H{worse} is the worse whatever is decided, so the "
            f"{model.rule} rule always decides H{worse}. Change the costs to get a test."
        )
    ratio = derive_summed_ratio(notes, model)
    if gamma is not None:
        llr_regions = ratio_regions(gamma, model.ties)
    elif criterion.weighs_costs and len(model.laws) == 2 and ZERO not in model.priors:
        llr_regions = next(posterior_regions(notes, model))
    results = plain_ratio(model) | ({"gamma": gamma} if gamma else {})
    return estimated_case(notes, criterion, ratio, llr_regions, results)


def deferred_case(notes: Notes, criterion: Criterion, cause: str, confusion: Matrix) -> SolvedCase:
    """The criterion and the ratio in symbols, with rates that are functions of them."""
    model, is_given = criterion.model, isinstance(criterion, GivenRegion)
    gamma = None if is_given else criterion.state(notes)
    ratio = derive_summed_ratio(notes, model)
    results = plain_ratio(model) | ({"gamma": gamma} if gamma else {})
    notes.section("The decision regions")
    notes.say(
        "In symbols the derivation ends here: {}. The error probabilities are left as functions of "
        "the symbols, which work out the regions numerically as soon as numbers are put in. Give "
        "`values` to see the thresholds.",
        cause,
    )
    if not is_given:
        box_by_ratio(notes, model, ratio, results)
    rule = criterion.detector() if isinstance(criterion, RiskCriterion) else Deferred()
    return score(model, KnownMeasure(notes, rule, confusion), results, {})
