"""One step of an answer as numbers at a point, and how close those are to a target."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import mpmath
import sympy as sp

from symdecide.errors import SymdecideError
from symdecide.families.normal import Gaussian
from symdecide.formula.conditions import Comparison, is_condition
from symdecide.formula.intervals import UndefinedError
from symdecide.homework.key.questions import Question, Target
from symdecide.homework.rounding import MOST_DOUBT, Closeness, Rounding, closeness, literal
from symdecide.homework.scenes.scene import Scene
from symdecide.homework.scenes.values import FLOAT_ERRORS, Budget
from symdecide.homework.scenes.zones import Condition, Zone
from symdecide.homework.slips.replay import NO_SLIP
from symdecide.homework.verdict import PROBABILITIES
from symdecide.reading.answers.reader import Step


class Given(NamedTuple):
    numbers: tuple[Any, ...]
    decisions: tuple[int, ...] = ()  # of a region


class Attempt:
    """A step of an answer to a question. Its values raise UndefinedError where it has none."""

    def __init__(self, question: Question, step: Step, budget: Budget) -> None:
        self.is_equation = (  # the boundary of a vector's region
            question.key.model.is_vector
            and isinstance(step[0], Comparison)
            and step[0].relations == ("=",)
        )
        if self.is_equation:
            step = (Comparison(tuple(step[0].children()), (">",)),)
        self.question, self.step, self.budget = question, step, budget
        self.is_region = is_condition(step[0])
        self.rounding = Rounding(step)
        self.alone = literal(step[0]) if len(step) == 1 else None
        self._cache: dict[Any, Any] = {}

    def _evaluate(
        self, formulas: Step, scene: Scene, flipped: bool, also: Mapping[sp.Symbol, Any]
    ) -> Given:
        if self.is_region:
            key = id(formulas), scene.setting
            if key not in self._cache:
                self._cache[key] = Condition(formulas[0], scene)
            _require_defined(sp.Tuple(*self._cache[key].margins.values()), scene)
            near = self.question.zone(scene).cuts
            return Given(*self._cache[key].zone(scene, also, near, self.budget))
        values = [scene.setting.in_statistic(formula.value) for formula in formulas]
        _require_defined(sp.Tuple(*values), scene)
        values = [1 - value for value in values] if flipped else values
        places = scene.observations if self.question.quantity == "llr" else [{}]
        if places == [{}] and any(value.has(*scene.setting.data) for value in values):
            raise UndefinedError("it depends on what is observed, and must not")
        numbers = [scene.exact(v, {**also, **data}, self.budget) for v in values for data in places]
        return Given(tuple(sorted(numbers) if self.question.is_cut else numbers))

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
                    slacks = [
                        slack + abs(a - b)
                        for slack, a, b in zip(slacks, given.numbers, moved, strict=True)
                    ]
            self._cache[key] = slacks
        return self._cache[key]

    def _lined_up(self, scene: Scene, target: Target) -> tuple[list[Any], list[Any]] | None:
        """The numbers that stand against the target's, and the place of each in the answer."""
        given = self.given(scene, target.flipped)
        numbers, wanted = list(given.numbers), len(target.numbers)
        has_sides = self.question.quantity == "region" and not self.is_equation
        if has_sides and given.decisions != target.decisions:
            return None
        if not self.is_region and self.question.is_cut:
            if len(numbers) == 1 and wanted == 2 and (centre := _centre(scene, target)) is not None:
                return [centre - numbers[0], centre + numbers[0]], [0, 0]
            if scene.is_discrete:
                numbers = [_last_value(scene, number) for number in numbers]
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

    def zone(self, scene: Scene) -> Zone:
        """The rule that a region or some thresholds stand for."""
        given, right = self.given(scene), self.question.zone(scene)
        if self.is_region:
            return Zone(*given)
        lined_up = self._lined_up(scene, self.question.target(scene))
        cuts = tuple(sorted(lined_up[0])) if lined_up else given.numbers
        if not all(map(mpmath.isfinite, cuts)) or len(cuts) > len(right.cuts):
            raise UndefinedError("these thresholds do not make a rule")
        return Zone(cuts, right.decisions[-len(cuts) - 1 :])

    def is_as_good(self, scene: Scene) -> bool:
        """Whether the rule differs from the right one only where x cannot fall, or on a tie."""
        laws = scene.setting.statistic.laws
        if not (self.question.is_cut and laws) or any(isinstance(law, Gaussian) for law in laws):
            return False
        replay = self.question.replay(scene)
        with suppress(*FLOAT_ERRORS):
            own, right = self.zone(scene), self.question.zone(scene)
            right = right.where(1) if self.is_region else right
            masses = [
                [replay.mass(j, *span) for j in range(len(laws))]
                for span in _disputed(scene, own, right)
            ]
            if not any(map(any, masses)):
                return True
            odds = mpmath.exp(replay.stakes(NO_SLIP).level())
            return all(mpmath.almosteq(odds * a, b, 1e-10, 0) for a, b in masses)
        return False

    def is_first_value_inside(self, scene: Scene) -> bool:
        """Whether a discrete threshold is right if it means x >= t, and not x > t."""
        if self.question.quantity != "threshold" or self.is_region or not scene.is_discrete:
            return False
        with suppress(UndefinedError):
            before = [_last_value(scene, number - 1e-9) for number in self.given(scene).numbers]
            return before == [expected.value for expected in self.question.target(scene).numbers]
        return False


def _disputed(scene: Scene, own: Zone, right: Zone) -> Iterator[tuple[Any, Any]]:
    """Where two rules differ, in pieces small enough that gains and losses cannot cancel."""
    marks = (centre + scale * u / 3 for centre, scale in scene.measures for u in range(-9, 10))
    edges = sorted({*map(float, (*own.cuts, *right.cuts, *scene.lattice, *marks))})
    insides = [(a + b) / 2 for a, b in pairwise((edges[0] - 1, *edges, edges[-1] + 1))]
    for span, inside in zip(pairwise((None, *edges, None)), insides, strict=True):
        if own.decision(inside) != right.decision(inside):
            yield span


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


def _last_value(scene: Scene, number: Any) -> Any:
    """The largest value of a discrete statistic that is not above the number."""
    if not scene.lattice:
        return mpmath.floor(number + 1e-12) if mpmath.isfinite(number) else number
    return max((float(v) for v in scene.lattice if float(v) <= number + 1e-12), default=number)
