"""One quantity of one solution: the numbers that a right answer gives at each point."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar

import mpmath
import sympy as sp

from symdecide.errors import InputError, UnsupportedError
from symdecide.families.normal import are_gaussian
from symdecide.families.vector import vector_laws
from symdecide.formula.displays import Unwritten
from symdecide.formula.tree import ONE, Formula, has_root
from symdecide.homework.evaluation.context import MOST_NAMED, Setting
from symdecide.homework.evaluation.instance import FEWEST_A_CASE, Scene
from symdecide.homework.evaluation.observations import Data, observations
from symdecide.homework.evaluation.partitions import (
    derandomised,
    derived_zone,
    indicator,
    right_zone,
)
from symdecide.homework.evaluation.values import (
    EXACTLY,
    FLOAT_ERRORS,
    HABITS,
    TABLE,
    Habit,
    compiled,
)
from symdecide.homework.key.results import CURVES, Key
from symdecide.homework.key.rounding import EXACT, FLOAT_NOISE, Expected, Rounding
from symdecide.homework.key.vocabulary import vocabulary_for
from symdecide.homework.mistakes.solver import replay_of
from symdecide.homework.verdict import CUTS, PROBABILITIES, QUANTITIES, RATES
from symdecide.reading.answers import Step, Vocabulary
from symdecide.theory.criteria.risk import RiskCriterion
from symdecide.theory.partition import RANDOM, NumericRule

Result = TypeVar("Result")

WORST_SHARE = 0.25  # of a probability, or of its distance from 1
WORST_SHIFT = 0.1  # of a threshold, in units of the statistic's scale
_LOOK_UPS = (EXACTLY, Habit(2), TABLE)
_SHORT_TABLE = Habit(None, 3)  # those of counts often have three decimals


class Target(NamedTuple):
    """The numbers that an answer should give at one point, and for a rule its decisions."""

    numbers: tuple[Expected, ...]
    decisions: tuple[int, ...] = ()
    flipped: bool = False  # a probability above one half is compared by its distance from 1


def kept(method: Callable[[Any, Scene], Result]) -> Callable[[Any, Scene], Result]:
    """For what is worked out once for each question and scene."""

    @wraps(method)
    def once(question: "Question", scene: Scene) -> Result:
        key = method.__name__, question
        if key not in scene.cache:
            scene.cache[key] = method(question, scene)
        return scene.cache[key]

    return once


def can_probe(setting: Setting) -> bool:
    """Whether the best action can be worked out for any one whole observation."""
    model = setting.model
    has_rule = isinstance(setting.criterion, RiskCriterion) or (
        not model.region and "gamma" in setting.outcome.results
    )
    is_few = setting.count == ONE or 0 < len(setting.components) <= MOST_NAMED
    return bool(model.laws) and has_rule and is_few


class Question:
    has_slips = True

    def __init__(self, key: Key, quantity: str, action: int = 1) -> None:
        self.key, self.quantity, self.action = key, quantity, action
        self.is_cut = quantity in CUTS
        self.has_data = quantity == "llr" or (quantity == "risk" and key.is_risk_open)
        kinds = {"threshold": "list", "region": "region"}
        self.kind = "function" if self.has_data else kinds.get(quantity, "value")
        self.scenes = self._scenes()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_for(self.key, self.quantity, self.scenes[0])

    def _is_asked(self, setting: Setting, quantity: str) -> bool:
        regions = setting.regions
        if quantity == "region":
            return all(s.is_plain or can_probe(s) for s in self.key.settings)
        if quantity == "threshold":
            is_plain = all(s.is_plain for s in self.key.settings)
            return is_plain and bool(regions.thresholds or regions.randomised)
        return quantity in CURVES or self.key.has(setting, quantity)

    def _scenes(self) -> list[Scene]:
        settings = [s for s in self.key.settings if self._is_asked(s, self.quantity)]
        if not settings:
            raise self._refusal()
        scenes = [scene for scene in self.key.scenes if scene.setting in settings]
        scenes = [scene for scene in scenes if self.places(scene)]
        if not scenes:
            raise UnsupportedError("no values were found at which to compare; give `values`")
        if self.quantity in CURVES:
            formula = self.formula(scenes[0])
            if isinstance(formula, Unwritten) or has_root(formula):
                return scenes[:FEWEST_A_CASE]  # each point takes an integral or a search
        return scenes

    def _refusal(self) -> Exception:
        first = self.key.settings[0]
        own = [q for q in QUANTITIES if q not in CURVES and self._is_asked(first, q)]
        hint = f"You can check: {', '.join(own)}." if own else "Give `values` for its symbols."
        if self.is_cut and not all(setting.is_plain for setting in self.key.settings):
            return UnsupportedError(
                f"this rule is not derived as thresholds on one statistic, so its {self.quantity} "
                f"cannot be checked. {hint}"
            )
        return InputError(f"this problem has no {self.quantity}. {hint}")

    def rounding(self, step: Step) -> Rounding:
        has_counts = self.is_cut and self.vocabulary.is_discrete
        return Rounding(step, self.key.stated_numbers, has_counts)

    def places(self, scene: Scene) -> list[Data]:
        """The values of the data at which an answer is compared."""
        return observations(scene) if self.has_data else [{}]

    @kept
    def formula(self, scene: Scene) -> Formula:
        return self.key.result(scene, self.quantity)

    def seen(self, zone: NumericRule) -> NumericRule:
        """As much of a rule as this question asks for."""
        if self.quantity == "region":
            return indicator(zone, self.action)
        return derandomised(zone) if derandomised(zone).thresholds else derandomised(zone, 1)

    @kept
    def zone(self, scene: Scene) -> NumericRule:
        if self.quantity == "threshold" and scene.setting.regions.thresholds:
            return derived_zone(scene)
        return self.seen(right_zone(scene))

    @kept
    def target(self, scene: Scene) -> Target:
        if self.is_cut:
            return self.rule_target(scene, self.zone(scene), is_right=True)
        truth = self.formula(scene).value
        if self.has_data:
            values = [scene.exact(truth, data) for data in self.places(scene)]
            return Target(tuple(self.expected(scene, v, noise=EXACT) for v in values))
        doubt = self.key.doubt(scene, self.quantity, truth)
        flipped = self.quantity in PROBABILITIES and scene.exact(truth) > 0.5
        routes: list[float] = []
        is_short = truth.is_Rational and 1000 % truth.q == 0  # such as the level of a test
        if not scene.point and not is_short:
            with suppress(*FLOAT_ERRORS):
                if self.quantity in RATES:
                    routes = self.rates_of(scene, right_zone(scene))
                elif self.quantity == "randomisation":
                    routes = _chances_from_tables(scene)
        truth = 1 - truth if flipped else truth
        variants = [*_by_habit(scene, truth), *(1 - r if flipped else r for r in routes)]
        noise = EXACT if self._is_closed else FLOAT_NOISE
        expected = self.expected(scene, scene.exact(truth), variants, noise)
        return Target((expected._replace(doubt=doubt),), flipped=flipped)

    @cached_property
    def _is_closed(self) -> bool:
        is_exact = self.key.accuracy is None and self.quantity not in CURVES
        return is_exact or are_gaussian(self.key.model.laws)

    def rule_target(self, scene: Scene, zone: NumericRule, is_right: bool = False) -> Target:
        variants: dict[Any, list[float]] = {}
        if is_right and not scene.is_discrete:
            pairs = zip(
                derived_zone(scene).thresholds, scene.setting.regions.thresholds, strict=True
            )
            variants = {cut: list(_by_habit(scene, t.value)) for cut, t in pairs}
        noise = 1e-12 if is_right and self._is_closed else FLOAT_NOISE
        numbers = [
            self.expected(scene, cut, variants.get(cut, ()), noise) for cut in zone.thresholds
        ]
        if RANDOM in zone.decisions:
            routes = _chances_from_tables(scene) if is_right and not scene.point else []
            limit = WORST_SHARE * min(zone.randomisation, 1 - zone.randomisation)
            near = tuple(route for route in routes if abs(route - zone.randomisation) <= limit)
            numbers.append(
                Expected(zone.randomisation, zone.randomisation, limit, near, FLOAT_NOISE)
            )
        return Target(tuple(numbers), zone.decisions)

    def rates_of(self, scene: Scene, zone: NumericRule) -> list[float]:
        """The rate of a rule; then from tables, and from numbers that were rounded first."""
        replay, zones = replay_of(scene), [zone.map(float)]
        for form in (".1f", ".2f", ".3f", ".3g", ".4g"):
            short = zones[0].map(lambda cut, form=form: float(format(cut, form)))  # type: ignore[misc]
            shifts = (
                abs(a - b) for a, b in zip(short.thresholds, zones[0].thresholds, strict=True)
            )
            is_near = max(shifts, default=0) < 0.02 * scene.scale
            if short not in zones and is_near and not scene.is_discrete:
                zones.append(short)
        if zone.randomisation:
            rounded = (float(f"{float(zone.randomisation):.{n}g}") for n in (2, 3))
            zones += [replace(zones[0], randomisation=chance) for chance in rounded]
        habits = (*_LOOK_UPS, *[_SHORT_TABLE] * (replay.kind != "gaussian"))
        return [replay.rate(self.quantity, z, habit=habit) for z in zones for habit in habits]

    def expected(
        self, scene: Scene, value: Any, variants: Sequence[float] = (), noise: float = FLOAT_NOISE
    ) -> Expected:
        size = abs(value)
        if self.is_cut:
            distance = min(abs(value - centre) for centre, _ in scene.measures)
            size, limit = 4 * scene.scale, WORST_SHIFT * max(scene.scale, distance / 20)
            limit = 0 if scene.is_discrete or mpmath.isinf(value) else limit
        elif self.has_data or self.quantity == "gamma":
            size = max(size, 1 if self.has_data else 1e-6)
            limit = 0.1 * size
        else:
            limit = WORST_SHARE * size
        near = tuple(v for v in dict.fromkeys(variants) if abs(v - value) <= limit)
        return Expected(value, size, limit, near, noise)

    def rough_target(self, scene: Scene, value: float, *variants: float) -> Target:
        flipped = self.quantity in PROBABILITIES and 0.5 < value < 1 - 1e-6
        value, *others = (1 - v if flipped else v for v in (value, *variants))
        return Target((self.expected(scene, mpmath.mpf(value), others),), flipped=flipped)


def _by_habit(scene: Scene, truth: sp.Expr) -> Iterator[float]:
    """What a formula gives to those who round on the way."""
    for habit in () if scene.point else HABITS:
        with suppress(*FLOAT_ERRORS):
            yield compiled(truth)(scene.floats(truth), habit)


def _chances_from_tables(scene: Scene) -> list[float]:
    """The chance of a Neyman-Pearson test, from a table of tails or of single values."""
    replay, alpha, found = replay_of(scene), scene.setting.model.alpha, []
    for habit in (TABLE, _SHORT_TABLE) if alpha else ():
        with suppress(*FLOAT_ERRORS):
            spare = scene.rough(alpha or ONE) - replay.null_mass(1, habit)
            found.append(spare / replay.null_mass(RANDOM, habit))
            found.append(spare / round(replay.null_mass(RANDOM), habit.tail))
    return found


def question_of(key: Key, quantity: str, action: int = 1) -> Question:
    """A region is that of one action. The threshold of two vectors is the level on their ratio."""
    if quantity == "threshold" and vector_laws(key.model.laws) and key.model.is_binary:
        quantity = "gamma"
    if (quantity, action) not in key.questions:
        key.questions[quantity, action] = Question(key, quantity, action)
    return key.questions[quantity, action]
