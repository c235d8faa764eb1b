"""One step of an answer as numbers at a point, and how close those are to a target."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import mpmath
import sympy as sp

from symdecide.analysis.intervals import UndefinedError
from symdecide.errors import SymdecideError
from symdecide.formula.conditions import is_condition
from symdecide.homework.comparing.equivalence import settled
from symdecide.homework.evaluation.conditions import Condition
from symdecide.homework.evaluation.instance import Scene
from symdecide.homework.evaluation.partitions import numbers_of, right_zone, with_toss
from symdecide.homework.evaluation.values import Budget
from symdecide.homework.key.questions import Question, Target
from symdecide.homework.key.rounding import MOST_DOUBT, Closeness, closeness, literal
from symdecide.homework.verdict import PROBABILITIES
from symdecide.reading.answers import Step
from symdecide.theory.partition import RANDOM, NumericRule, Partition

Also = Mapping[sp.Symbol, Any]


class Given(NamedTuple):
    numbers: tuple[Any, ...]
    zone: NumericRule | None = None  # of a region


class Attempt:
    """A step of an answer to a question. Its values raise UndefinedError where it has none."""

    def __init__(self, question: Question, step: Step, budget: Budget) -> None:
        self.question, self.step, self.budget = question, step, budget
        self.is_region = is_condition(step[0])
        self.rounding = question.rounding(step)
        self.alone = literal(step[0]) if len(step) == 1 else None
        self._cache: dict[Any, Any] = {}

    @cached_property
    def lenient(self) -> "Attempt":
        """The same rule, without the differences that do not matter."""
        return _Lenient(self.question, self.step, self.budget)

    def _evaluate(self, formulas: Step, scene: Scene, flipped: bool, also: Also) -> Given:
        if self.is_region:
            zone = self._solved(formulas, 0, scene, also)
            if formulas[1:]:
                (chance,) = self._numbers(formulas[2:], scene, False, also)
                if not 0 <= chance <= 1:
                    raise UndefinedError("a probability lies between 0 and 1")
                zone = with_toss(scene, zone, self._solved(formulas, 1, scene, also), chance)
            return Given(numbers_of(zone), zone)
        numbers = self._numbers(formulas, scene, flipped, also)
        return Given(tuple(sorted(numbers) if self.question.is_cut else numbers))

    def _solved(self, formulas: Step, part: int, scene: Scene, also: Also) -> NumericRule:
        if (key := (id(formulas), part, scene.setting)) not in self._cache:
            self._cache[key] = Condition(formulas[part], scene.setting)
        _require_defined(sp.Tuple(*self._cache[key].margins.values()), scene)
        return self._cache[key].zone(scene, also, right_zone(scene).thresholds, self.budget)

    def _numbers(self, formulas: Step, scene: Scene, flipped: bool, also: Also) -> list[Any]:
        values = [scene.setting.in_statistic(formula.value) for formula in formulas]
        _require_defined(sp.Tuple(*values), scene)
        values = [1 - value for value in values] if flipped else values
        if not self.question.has_data and any(value.has(*scene.setting.data) for value in values):
            raise UndefinedError("it depends on what is observed, and must not")
        places = self.question.places(scene)
        return [scene.exact(v, {**also, **data}, self.budget) for v in values for data in places]

    def given(self, scene: Scene, flipped: bool = False) -> Given:
        if (key := ("given", scene, flipped)) not in self._cache:
            self._cache[key] = self._evaluate(self.step, scene, flipped, {})
        return self._cache[key]

    def _slacks(self, scene: Scene, flipped: bool) -> list[Any]:
        """How far the rounding of the typed decimals can move each number."""
        if (key := ("slacks", scene, flipped)) not in self._cache:
            given = self.given(scene, flipped)
            slacks = [mpmath.mpf(0)] * len(given.numbers)
            for nudge in self.rounding.nudges():
                with suppress(SymdecideError, ValueError):
                    moved = self._evaluate(self.rounding.formulas, scene, flipped, nudge).numbers
                    moves = zip(slacks, given.numbers, moved, strict=True)
                    slacks = [slack + abs(a - b) for slack, a, b in moves]
            self._cache[key] = slacks
        return self._cache[key]

    def _lined_up(self, scene: Scene, target: Target) -> tuple[list[Any], list[Any]] | None:
        """The numbers that stand against the target's, and the place of each in the answer."""
        given, question = self.given(scene, target.flipped), self.question
        numbers, wanted = list(given.numbers), len(target.numbers)
        if given.zone:
            has_sides = question.quantity == "region" or question.key.model.is_binary
            if has_sides and given.zone.decisions != target.decisions:
                return None
        elif question.is_cut:
            if len(numbers) == 1 and wanted == 2 and (centre := _centre(scene, target)) is not None:
                low, high = centre - numbers[0] - 1e-9 * scene.is_discrete, centre + numbers[0]
                return _as_cuts(scene, [low, high]), [0, 0]
            numbers = _as_cuts(scene, numbers)
        return (numbers, list(range(wanted))) if len(numbers) == wanted else None

    def closeness(self, scene: Scene, target: Target) -> Closeness:
        if (lined_up := self._lined_up(scene, target)) is None:
            return Closeness.FAR
        least = Closeness.EQUAL
        for number, place, expected in zip(*lined_up, target.numbers, strict=True):
            found = closeness(number, 0, False, expected)
            if self.alone and self.alone.digits > 1 and not self.question.is_cut and number:
                # A number alone is as good as its digits, even those of 0.999 for 0.9986.
                expected = expected._replace(limit=max(expected.limit, self.alone.half_unit))
            if not found and abs(number - expected.value) <= expected.limit:
                slack = self._slacks(scene, target.flipped)[place]
                found = closeness(number, slack, self.rounding.has_decimals, expected)
            if not (least := min(least, found)):
                break
        return least

    def is_within_doubt(self, scene: Scene) -> bool:
        """Whether a numeric solution is too rough to rule the value out, with a margin."""
        target = self.question.target(scene)
        if len(target.numbers) != 1 or not (right := target.numbers[0]).doubt:
            return False
        with suppress(UndefinedError):
            (number,) = self.given(scene, target.flipped).numbers
            is_possible = self.question.quantity not in PROBABILITIES or 0 <= number <= 1
            return bool(is_possible and abs(number - right.value) <= 2 * right.doubt)
        return False

    def outruns_solution(self, scene: Scene) -> bool:
        """Whether the value claims more digits than a rough solution can confirm."""
        typed = self.alone.half_unit if self.alone and self.alone.digits > 1 else 0
        numbers = self.question.target(scene).numbers
        return any(n.doubt > max(MOST_DOUBT * n.size, typed) for n in numbers)

    def zone(self, scene: Scene) -> NumericRule:
        """The rule that a region or some thresholds stand for."""
        given, right = self.given(scene), self.question.zone(scene)
        if given.zone:
            return given.zone
        lined_up = self._lined_up(scene, self.question.target(scene))
        cuts = tuple(sorted(lined_up[0])) if lined_up else given.numbers
        if not all(map(mpmath.isfinite, cuts)) or len(cuts) > len(right.thresholds):
            raise UndefinedError("these thresholds do not make a rule")
        return Partition(cuts, right.decisions[-len(cuts) - 1 :])

    def contradicts(self, other: "Attempt") -> bool:
        """Whether two fractional thresholds of a count differ, though they give the same rule."""
        scene = self.question.scenes[0]
        if not (self.question.is_cut and scene.is_counted) or self.is_region or other.is_region:
            return False
        pairs = zip(self.given(scene).numbers, other.given(scene).numbers, strict=False)
        return any(a % 1 and b % 1 and abs(a - b) > 0.06 for a, b in pairs)

    def is_first_value_inside(self, scene: Scene) -> bool:
        """Whether a discrete threshold is right if it means x >= t, and not x > t."""
        if self.question.quantity != "threshold" or self.is_region or not scene.is_discrete:
            return False
        with suppress(UndefinedError):
            before = [scene.last_value(number - 1e-9) for number in self.given(scene).numbers]
            return before == [float(n.value) for n in self.question.target(scene).numbers]
        return False


class _Lenient(Attempt):
    def _evaluate(self, formulas: Step, scene: Scene, flipped: bool, also: Also) -> Given:
        given = super()._evaluate(formulas, scene, flipped, also)
        zone, right = given.zone, self.question.zone(scene)
        if zone is None or (
            self.question.quantity == "threshold" and not self.question.key.model.is_binary
        ):
            cuts = zone.thresholds if zone else tuple(_as_cuts(scene, list(given.numbers)))
            if len(cuts) > len(right.thresholds) or not all(map(mpmath.isfinite, cuts)):
                raise UndefinedError("these thresholds do not make a rule")
            zone = Partition(cuts, right.decisions[-len(cuts) - 1 :])
        zone = settled(self.question, scene, zone)
        return Given(numbers_of(zone), zone)


def _as_cuts(scene: Scene, numbers: list[Any]) -> list[Any]:
    """Typed thresholds as the last values of their runs. One may name the value that is tossed."""
    if not scene.is_discrete:
        return numbers
    cuts = list(map(scene.last_value, numbers))
    zone = right_zone(scene).map(float)
    for low, _, decision, _ in zone.regions():
        if decision == RANDOM and low is not None and zone.decision_at(low) == 1:
            tossed = min(float(v) for v in scene.values_near([low]) if float(v) > low)
            cuts = [low if cut == tossed else cut for cut in cuts]
    return cuts


def _require_defined(expression: sp.Basic, scene: Scene) -> None:
    """A case in which one hypothesis always wins has no threshold to name."""
    setting = scene.setting
    known = {*scene.known, *setting.meanings, *setting.data}
    if any(s not in known and not s.name.startswith("_r") for s in expression.free_symbols):
        raise UndefinedError("it uses a name that has no value in this case")


def _centre(scene: Scene, target: Target) -> Any:
    """The m of |x - m| > t, if it is 0 or the centre of the law under H0."""
    middle = (target.numbers[0].value + target.numbers[1].value) / 2
    centres = (0, scene.measures[0][0])
    return next((middle for c in centres if abs(middle - c) < 1e-9 * scene.scale), None)
