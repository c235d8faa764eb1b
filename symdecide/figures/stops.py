"""All that the threshold slider shows, worked out beforehand, so that the page only looks it up."""

import numpy as np

from symdecide.derivation.blocks import Slider, Stop
from symdecide.errors import UnsupportedError
from symdecide.figures.bars import Bars, scene_of
from symdecide.figures.kinds import class_labels
from symdecide.figures.legends import decimal
from symdecide.figures.operating import Tests
from symdecide.figures.scene import Scene, as_float
from symdecide.notation import as_unicode
from symdecide.notation.unicode import RAISED
from symdecide.theory.solution import Solution

MOST_DIGITS = 8  # a curve has no more


def slider_of(solution: Solution, digits: int) -> Slider:
    model = solution._model
    if len(model.laws) != 2:
        raise UnsupportedError("a threshold slider needs exactly two hypotheses")
    scene = scene_of(solution)
    if isinstance(scene, Bars):
        raise UnsupportedError("a threshold slider needs a continuous statistic")
    is_plain = model.rule == "region" and len(scene.thresholds) == 1
    is_plain = is_plain and type(scene.statistic.laws[0]) is type(model.laws[0])
    tests = Tests(solution, "threshold" if is_plain else "lrt")
    swept = tests.sweep.statistic
    is_own_axis = len(swept.laws) == 2 and all(
        type(a) is type(b) and as_float(a.scale - b.scale) == as_float(a.location - b.location) == 0
        for a, b in zip(swept.laws, scene.statistic.laws, strict=True)
    )
    scene = scene if is_own_axis else Scene(solution, swept)
    stops = _swept_stops(scene, tests, min(digits, MOST_DIGITS))
    start = int(
        np.argmin([abs(s.point[0] - tests.p_fa) + abs(s.point[1] - tests.p_d) for s in stops])
    )
    if is_own_axis and model.is_binary:
        stops[start] = _own_stop(scene, tests, digits)
    bottom, top = scene.heights
    heights = [
        np.log(np.maximum(curve, bottom) / bottom) / np.log(top / bottom) if bottom else curve / top
        for curve in scene.curves
    ]
    along, ticks = scene.share(scene.grid), scene.ticks(6)
    return Slider(
        labels=class_labels(solution)[:2],
        axis=as_unicode(scene.axis_name()) + " (logarithmic away from 0)" * scene.is_stretched,
        height=scene.weighting[0] + " (logarithmic)" * bool(bottom),
        ticks=tuple(zip(scene.share(ticks).tolist(), (_short(t) for t in ticks), strict=True)),
        curves=tuple(
            tuple(zip(along.tolist(), np.minimum(h, 1).tolist(), strict=True)) for h in heights
        ),
        roc=tuple(zip(tests.curve.p_fa.tolist(), tests.curve.p_d.tolist(), strict=True)),
        own=(tests.p_fa, tests.p_d),
        stops=tuple(stops),
        start=start,
    )


def _written(figures: str) -> str:
    digits, _, exponent = figures.partition("e")
    power = "×10" + str(int(exponent)).translate(RAISED) if exponent else ""
    return (digits.removesuffix(".") + power).replace("-", "−")


def _short(number: float) -> str:
    return (
        _written(f"{number:g}").replace("1×", "")
        if f"{abs(number):g}"[:2] == "1e"
        else _written(f"{number:g}")
    )


def _rate(rate: float, digits: int) -> str:
    return _written(f"{rate:#.{digits}g}") if rate > 1e-80 else "under 10⁻⁸⁰"


def _swept_stops(scene: Scene, tests: Tests, digits: int) -> list[Stop]:
    sweep, curve, name = tests.sweep, tests.curve, as_unicode(scene.axis_name())
    p0, p1 = map(as_float, scene.model.priors)
    shift = -as_float(scene.origin) if sweep.centre is None else scene.place(sweep.centre)

    def shown(place: float) -> str:
        extra = 0 if scene.is_stretched else int(np.log10(1 + abs(place) / scene.narrowest))
        return _written(f"{place:#.{min(digits + extra, 15)}g}")

    stops = []
    for index in np.argsort(curve.threshold[1:-1], kind="stable") + 1:
        high, low = shift + curve.threshold[index], shift - curve.threshold[index]
        cuts = [high] if sweep.centre is None else [low, high]
        if not any(scene.low <= cut <= scene.high for cut in cuts):
            continue
        if sweep.centre is None:
            rule = f"{name} {'<>'[sweep.direction > 0]} {shown(high)}"
        elif sweep.direction > 0:
            rule = f"{name} < {shown(low)} or {name} > {shown(high)}"
        else:
            rule = f"{shown(low)} < {name} < {shown(high)}"
        p_fa, p_md, p_d = (float(rate[index]) for rate in (curve.p_fa, curve.p_md, curve.p_d))
        rates = tuple(_rate(rate, digits) for rate in (p_fa, p_md, p_d, p0 * p_fa + p1 * p_md))
        first = int(sweep.direction > 0) if sweep.centre else int(sweep.direction < 0)
        decisions = tuple((first + place) % 2 for place in range(len(cuts) + 1))
        stops.append(Stop(tuple(scene.share(cuts).tolist()), decisions, (p_fa, p_d), rule, rates))
    if not stops:
        raise UnsupportedError("no threshold falls on the axis")
    return stops


def _own_stop(scene: Scene, tests: Tests, digits: int) -> Stop:
    regions, statistic = scene.outcome.regions, scene.statistic
    rule = "always" if regions.decisions == (1,) else "never"
    if regions.thresholds:
        cuts = {t: decimal(t, digits, scene.unit) for t in regions.thresholds}
        condition = regions.condition(1, statistic.symbol).substitute(cuts)
        rule = as_unicode(condition).replace("  ", " ")
    results = (scene.outcome.results[key] for key in ("p_fa", "p_md", "p_d", "p_error"))
    rates = tuple(as_unicode(decimal(result, digits)) for result in results)
    places = tuple(scene.share(scene.thresholds).tolist())
    return Stop(places, regions.decisions, (tests.p_fa, tests.p_d), rule, rates)
