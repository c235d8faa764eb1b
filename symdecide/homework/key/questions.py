"""One quantity of one solution: its right values at each point, and what each slip gives.

All of it is worked out when first needed, and kept for as long as the solution lives.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar
from weakref import ref

import mpmath
import sympy as sp

from symdecide.errors import InputError, UnsupportedError
from symdecide.families.normal import Gaussian
from symdecide.formula.tree import Formula
from symdecide.homework.key.accuracy import doubt_of
from symdecide.homework.key.words import vocabulary_for
from symdecide.homework.rounding import EXACT, FLOAT_NOISE, Expected
from symdecide.homework.scenes.scene import FEWEST_A_CASE, Scene, Setting, scenes_of
from symdecide.homework.scenes.values import EXACTLY, FLOAT_ERRORS, HABITS, TABLE, Habit, compiled
from symdecide.homework.scenes.zones import Zone
from symdecide.homework.slips.catalogue import SLIPS
from symdecide.homework.slips.replay import Replay, Slip, require
from symdecide.homework.verdict import PROBABILITIES, RATES
from symdecide.reading.answers.vocabulary import Vocabulary
from symdecide.reading.objects import from_object
from symdecide.theory.characteristic import characteristics
from symdecide.theory.labels import start_notes
from symdecide.theory.solution import Solution

Result = TypeVar("Result")

WORST_SHARE = 0.25  # of a probability, or of its distance from 1
WORST_SHIFT = 0.1  # of a threshold, in units of the statistic's scale
_CURVES = ("auc", "eer")


class Target(NamedTuple):
    """The numbers that an answer should give at one point, and for a region its decisions."""

    numbers: tuple[Expected, ...]
    decisions: tuple[int, ...] = ()
    flipped: bool = False  # a probability above one half is compared by its distance from 1


def _kept(method: Callable[[Any, Scene], Result]) -> Callable[[Any, Scene], Result]:
    @wraps(method)
    def once(question: "Question", scene: Scene) -> Result:
        key = method.__name__, question.quantity
        if key not in scene.cache:
            scene.cache[key] = method(question, scene)
        return scene.cache[key]

    return once


class Key:
    """The answer key of one solution."""

    def __init__(self, solution: Solution) -> None:
        self.solution, self.model = ref(solution), solution._model
        self.settings = [Setting(solution._model, outcome) for outcome in solution._outcomes]
        self.accuracy = solution.accuracy
        self.questions: dict[str, Question] = {}

    @cached_property
    def scenes(self) -> list[Scene]:
        return scenes_of(self.settings)

    @cached_property
    def curves(self) -> list[tuple[Any, dict[str, Formula]]]:
        """The area and the equal error rate, each time with the condition for them."""
        if len(self.model.laws) != 2:
            raise UnsupportedError("an ROC needs exactly two hypotheses")
        if all(isinstance(law, Gaussian) for law in self.model.laws):
            cases = characteristics(start_notes(self.model), self.model, "lrt")
            return [(sp.And(*(c.value for c in k.conditions)), {**k.results}) for k in cases]
        from symdecide.numeric.curves import roc

        solution = self.solution()
        assert solution is not None
        plain = {own: symbol for symbol, own in self.model.origins.items()}
        curve, found = roc(solution), []
        for name in _CURVES:
            if (value := getattr(curve, name)) is None:
                continue
            value = value.xreplace(plain)
            pairs = value.args if isinstance(value, sp.Piecewise) else [(value, sp.true)]
            found += [(when, {name: _as_formula(piece)}) for piece, when in pairs]
        return found


@dataclass(frozen=True)
class Unwritten(Formula):
    """A value that has no closed form."""

    expression: sp.Expr

    def _evaluate(self) -> sp.Expr:
        return self.expression


def _as_formula(expression: sp.Expr) -> Formula:
    try:
        return from_object(expression)
    except InputError:
        return Unwritten(expression)


class Question:
    def __init__(self, key: Key, quantity: str) -> None:
        self.key, self.quantity = key, quantity
        self.is_cut = quantity in ("threshold", "region")
        self.kind = {"threshold": "list", "region": "region"}.get(quantity, "value")
        self.scenes = self._scenes()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_for(self.key.settings, self.quantity, self.scenes[0])

    def _scenes(self) -> list[Scene]:
        settings = self.key.settings
        if self.is_cut and not all(setting.is_plain for setting in settings):
            raise UnsupportedError(
                "this rule is not derived as thresholds on one statistic, so its threshold and "
                "region cannot be checked. Check gamma or the error probabilities."
            )
        if not self.is_cut and self.quantity not in _CURVES:
            settings = [s for s in settings if self.quantity in s.outcome.results]
        elif self.quantity == "threshold":
            settings = [s for s in settings if s.outcome.regions.thresholds]
        if not settings:
            results = self.key.settings[0].outcome.results
            own = ["region"] * self.key.settings[0].is_plain
            own += [name for name in ("llr", "gamma", *RATES) if name in results]
            hint = f"It has: {', '.join(own)}." if own else "Give it `hypotheses` to check answers."
            raise InputError(f"this problem has no {self.quantity}. {hint}")
        scenes = [scene for scene in self.key.scenes if scene.setting in settings]
        if self.quantity == "llr":
            scenes = [scene for scene in scenes if scene.observations]
        if not scenes:
            raise UnsupportedError("no values were found at which to compare; give `values`")
        if self.quantity in _CURVES and isinstance(self.formula(scenes[0]), Unwritten):
            return scenes[:FEWEST_A_CASE]  # each point takes an integral or a search
        return scenes

    @_kept
    def formula(self, scene: Scene) -> Formula:
        """The right answer, unless it is a threshold or a region."""
        if self.quantity not in _CURVES:
            return scene.setting.outcome.results[self.quantity]
        for condition, results in self.key.curves:
            if self.quantity in results and _holds(condition, scene):
                return results[self.quantity]
        raise UnsupportedError(f"{self.quantity} is not worked out for this problem")

    def zone(self, scene: Scene) -> Zone:
        if "zone" not in scene.cache:
            regions = scene.setting.outcome.regions
            cuts = tuple(scene.exact(threshold.value) for threshold in regions.thresholds)
            scene.cache["zone"] = Zone(cuts, regions.decisions)
        return scene.cache["zone"]

    def replay(self, scene: Scene) -> Replay:
        if "replay" not in scene.cache:
            scene.cache["replay"] = Replay(scene, self.zone(scene))
        return scene.cache["replay"]

    @_kept
    def target(self, scene: Scene) -> Target:
        if self.is_cut:
            return self._true_cuts(scene)
        truth = self.formula(scene).value
        if self.quantity == "llr":
            values = [scene.exact(truth, data) for data in scene.observations]
            return Target(tuple(self.expected(scene, v, noise=EXACT) for v in values))
        doubt = doubt_of(scene, self.quantity, truth, self.key.accuracy)
        flipped = self.quantity in PROBABILITIES and scene.exact(truth) > 0.5
        truth = 1 - truth if flipped else truth
        variants = list(self._variants(scene, truth))
        if self.quantity in RATES and not scene.point and not truth.is_Rational:
            with suppress(*FLOAT_ERRORS):
                rates = self._from_rounded_cuts(scene, self.zone(scene))
                variants += [1 - rate if flipped else rate for rate in rates]
        noise = EXACT if self._is_closed else FLOAT_NOISE
        expected = self.expected(scene, scene.exact(truth), variants, noise)
        return Target((expected._replace(doubt=doubt),), flipped=flipped)

    @cached_property
    def _is_closed(self) -> bool:
        is_gaussian = all(isinstance(law, Gaussian) for law in self.key.model.laws)
        return is_gaussian or (self.key.accuracy is None and self.quantity not in _CURVES)

    def _true_cuts(self, scene: Scene) -> Target:
        zone, thresholds = self.zone(scene), scene.setting.outcome.regions.thresholds
        variants = {
            cut: self._variants(scene, t.value)
            for cut, t in zip(zone.cuts, thresholds, strict=True)
        }
        zone = zone.where(1) if self.quantity == "region" else zone
        noise = 1e-12 if self._is_closed else FLOAT_NOISE
        numbers = (self.expected(scene, cut, list(variants[cut]), noise) for cut in zone.cuts)
        return Target(tuple(numbers), zone.decisions)

    def _variants(self, scene: Scene, truth: sp.Expr) -> Iterator[float]:
        for habit in () if scene.point else HABITS:
            with suppress(*FLOAT_ERRORS):
                yield compiled(truth)(scene.floats(truth), habit)

    def _from_rounded_cuts(self, scene: Scene, zone: Zone) -> list[float]:
        """The rate from a table, and from thresholds that were rounded first."""
        require(scene.setting.is_plain)
        zones = [zone.moved(float)]
        for form in (".1f", ".2f", ".3f", ".3g", ".4g"):
            short = zones[0].moved(lambda cut, form=form: float(format(cut, form)))  # type: ignore[misc]
            shifts = (abs(a - b) for a, b in zip(short.cuts, zones[0].cuts, strict=True))
            if short not in zones and max(shifts, default=0) < 0.02 * scene.scale:
                zones.append(short)
        habits = (EXACTLY, Habit(2), TABLE)
        return [self.replay(scene).rate(self.quantity, z, habit=h) for z in zones for h in habits]

    def expected(
        self, scene: Scene, value: Any, variants: Sequence[float] = (), noise: float = FLOAT_NOISE
    ) -> Expected:
        size = abs(value)
        if self.is_cut:
            size, limit = 4 * scene.scale, WORST_SHIFT * scene.scale
            if scene.is_discrete and not scene.lattice:  # the next whole number is another rule
                limit = min(limit, 0.5)
        elif self.quantity in ("llr", "gamma"):
            size = max(size, 1 if self.quantity == "llr" else 1e-6)
            limit = 0.1 * size
        else:
            limit = WORST_SHARE * size
        kept = tuple(v for v in dict.fromkeys(variants) if abs(v - value) <= limit)
        return Expected(value, size, limit, kept, noise)

    def following(self, scene: Scene, zone: Zone) -> Target:
        """What a student's own region leads to."""
        rates = self._from_rounded_cuts(scene, zone)
        return self._rough_target(scene, rates[0], rates[1:])

    def _rough_target(self, scene: Scene, value: float, variants: Sequence[float]) -> Target:
        flipped = self.quantity in PROBABILITIES and 0.5 < value < 1 - 1e-6
        value, *others = (1 - v if flipped else v for v in (value, *variants))
        return Target((self.expected(scene, mpmath.mpf(value), others),), flipped=flipped)

    @_kept
    def slipped(self, scene: Scene) -> dict[Slip, Target]:
        """What each slip gives, where that differs from the right answer."""
        found = {}
        right = self._numbers_of(self.target(scene))
        for slip in SLIPS:
            if not slip.only or self.quantity in slip.only:
                with suppress(*FLOAT_ERRORS):
                    target = self._slipped(scene, slip)
                    if not _same(self._numbers_of(target), right):
                        found[slip] = target
        return found

    def _numbers_of(self, target: Target) -> list[Any]:
        values = [1 - n.value if target.flipped else n.value for n in target.numbers]
        return [*values, *(target.decisions if self.quantity == "region" else ())]

    def _slipped(self, scene: Scene, slip: Slip) -> Target:
        replay = self.replay(scene)
        if self.is_cut:
            zone = replay.zone(slip)
            zone = zone.where(1) if self.quantity == "region" else zone
            return Target(tuple(self.expected(scene, cut) for cut in zone.cuts), zone.decisions)
        if self.quantity == "llr":
            ratio = replay.ratio(slip)
            values = (ratio({s: float(v) for s, v in data.items()}) for data in scene.observations)
            return Target(tuple(self.expected(scene, value) for value in values))
        habits = (EXACTLY,) if scene.point else (EXACTLY, TABLE)
        value, *variants = (self._slipped_value(scene, slip, habit) for habit in habits)
        return self._rough_target(scene, value, variants)

    def _slipped_value(self, scene: Scene, slip: Slip, habit: Habit) -> float:
        replay = self.replay(scene)

        def right(quantity: str) -> float:
            if quantity == "threshold":
                (cut,) = replay.true_zone.cuts
                return cut
            require(quantity in scene.setting.outcome.results)
            return scene.rough(scene.setting.outcome.results[quantity], habit)

        if slip.result:
            return slip.result(scene.rough(self.formula(scene), habit), right)
        if self.quantity == "gamma":
            require(not slip.zone and not slip.tails and not slip.weights)
            return replay.level(slip)
        if self.quantity in _CURVES:
            require(slip.tails and not slip.design)
            return replay.curve(self.quantity, slip, habit)
        require(not slip.weights or self.quantity in ("p_error", "risk"))
        return replay.rate(self.quantity, replay.zone(slip), slip, habit)


def _same(these: list[Any], those: list[Any]) -> bool:
    if len(these) != len(those):
        return False
    pairs = zip(these, those, strict=True)
    return all(a == b or abs(a - b) <= 1e-9 * abs(b) + 1e-15 * (not b) for a, b in pairs)


def _holds(condition: Any, scene: Scene) -> bool:
    if condition.is_Relational:
        margin = scene.exact(condition.lhs - condition.rhs)
        return bool(condition.func(int(mpmath.sign(margin)), 0))
    if not condition.args:
        return bool(condition)
    return bool(condition.func(*(_holds(part, scene) for part in condition.args)))
