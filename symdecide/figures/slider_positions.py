"""All that the threshold slider shows, worked out beforehand, so that the page only looks it up."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

from symdecide.derivation.blocks import Slider, Stop
from symdecide.errors import UnsupportedError
from symdecide.families.normal import are_gaussian
from symdecide.figures.labelling import class_labels
from symdecide.figures.legends import decimal
from symdecide.figures.operating import Tests
from symdecide.figures.plot_data import Bars, Curves, Scene, scene_of
from symdecide.formula.displays import Rounded
from symdecide.formula.tree import ZERO, Formula
from symdecide.notation import as_unicode, as_words
from symdecide.numeric.evaluation import as_float
from symdecide.theory.criteria import criterion_for
from symdecide.theory.criteria.given_region import GivenRegion
from symdecide.theory.partition import Partition
from symdecide.theory.solved import SolvedProblem
from symdecide.theory.statistic import INDEX
from symdecide.theory.threshold_family import Sweep

MOST_DIGITS = 8  # a curve has no more
MOST_NAMED = 6  # entries in a rule


def slider_of(solution: SolvedProblem, digits: int) -> Slider:
    if len(solution.model.laws) != 2:
        raise UnsupportedError("a threshold slider needs exactly two hypotheses")
    scene = own_scene = scene_of(solution)
    if isinstance(scene, Curves):
        tests = Tests(solution, "threshold" if _is_plain_threshold(scene) else "lrt")
        if (sweep := tests.sweep) is None:
            raise UnsupportedError("no one threshold runs through these tests")
        scene = _scene_of_sweep(scene, sweep)
        stops = _swept_stops(scene, sweep, tests, min(digits, MOST_DIGITS))
        curve = tuple(zip(tests.curve.p_fa.tolist(), tests.curve.p_d.tolist(), strict=True))
    else:
        assert isinstance(scene, Bars)
        stops = _ranked_stops(scene, min(digits, MOST_DIGITS))
        curve = tuple(sorted({(0.0, 0.0), *(stop.point for stop in stops), (1.0, 1.0)}))
    p_fa, p_d = (as_float(scene.outcome.results[key]) for key in ("p_fa", "p_d"))
    gaps = [abs(stop.point[0] - p_fa) + abs(stop.point[1] - p_d) for stop in stops]
    start = int(np.argmin(gaps))
    if scene is own_scene and scene.model.is_binary and not scene.regions.randomisation:
        is_new = isinstance(scene, Bars) and gaps[start] > 1e-9
        stops[start : start + (not is_new)] = [_own_stop(scene, (p_fa, p_d), digits)]
    bottom, top = scene.heights
    heights = [
        np.log(np.maximum(y, bottom) / bottom) / np.log(top / bottom) if bottom else y / top
        for y in scene.curves
    ]
    along, ticks = scene.share(scene.grid).tolist(), scene.ticks(5)
    return Slider(
        labels=class_labels(solution)[:2],
        axis=as_words(scene.axis_name),
        height=scene.weighting[0] + " (logarithmic)" * bool(bottom),
        ticks=tuple((float(scene.share([at])[0]), as_unicode(name)) for at, name in ticks.items()),
        curves=tuple(tuple(zip(along, np.minimum(h, 1).tolist(), strict=True)) for h in heights),
        roc=curve,
        own=(p_fa, p_d),
        stops=tuple(stops),
        start=start,
    )


def _is_plain_threshold(scene: Curves) -> bool:
    """Whether the rule is the user's own, and one threshold on Gaussians or on their mean."""
    model = scene.model
    is_single = isinstance(criterion_for(model), GivenRegion) and len(scene.thresholds) == 1
    return is_single and are_gaussian([*model.laws, *scene.statistic.laws])


def _scene_of_sweep(scene: Curves, sweep: Sweep) -> Curves:
    """The rule's own scene, if the tests cut the statistic that the rule cuts."""
    is_same = all(
        type(a) is type(b) and as_float(a.scale - b.scale) == as_float(a.location - b.location) == 0
        for a, b in zip(sweep.statistic.laws, scene.statistic.laws, strict=True)
    )
    return scene if is_same else Curves(scene.model, scene.outcome, sweep.statistic, is_cut=False)


def _shown(number: float, digits: int) -> str:
    sign, figures, exponent = Decimal(f"{number:.{digits - 1}e}").as_tuple()
    size = int("".join(map(str, figures)))
    return as_unicode(Rounded(ZERO, -size if sign else size, int(exponent))) if size else "0"


def _rates(scene: Scene, p_fa: float, p_md: float, p_d: float, digits: int) -> tuple[str, ...]:
    p0, p1 = map(as_float, scene.model.priors)
    least = "0" if isinstance(scene, Bars) else "≈ 0"
    rates = p_fa, p_md, p_d, p0 * p_fa + p1 * p_md
    return tuple(_shown(rate, digits) if rate > 1e-80 else least for rate in rates)


def _swept_stops(scene: Curves, sweep: Sweep, tests: Tests, digits: int) -> list[Stop]:
    curve, name, rises = tests.curve, as_words(scene.axis_name[:1]), sweep.direction > 0
    shift = scene.place(ZERO if sweep.centre is None else sweep.centre)

    def shown(place: float) -> str:
        extra = 0 if scene.is_stretched else int(np.log10(1 + abs(place) / scene.narrowest))
        return _shown(place, min(digits + extra, 15))

    stops = []
    for index in np.argsort(curve.threshold[1:-1], kind="stable") + 1:
        high, low = shift + curve.threshold[index], shift - curve.threshold[index]
        cuts = [high] if sweep.centre is None else [low, high]
        if not any(scene.low <= cut <= scene.high for cut in cuts):
            continue
        decisions: tuple[int, ...]
        if sweep.centre is None:
            rule, decisions = f"if {name} {'<>'[rises]} {shown(high)}", (0, 1) if rises else (1, 0)
        elif rises:
            rule, decisions = f"if {name} < {shown(low)} or {name} > {shown(high)}", (1, 0, 1)
        else:
            rule, decisions = f"if {shown(low)} < {name} < {shown(high)}", (0, 1, 0)
        p_fa, p_md, p_d = (float(rate[index]) for rate in (curve.p_fa, curve.p_md, curve.p_d))
        rates = _rates(scene, p_fa, p_md, p_d, digits)
        stops.append(Stop(tuple(scene.share(cuts).tolist()), decisions, (p_fa, p_d), rule, rates))
    if not stops:
        raise UnsupportedError("no threshold falls on the axis")
    return stops


def _ranked_stops(scene: Bars, digits: int) -> list[Stop]:
    """The values go over to H1 by falling ratio, and those with one ratio go together."""
    if scene.step > 1:
        raise UnsupportedError("the values are too many for a stop at each")
    masses = scene.all_masses
    places = np.arange(masses.shape[1]) if scene.entries else scene.places
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.round(np.log(masses[1]) - np.log(masses[0]), 9)
    if np.isnan(ratios).any():
        raise UnsupportedError("the probabilities are too small for floats to rank")
    levels = np.unique(ratios[np.isin(places, scene.places)])
    stops = []
    for is_chosen in (*(ratios >= level for level in levels), ratios > levels[-1]):
        changes = np.flatnonzero(np.diff(is_chosen))
        decisions = tuple(is_chosen[np.r_[0, changes + 1]].astype(int).tolist())
        p_fa, p_d = masses[:, is_chosen].sum(axis=1).tolist()
        rates = _rates(scene, p_fa, masses[1, ~is_chosen].sum(), p_d, digits)
        rule = _rule(scene, list(map(scene.value_at, places[changes])), decisions, places[changes])
        cuts = tuple(scene.share(places[changes] + 0.5).tolist())
        stops.append(Stop(cuts, decisions, (p_fa, p_d), rule, rates))
    return stops if ratios.argmax() >= ratios.argmin() else stops[::-1]


def _rule(
    scene: Scene, values: Sequence[Formula], decisions: tuple[int, ...], places: ArrayLike
) -> str:
    """Where H1 is decided. Each value belongs to the interval on its left."""
    if not values:
        return "always" if decisions == (1,) else "never"
    statistic = scene.statistic
    if statistic.symbol != INDEX:
        owners = decisions[:-1] if isinstance(scene, Bars) else scene.regions.owners
        condition = Partition(tuple(values), decisions, owners).condition(1, statistic.symbol)
        return "if " + as_unicode(condition).replace("  ", " ")
    intervals = np.searchsorted(places, np.arange(len(statistic.entries)))
    chosen = [e.label for e, at in zip(statistic.entries, intervals, strict=True) if decisions[at]]
    subject = "if x is" if statistic.components > 1 else "if the counts are"
    if len(chosen) > MOST_NAMED:
        return f"{subject} one of {len(chosen)} entries"
    return f"{subject} {' or '.join(map(as_unicode, chosen))}"


def _own_stop(scene: Scene, point: tuple[float, float], digits: int) -> Stop:
    regions = scene.regions
    values = [decimal(threshold, digits, scene.unit) for threshold in regions.thresholds]
    rule = _rule(scene, values, regions.decisions, scene.thresholds)
    results = (scene.outcome.results[key] for key in ("p_fa", "p_md", "p_d", "p_error"))
    rates = tuple(as_unicode(decimal(result, digits)) for result in results)
    return Stop(
        tuple(scene.share(scene.thresholds).tolist()), regions.decisions, point, rule, rates
    )
