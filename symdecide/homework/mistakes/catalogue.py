"""The slips that students make, each as one broken step. The likelier come first."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from operator import mul

from symdecide.homework.mistakes import counts, misreading, thresholds
from symdecide.homework.mistakes.mistake import Bell, Slip, Stakes
from symdecide.homework.verdict import CUTS, PROBABILITIES, RATES
from symdecide.problems.model import Model

ROOT2, LN10 = math.sqrt(2), math.log(10)
ERRORS = ("p_fa", "p_md", "p_d")
GAUSSIAN, DISCRETE = ("gaussian",), ("discrete",)
DENSITIES, OTHERS = ("gaussian", "continuous"), ("continuous", "discrete")


def _swapped_priors(stakes: Stakes) -> Stakes:
    return stakes._replace(priors=stakes.priors[::-1])


def _swapped_errors(stakes: Stakes) -> Stakes:
    (c00, c01), (c10, c11) = stakes.costs
    return stakes._replace(costs=[[c00, c10], [c01, c11]])


def _swapped_costs(stakes: Stakes) -> Stakes:
    return stakes._replace(costs=[row[::-1] for row in stakes.costs[::-1]])


def _free_when_right(stakes: Stakes) -> Stakes:
    rows = enumerate(stakes.costs)
    return stakes._replace(costs=[[c * (i != j) for j, c in enumerate(row)] for i, row in rows])


def _unweighted(stakes: Stakes) -> Stakes:
    return stakes._replace(priors=[1.0] * len(stakes.priors))


def _only(truth: int, weighted: bool) -> Callable[[Stakes], Stakes]:
    def change(stakes: Stakes) -> Stakes:
        priors = stakes.priors if weighted else [1.0] * len(stakes.priors)
        return stakes._replace(priors=[p * (j == truth) for j, p in enumerate(priors)])

    return change


def _spread(change: Callable[[float, float], float]) -> Callable[[Bell], Bell]:
    """A change of the standard deviation of one sample, or of their mean."""
    return lambda bell: bell._replace(sd=change(bell.sd, bell.samples))


def _mean(change: Callable[[Bell], float]) -> Callable[[Bell], Bell]:
    return lambda bell: bell._replace(mean=change(bell))


def _wrong_spread(name: str, change: Callable[[float, float], float]) -> Iterator[Slip]:
    """The slip in the rule alone, in its error rates alone, and all the way through."""
    wrong = _spread(change)
    yield Slip(name, design=wrong)
    yield Slip(name, tails=wrong)
    yield Slip(name, design=wrong, tails=wrong)


def _misread(name: str, change: Callable[[Model], Model]) -> Iterator[Slip]:
    """Another problem all the way through, in the rule alone, and in its error rates alone."""
    yield Slip(name, misread=change, mistailed=change, only=RATES, kinds=OTHERS)
    yield Slip(name, misread=change, kinds=OTHERS)
    yield Slip(name, mistailed=change, kinds=OTHERS)


def _of_level(name: str, level: Callable[[float], float]) -> Iterator[Slip]:
    """Some slip of the level gives almost any whole-number cut, so there it is no evidence."""
    yield Slip(name, level=level, kinds=DENSITIES)
    yield Slip(name, level=level, only=("gamma",), kinds=DISCRETE)


def _other(name: str, **instead: str) -> Iterator[Slip]:
    """Another quantity in place of the one that is asked for. A leading 1- takes its complement."""
    for asked, given in instead.items():
        yield Slip(name, result=_lookup(given), only=(asked,))


def _lookup(given: str) -> Callable[[float, Callable[[str], float]], float]:
    return lambda _, rate: 1 - rate(given[2:]) if given.startswith("1-") else rate(given)


def _log10_term(ratio: float, term: float, _: float) -> float:
    return ratio - term + term / LN10


SLIPS: tuple[Slip, ...] = (
    Slip("ties-swapped", ties=True, only=ERRORS, kinds=OTHERS),
    *(
        Slip("not-randomised", zone=thresholds.untossed(to), only=("region", *RATES))
        for to in (0, 1)
    ),
    Slip("wrong-tail", zone=thresholds.other_chance, only=("region", *RATES)),
    Slip("chance-not-divided", result=lambda p, of: p * of("toss"), only=("randomisation",)),
    *(
        Slip("off-by-one", zone=thresholds.stepped(step, which), kinds=DISCRETE)
        for which in (slice(None), slice(1), slice(-1, None))
        for step in (-1, 1)
    ),
    *_misread("rate-for-mean", misreading.inverted),
    Slip("counted-from-zero", zone=counts.without_successes(-1), kinds=DISCRETE),
    Slip("counted-from-zero", zone=counts.without_successes(1), only=RATES, kinds=DISCRETE),
    Slip("counted-from-zero", shift=counts.successes, only=("llr",), kinds=DISCRETE),
    Slip("priors-ignored", stakes=Stakes.equally_likely),
    Slip("priors-ignored", weights=Stakes.equally_likely),
    Slip("priors-ignored", stakes=Stakes.equally_likely, weights=Stakes.equally_likely),
    Slip("priors-swapped", stakes=_swapped_priors),
    Slip("priors-swapped", weights=_swapped_priors),
    Slip("priors-swapped", stakes=_swapped_priors, weights=_swapped_priors),
    Slip("priors-used", stakes=lambda stakes: stakes, uses_priors=True),
    Slip("costs-ignored", stakes=Stakes.zero_one),
    Slip("costs-swapped", stakes=_swapped_costs),
    Slip("costs-swapped", stakes=_swapped_errors),
    Slip("costs-swapped", weights=_swapped_errors),
    Slip("costs-swapped", stakes=_swapped_errors, weights=_swapped_errors),
    Slip("correct-costs-dropped", stakes=_free_when_right),
    Slip("correct-costs-dropped", weights=_free_when_right),
    Slip("wrong-tail", result=lambda p, _: 1 - p, only=PROBABILITIES),
    Slip("wrong-tail", alpha=lambda alpha: 1 - alpha),
    Slip("region-complement", zone=thresholds.complement, only=("region", *RATES)),
    *_other("fa-md-swapped", p_fa="p_md", p_md="p_fa", p_d="1-p_fa"),
    *_other("fa-md-swapped", p_fa="p_d", p_d="p_fa"),
    Slip("fa-md-swapped", zone=thresholds.from_other_law, only=CUTS),
    *(Slip("one-sided", zone=thresholds.one_side(side)) for side in (1, 0)),
    Slip("one-sided", zone=thresholds.one_tail),
    *_wrong_spread("variance-for-sigma", lambda sd, n: sd**2 * math.sqrt(n)),
    *_wrong_spread("variance-for-sigma", lambda sd, n: sd**2),
    *_wrong_spread("sigma-for-variance", lambda sd, n: math.sqrt(sd / math.sqrt(n))),
    *_wrong_spread("forgot-n", lambda sd, n: sd * math.sqrt(n)),
    *_misread("sigma-for-variance", misreading.with_sigma_squared),
    *_misread("forgot-n", misreading.with_one_sample),
    Slip("forgot-n", ratio=lambda ratio, _, n: ratio / n),
    Slip("forgot-n", ratio=lambda ratio, term, n: ratio - term + term / n),
    *_wrong_spread("n-for-sqrt-n", lambda sd, n: sd / math.sqrt(n)),
    *_wrong_spread("n-for-sqrt-n", lambda sd, n: sd * n**0.25),
    *(Slip("sum-for-mean", zone=thresholds.times_samples(power), only=CUTS) for power in (1, -1)),
    *_of_level("log-not-taken", math.exp),
    Slip("log-not-taken", ratio=lambda ratio, *_: math.exp(ratio), only=("llr",)),
    *_of_level("log10", lambda level: level / LN10),
    Slip("log10", ratio=_log10_term, kinds=DENSITIES),
    Slip("log10", ratio=_log10_term, level=lambda level: level / LN10, kinds=DENSITIES),
    Slip("log10", ratio=lambda ratio, *_: ratio / LN10, only=("llr",)),
    Slip("log-term-dropped", ratio=lambda ratio, term, _: ratio - term, kinds=DENSITIES),
    Slip("log-term-sign", ratio=lambda ratio, term, _: ratio - 2 * term, kinds=DENSITIES),
    Slip("squared-threshold", zone=thresholds.with_radius(lambda r: r**2), kinds=DENSITIES),
    Slip("squared-threshold", zone=thresholds.squared, kinds=DENSITIES),
    Slip("errors-unweighted", weights=_unweighted),
    *_other("error-for-risk", risk="p_error"),
    *_other("risk-for-error", p_error="risk"),
    Slip("alpha-halved", alpha=lambda alpha: alpha / 2),
    Slip("alpha-not-halved", alpha=lambda alpha: alpha * 2),
    Slip("hypotheses-swapped", ratio=lambda ratio, *_: -ratio, only=("llr", "region")),
    *_of_level("hypotheses-swapped", lambda level: -level),
    Slip("hypotheses-swapped", zone=thresholds.complement, only=("region",)),
    Slip("hypotheses-swapped", result=lambda area, _: 1 - area, only=("auc",)),
    Slip("missing-half", ratio=lambda ratio, term, _: ratio + term, kinds=DENSITIES),
    Slip("missing-half", ratio=lambda ratio, term, _: 2 * ratio - term, kinds=DENSITIES),
    Slip("missing-half", ratio=lambda ratio, *_: 2 * ratio, only=("llr",), kinds=DENSITIES),
    Slip("missing-half", result=lambda p, _: 2 * p, only=(*PROBABILITIES, "risk"), kinds=DENSITIES),
    *(
        Slip("missing-half", level=partial(mul, factor), only=(*CUTS, *RATES), kinds=GAUSSIAN)
        for factor in (2, 0.5)
    ),
    Slip("missing-half", tails=_spread(lambda sd, _: sd / 2)),
    Slip("missing-half", zone=thresholds.doubled, only=CUTS, kinds=GAUSSIAN),
    Slip("missing-sqrt2", tails=_spread(lambda sd, _: sd * ROOT2)),
    Slip("missing-sqrt2", tails=_spread(lambda sd, _: sd / ROOT2)),
    Slip("missing-sqrt2", zone=thresholds.with_radius(lambda r: r / ROOT2), kinds=GAUSSIAN),
    Slip("missing-sqrt2", zone=thresholds.with_radius(lambda r: r * ROOT2), kinds=GAUSSIAN),
    Slip("assumed-zero-mean", zone=thresholds.from_zero, kinds=GAUSSIAN),
    Slip("assumed-zero-mean", zone=thresholds.null_at_zero, only=CUTS, kinds=GAUSSIAN),
    Slip("assumed-zero-mean", tails=_mean(lambda law: 0.0), only=RATES, kinds=GAUSSIAN),
    Slip("assumed-zero-mean", design=_mean(lambda law: law.mean - law.null_mean), kinds=GAUSSIAN),
    Slip("constant-dropped", drops_constant=True, only=("llr",)),
    *(
        Slip("assumed-symmetric", zone=thresholds.about_zero(radius), kinds=DENSITIES)
        for radius in (lambda _, high: high, lambda low, _: low, lambda low, high: (high - low) / 2)
    ),
    *_other("assumed-symmetric", p_md="p_fa", p_error="p_fa"),
    Slip("midpoint-guess", zone=thresholds.midpoint, kinds=DENSITIES),
    Slip("percent-scale", result=lambda p, _: p / 100, only=PROBABILITIES),
    Slip("percent-scale", result=lambda p, _: p * 100, only=PROBABILITIES),
    Slip("table-from-centre", result=lambda p, _: abs(0.5 - p), only=PROBABILITIES, kinds=GAUSSIAN),
    Slip("two-sided", zone=thresholds.both_sides, only=("region", "p_fa")),
    *(Slip("one-error-only", weights=_only(j, w)) for j in (0, 1) for w in (True, False)),
    Slip("not-standardised", tails=_spread(lambda sd, _: 1.0)),
    Slip("not-standardised", design=_spread(lambda sd, _: 1.0), only=CUTS),
    Slip("wrong-variance", tails=lambda bell: bell._replace(sd=bell.other_sd), only=ERRORS),
    Slip("gamma-for-threshold", zone=thresholds.at_level, only=CUTS, kinds=DENSITIES),
    *_other("gamma-for-threshold", gamma="threshold"),
    Slip("point-for-tail", mass=counts.nearest_value, only=RATES, kinds=DISCRETE),
    Slip("zero-term-dropped", mass=counts.without_zero, only=RATES, kinds=DISCRETE),
    Slip("coefficient-dropped", mass=counts.in_one_order, only=RATES, kinds=DISCRETE),
    *(
        Slip("normal-approximation", mass=counts.as_gaussian(half), only=RATES, kinds=OTHERS)
        for half in (0.5, 0, 1)
    ),
    *_misread("success-for-failure", misreading.with_failures),
)
