"""The region of a vector, which is compared along straight lines that cross its boundary."""

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import mpmath
import sympy as sp

from symdecide.errors import UnsupportedError
from symdecide.families.vector import ExactVector, VectorGaussian
from symdecide.formula.conditions import compare
from symdecide.formula.tree import Symbol
from symdecide.homework.key.questions import WORST_SHIFT, Question, Target
from symdecide.homework.scenes.scene import POINTS, RATIO, Scene, Setting
from symdecide.homework.scenes.values import FLOAT_ERRORS, Budget
from symdecide.homework.scenes.zones import Condition, Zone
from symdecide.homework.slips.catalogue import SLIPS
from symdecide.homework.slips.replay import Slip
from symdecide.reading.answers.vocabulary import Vocabulary

MOST_COMPONENTS = 12
TRIES = 10
_ALONG, _LEVEL = sp.Symbol("_along"), Symbol("_level")


class _Lines(Setting):
    """A setting in which x is start + step * u, so that a region is a set of values of u."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting.model, setting.outcome)
        self.variable = _ALONG
        self.data = [sp.Symbol(f"x{i + 1}") for i in range(self.model.laws[0].dimension)]
        self.lines = {x: (sp.Symbol(f"_start{x}"), sp.Symbol(f"_step{x}")) for x in self.data}

    def in_statistic(self, expression: sp.Expr) -> sp.Expr:
        line = {x: start + step * _ALONG for x, (start, step) in self.lines.items()}
        return super().in_statistic(expression).xreplace(line)


class _Line(Scene):
    """A line that passes near a mean, with steps of about one standard deviation."""

    def __init__(self, setting: _Lines, scene: Scene, seed: int) -> None:
        super().__init__(setting, scene.point, seed)
        self.lines = setting.lines
        (first, spreads), (second, _) = (self._moments(law) for law in setting.model.laws)
        share, size = self.random.random(), math.sqrt(len(spreads))
        for (start, step), a, b, sd in zip(
            self.lines.values(), first, second, spreads, strict=True
        ):
            self.known[start] = Fraction(a + share * (b - a) + sd * self.random.gauss(0, 0.7))
            self.known[step] = Fraction((sd * self.random.gauss(0, 1) + (b - a) / 2) / size)
        self.known[_ALONG] = Fraction(0)

    def _moments(self, law: Any) -> tuple[list[float], list[float]]:
        if isinstance(law, ExactVector):
            variances = [self.rough(row[i]) for i, row in enumerate(law.covariance.rows)]
            return list(map(self.rough, law.mean.entries)), list(map(math.sqrt, variances))
        mean, covariance = law.floats()
        return mean.tolist(), (covariance.diagonal() ** 0.5).tolist()

    def place_text(self, place: Any) -> str:
        along = Fraction(float(place))
        values = (
            self.known[start] + self.known[step] * along for start, step in self.lines.values()
        )
        return f"x = ({', '.join(f'{float(value):.4g}' for value in values)})"


class Boundary(Question):
    """The question of where H1 is decided, for two classes of Gaussian vectors."""

    def _scenes(self) -> list[Scene]:
        model, settings = self.key.model, self.key.settings
        is_small = all(
            isinstance(law, VectorGaussian) and law.dimension <= MOST_COMPONENTS
            for law in model.laws
        )
        has_level = all({"llr", "gamma"} <= s.outcome.results.keys() for s in settings)
        if not (is_small and has_level and model.is_binary and model.rule != "region"):
            raise UnsupportedError(
                "a vector's region can be checked for two Gaussian classes with up to "
                f"{MOST_COMPONENTS} components. Check the error probabilities."
            )
        self._tests: dict[Setting, Condition] = {}
        lined, bases = {s: _Lines(s) for s in settings}, self.key.scenes
        scenes: list[Scene] = []
        for place in range(max(POINTS, len(bases))):
            base = bases[place % len(bases)]
            lines = (_Line(lined[base.setting], base, TRIES * place + n) for n in range(TRIES))
            scenes += next(([line] for line in lines if self._crosses_well(line)), [])
        return scenes or [_Line(lined[base.setting], base, n) for n, base in enumerate(bases * 4)]

    def _crosses_well(self, line: Scene) -> bool:
        """A line that only grazes the boundary would magnify honest rounding."""
        cuts = self.zone(line).cuts
        return bool(cuts) and max(map(abs, cuts)) < 6 and (not cuts[1:] or cuts[1] - cuts[0] > 1.5)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return replace(super().vocabulary, allows_equations=True)

    def _at_level(self, scene: Scene, level: Any) -> Zone:
        if scene.setting not in self._tests:
            self._tests[scene.setting] = Condition(compare(Symbol(RATIO.name), ">", _LEVEL), scene)
        if mpmath.isinf(level):
            return Zone((), (int(level < 0),))
        also = {_LEVEL.value: mpmath.mpf(level)}
        return self._tests[scene.setting].zone(scene, also, (), Budget(math.inf))

    def zone(self, scene: Scene) -> Zone:
        if "zone" not in scene.cache:
            level = scene.exact(scene.setting.outcome.results["gamma"].value)
            scene.cache["zone"] = self._at_level(scene, level)
        return scene.cache["zone"]

    def _target_of(self, scene: Scene, zone: Zone) -> Target:
        numbers = (
            self.expected(scene, cut)._replace(limit=WORST_SHIFT * (2 + abs(cut)))
            for cut in zone.cuts
        )
        return Target(tuple(numbers), zone.decisions)

    def target(self, scene: Scene) -> Target:
        return self._target_of(scene, self.zone(scene))

    def slipped(self, scene: Scene) -> dict[Slip, Target]:
        if "slipped" not in scene.cache:
            right, zones = self.zone(scene), {}
            for slip in SLIPS:
                with suppress(*FLOAT_ERRORS):
                    if slip.name == "region-complement" and slip.zone:
                        zones[slip] = slip.zone(self.replay(scene), right)
                    elif (slip.stakes or slip.level) and not slip.ratio:
                        self.replay(scene).stakes(slip)
                        zones[slip] = self._at_level(scene, self.replay(scene).level(slip))
            scene.cache["slipped"] = {
                slip: self._target_of(scene, zone)
                for slip, zone in zones.items()
                if zone.moved(lambda cut: round(cut, 6)) != right.moved(lambda cut: round(cut, 6))
            }
        return scene.cache["slipped"]
