"""The slips that students make, each as one broken step. The likelier come first."""

import math
from collections.abc import Callable, Iterator

from symdecide.homework.scenes.zones import Zone
from symdecide.homework.slips.replay import Bell, Replay, Slip, Stakes, require
from symdecide.homework.verdict import PROBABILITIES, RATES

ROOT2, LN10 = math.sqrt(2), math.log(10)
ERRORS = ("p_fa", "p_md", "p_d")
CUTS = ("threshold", "region")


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


def _wrong_spread(name: str, change: Callable[[float, float], float]) -> Iterator[Slip]:
    """The slip in the rule alone, in its error rates alone, and all the way through."""
    wrong = _spread(change)
    yield Slip(name, design=wrong)
    yield Slip(name, tails=wrong)
    yield Slip(name, design=wrong, tails=wrong)


def _complement(_: Replay, zone: Zone) -> Zone:
    require(max(zone.decisions) < 2)
    return zone._replace(decisions=tuple(1 - decision for decision in zone.decisions))


def _one_side(side: int) -> Callable[[Replay, Zone], Zone]:
    def change(_: Replay, zone: Zone) -> Zone:
        require(len(zone.cuts) == 2 and max(zone.decisions) < 2)
        return Zone((zone.cuts[side],), zone.decisions[side : side + 2])

    return change


def _one_tail(replay: Replay, zone: Zone) -> Zone:
    """All of the Neyman-Pearson level goes into the upper tail."""
    require(replay.model.rule == "np" and zone.decisions == (1, 0, 1))
    return Zone((replay.of_law(0, "exceeded_with", replay.rate("p_fa", zone)),), (0, 1))


def _about_zero(radius: Callable[[float, float], float]) -> Callable[[Replay, Zone], Zone]:
    def change(_: Replay, zone: Zone) -> Zone:
        low, high = zone.cuts
        return zone._replace(cuts=(-abs(radius(low, high)), abs(radius(low, high))))

    return change


def _both_sides(replay: Replay, zone: Zone) -> Zone:
    (cut,), mean = zone.cuts, replay.bells()[0].mean
    radius = (cut - mean) * (1 if zone.decisions[-1] else -1)
    return Zone((mean - radius, mean + radius), (1, 0, 1)) if radius > 0 else Zone((), (1,))


def _radius(change: Callable[[float], float]) -> Callable[[Replay, Zone], Zone]:
    def changed(_: Replay, zone: Zone) -> Zone:
        low, high = zone.cuts
        centre, radius = (low + high) / 2, change((high - low) / 2)
        return zone._replace(cuts=(centre - radius, centre + radius))

    return changed


def _squared(replay: Replay, zone: Zone) -> Zone:
    """For the families whose ratio is linear in the square of a positive x."""
    require(len(zone.cuts) == 1 and replay.scene.support[0] == 0)
    return zone.moved(lambda cut: cut**2)


def _midpoint(replay: Replay, zone: Zone) -> Zone:
    (mean0, scale0), (mean1, scale1) = replay.scene.measures
    if mean0 != mean1:
        return Zone(((mean0 + mean1) / 2,), (0, 1) if mean1 > mean0 else (1, 0))
    middle = (scale0 + scale1) / 2
    cuts = (mean0 - middle, mean0 + middle)[-len(zone.cuts) :]
    require(len(cuts) == len(zone.cuts))
    return zone._replace(cuts=cuts)


def _from_zero(replay: Replay, zone: Zone) -> Zone:
    return zone.moved(lambda cut: cut - replay.scene.measures[0][0])


def _null_at_zero(replay: Replay, zone: Zone) -> Zone:
    """The means are 0 and mu1, or the threshold is measured from the midpoint."""
    require(len(zone.cuts) == 1 and replay.model.rule != "np")
    return zone.moved(lambda cut: cut - replay.bells()[0].mean / 2)


def _from_other_law(replay: Replay, zone: Zone) -> Zone:
    """The level is put on the misses."""
    require(replay.model.rule == "np" and len(zone.cuts) == 1)
    alpha = replay.rate("p_fa", zone)
    method = "undercut_with" if zone.decisions[-1] else "exceeded_with"
    return zone._replace(cuts=(replay.of_law(1, method, alpha),))


def _at_level(replay: Replay, zone: Zone) -> Zone:
    require(len(zone.cuts) == 1)
    return zone._replace(cuts=(replay.level(Slip("")),))


def _times_samples(power: int) -> Callable[[Replay, Zone], Zone]:
    return lambda replay, zone: zone.moved(lambda cut: cut * replay.samples**power)


def _other(name: str, **instead: str) -> Iterator[Slip]:
    """Another quantity in place of the one that is asked for. A leading 1- takes its complement."""
    for asked, given in instead.items():
        yield Slip(name, result=_lookup(given), only=(asked,))


def _lookup(given: str) -> Callable[[float, Callable[[str], float]], float]:
    return lambda _, rate: 1 - rate(given[2:]) if given.startswith("1-") else rate(given)


def _log10_term(ratio: float, term: float, _: float) -> float:
    return ratio - term + term / LN10


SLIPS: tuple[Slip, ...] = (
    Slip("priors-ignored", stakes=Stakes.equally_likely),
    Slip("priors-ignored", weights=Stakes.equally_likely),
    Slip("priors-ignored", stakes=Stakes.equally_likely, weights=Stakes.equally_likely),
    Slip("priors-swapped", stakes=_swapped_priors),
    Slip("priors-swapped", weights=_swapped_priors),
    Slip("priors-swapped", stakes=_swapped_priors, weights=_swapped_priors),
    Slip("priors-used", stakes=lambda stakes: stakes),
    Slip("costs-ignored", stakes=Stakes.zero_one),
    Slip("costs-swapped", stakes=_swapped_costs),
    Slip("costs-swapped", stakes=_swapped_errors),
    Slip("costs-swapped", weights=_swapped_errors),
    Slip("costs-swapped", stakes=_swapped_errors, weights=_swapped_errors),
    Slip("correct-costs-dropped", stakes=_free_when_right),
    Slip("correct-costs-dropped", weights=_free_when_right),
    Slip("wrong-tail", result=lambda p, _: 1 - p, only=PROBABILITIES),
    Slip("wrong-tail", alpha=lambda alpha: 1 - alpha),
    Slip("region-complement", zone=_complement, only=("region", *RATES)),
    *_other("fa-md-swapped", p_fa="p_md", p_md="p_fa", p_d="1-p_fa"),
    *_other("fa-md-swapped", p_fa="p_d", p_d="p_fa"),
    Slip("fa-md-swapped", zone=_from_other_law, only=CUTS),
    *(Slip("one-sided", zone=_one_side(side)) for side in (1, 0)),
    Slip("one-sided", zone=_one_tail),
    *_wrong_spread("variance-for-sigma", lambda sd, n: sd**2 * math.sqrt(n)),
    *_wrong_spread("variance-for-sigma", lambda sd, n: sd**2),
    *_wrong_spread("sigma-for-variance", lambda sd, n: math.sqrt(sd / math.sqrt(n))),
    *_wrong_spread("forgot-n", lambda sd, n: sd * math.sqrt(n)),
    Slip("forgot-n", ratio=lambda ratio, _, n: ratio / n),
    Slip("forgot-n", ratio=lambda ratio, term, n: ratio - term + term / n),
    *_wrong_spread("n-for-sqrt-n", lambda sd, n: sd / math.sqrt(n)),
    *_wrong_spread("n-for-sqrt-n", lambda sd, n: sd * n**0.25),
    *(Slip("sum-for-mean", zone=_times_samples(power), only=CUTS) for power in (1, -1)),
    Slip("log-not-taken", level=math.exp),
    Slip("log-not-taken", ratio=lambda ratio, *_: math.exp(ratio), only=("llr",)),
    Slip("log10", level=lambda level: level / LN10),
    Slip("log10", ratio=_log10_term),
    Slip("log10", ratio=_log10_term, level=lambda level: level / LN10),
    Slip("log10", ratio=lambda ratio, *_: ratio / LN10, only=("llr",)),
    Slip("log-term-dropped", ratio=lambda ratio, term, _: ratio - term),
    Slip("log-term-sign", ratio=lambda ratio, term, _: ratio - 2 * term),
    Slip("squared-threshold", zone=_radius(lambda radius: radius**2)),
    Slip("squared-threshold", zone=_squared),
    Slip("errors-unweighted", weights=_unweighted),
    *_other("error-for-risk", risk="p_error"),
    *_other("risk-for-error", p_error="risk"),
    Slip("alpha-halved", alpha=lambda alpha: alpha / 2),
    Slip("alpha-not-halved", alpha=lambda alpha: alpha * 2),
    Slip("hypotheses-swapped", ratio=lambda ratio, *_: -ratio, only=("llr", "region")),
    Slip("hypotheses-swapped", level=lambda level: -level),
    Slip("hypotheses-swapped", zone=_complement, only=("region",)),
    Slip("hypotheses-swapped", result=lambda area, _: 1 - area, only=("auc",)),
    Slip("missing-half", ratio=lambda ratio, term, _: ratio + term),
    Slip("missing-half", ratio=lambda ratio, term, _: 2 * ratio - term),
    Slip("missing-half", ratio=lambda ratio, *_: 2 * ratio, only=("llr",)),
    Slip("missing-half", result=lambda p, _: 2 * p, only=(*PROBABILITIES, "risk")),
    Slip("missing-half", level=lambda level: 2 * level, only=("threshold", "region", *RATES)),
    Slip("missing-half", level=lambda level: level / 2, only=("threshold", "region", *RATES)),
    Slip("missing-half", tails=_spread(lambda sd, _: sd / 2)),
    Slip("missing-half", zone=lambda _, zone: zone.moved(lambda cut: 2 * cut), only=CUTS),
    *(Slip("missing-sqrt2", tails=_spread(lambda sd, _, k=k: sd * k)) for k in (ROOT2, 1 / ROOT2)),  # type: ignore[misc]
    Slip("missing-sqrt2", zone=_radius(lambda radius: radius / ROOT2)),
    Slip("missing-sqrt2", zone=_radius(lambda radius: radius * ROOT2)),
    Slip("assumed-zero-mean", zone=_from_zero),
    Slip("assumed-zero-mean", zone=_null_at_zero, only=CUTS),
    Slip("assumed-zero-mean", tails=lambda bell: bell._replace(mean=0.0), only=RATES),
    Slip("assumed-zero-mean", design=lambda bell: bell._replace(mean=bell.mean - bell.null_mean)),
    Slip("constant-dropped", drops_constant=True, only=("llr",)),
    Slip("assumed-symmetric", zone=_about_zero(lambda low, high: high)),
    Slip("assumed-symmetric", zone=_about_zero(lambda low, high: low)),
    Slip("assumed-symmetric", zone=_about_zero(lambda low, high: (high - low) / 2)),
    *_other("assumed-symmetric", p_md="p_fa", p_error="p_fa"),
    Slip("midpoint-guess", zone=_midpoint),
    Slip("percent-scale", result=lambda p, _: p / 100, only=PROBABILITIES),
    Slip("percent-scale", result=lambda p, _: p * 100, only=PROBABILITIES),
    Slip("table-from-centre", result=lambda p, _: abs(0.5 - p), only=PROBABILITIES),
    Slip("two-sided", zone=_both_sides, only=("region", "p_fa")),
    *(Slip("one-error-only", weights=_only(j, w)) for j in (0, 1) for w in (True, False)),
    Slip("not-standardised", tails=_spread(lambda sd, _: 1.0)),
    Slip("not-standardised", design=_spread(lambda sd, _: 1.0), only=CUTS),
    Slip("wrong-variance", tails=lambda bell: bell._replace(sd=bell.other_sd), only=ERRORS),
    Slip("gamma-for-threshold", zone=_at_level, only=CUTS),
    *_other("gamma-for-threshold", gamma="threshold"),
)
