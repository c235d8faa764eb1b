"""Judging a region that is not about one statistic, by trying it on whole observations."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from typing import Any

import mpmath
import sympy as sp

from symdecide.errors import SymdecideError
from symdecide.formula.conditions import SIGNS, AllOf, Comparison, compare
from symdecide.formula.intervals import UndefinedError
from symdecide.formula.tree import Formula
from symdecide.homework.diagnosing import MOST_MISTAKES, SCENES_FOR_SLIPS
from symdecide.homework.explaining import lesson
from symdecide.homework.key import Question
from symdecide.homework.key.probes import Probes, probes_of
from symdecide.homework.key.questions import can_probe
from symdecide.homework.key.rounding import FLAT_SHARE
from symdecide.homework.key.slipped import slips_for
from symdecide.homework.scenes.conditions import Link, margins_of
from symdecide.homework.scenes.observations import Observation
from symdecide.homework.scenes.scene import Scene
from symdecide.homework.scenes.values import EXACTLY, FLOAT_ERRORS, Budget, compiled
from symdecide.homework.slips.slip import NO_SLIP, Slip
from symdecide.homework.verdict import Verdict
from symdecide.reading.answers import Step
from symdecide.reading.answers.regions import NOWHERE, negated


def needs_probing(question: Question, step: Step) -> bool:
    if question.quantity != "region":
        return False
    settings = question.key.settings
    if not all(setting.is_plain for setting in settings):
        return True
    if not (settings[0].components and all(map(can_probe, settings))):
        return False
    margins = (m for region in step[:2] for m in margins_of(region, settings[0]).values())
    return not all(map(settings[0].is_in_statistic, margins))


def probed(question: Question, step: Step, budget: Budget) -> Verdict:
    region = step[0]
    is_discrete = question.key.model.laws[0].is_discrete
    if isinstance(region, Comparison) and region.relations == ("=",) and not is_discrete:
        sides = [
            _Trial(question, (compare(region.operands[0], r, region.operands[1]),), budget)
            for r in "><"
        ]
        return _of_boundary([trial.verdict() for trial in sides])
    return _Trial(question, step, budget).verdict()


def _of_boundary(verdicts: list[Verdict]) -> Verdict:
    """An equation is right if either of its sides is."""
    for verdict in verdicts:
        if verdict.status != "incorrect":
            words = " It gives the boundary, and does not say on which side H1 is decided."
            return Verdict(verdict.status, (), "", verdict.explanation + words, verdict.method)
    names = tuple(dict.fromkeys(name for verdict in verdicts for name in verdict.mistakes))
    words = lesson(names) if names else "It is not the boundary."
    return Verdict("incorrect", names, "", words, "sampled")


class _Trial:
    def __init__(self, question: Question, step: Step, budget: Budget) -> None:
        self.question, self.step, self.budget = question, step, budget
        self.rounding = question.rounding(step)
        self.sure, self.tossed = (*self.rounding.formulas, NOWHERE)[:2]
        self._margins: dict[Scene, dict[Link, tuple[sp.Expr, dict[sp.Symbol, float]]]] = {}
        self.typed = {s: float(found.amount) for s, found in self.rounding.literals.items()}

    def verdict(self) -> Verdict:
        scenes, count = self.question.scenes, 0
        for scene in scenes:
            if wrong := self._mismatch(scene, NO_SLIP):
                mistakes = tuple(dict.fromkeys(self._mistakes(scene)))[:MOST_MISTAKES]
                words = lesson(mistakes) if mistakes else wrong
                return Verdict("incorrect", mistakes, "", words, "sampled")
            count += len(self._probes(scene).points)
        tried = list(map(self._probes, scenes))
        if not any(probes.is_telling for probes in tried) or any(p.is_vague for p in tried):
            words = "It fits all the observations tried, but they cannot settle this rule."
            return Verdict("undecided", explanation=words, method="sampled")
        if all(probes.is_complete for probes in tried) and not scenes[0].point:
            words = f"It takes the right decision for each of the {count:,} possible observations."
            return Verdict("correct", explanation=words, method="numeric")
        words = f"It takes the right decision at all {count:,} observations tried, "
        words += "many of them next to the boundary; that is not a proof."
        return Verdict("correct", explanation=words, method="sampled")

    def _probes(self, scene: Scene, slip: Slip = NO_SLIP) -> Probes:
        with self.budget.paused():
            return probes_of(scene, self.question.action, slip)

    def _mismatch(self, scene: Scene, slip: Slip) -> str | None:
        """Where the rule goes wrong, in words."""
        probes, spent, tossed = self._probes(scene, slip), 0.0, 0.0
        lead = f"At {scene.described()} it" if scene.point else "It"
        chance = float(scene.exact(self.step[2].value, None, self.budget)) if self.step[1:] else 0
        for point, wanted, null_mass in probes.listed(self.budget):
            self.budget.spend()
            if len(wanted) == 2 and not probes.spare:
                continue
            is_tossed = 0 < chance < 1 and self._holds(self.tossed, scene, point, _exactly)
            is_taken = self._holds(self.sure, scene, point, _exactly)
            if not is_tossed and self.step[1:] and self._holds(self.tossed, scene, point, _exactly):
                is_taken = chance >= 1
            if len(wanted) == 2:
                spent += null_mass * (chance if is_tossed else is_taken)
                tossed += null_mass * is_tossed
            elif is_tossed or not (is_taken in wanted or self._is_rounded(scene, point, probes)):
                verb = "randomises" if is_tossed else "decides" if is_taken else "does not decide"
                action = "" if is_tossed else f" H{self.question.action}"
                shown = ", ".join(f"{x:.12g}" for x in point)
                place = f"({shown})" if point[1:] else shown
                return f"{lead} {verb}{action} at x = {place}, which is wrong."
        if probes.spare and abs(spent - probes.spare) > tossed * self._slack(scene) + 1e-8 * spent:
            return f"{lead} gives H1 the wrong share of the borderline observations."
        return None

    def _slack(self, scene: Scene) -> float:
        """How far rounding can have moved the typed chance."""
        if not self.step[1:]:
            return 0
        value, chance = self.rounding.formulas[2].value, scene.exact(self.step[2].value)
        moves = (abs(scene.exact(value, nudge) - chance) for nudge in self.rounding.nudges())
        return float(1.001 * sum(moves) + FLAT_SHARE * chance * self.rounding.has_decimals)

    def _is_rounded(self, scene: Scene, point: Observation, probes: Probes) -> bool:
        """Whether typed decimals explain a wrong decision that is next to the boundary."""
        literals = self.rounding.literals.items()
        units = {s: float(n.unit) / (1 + (n.digits < 3)) for s, n in literals}

        def signs(margin: Callable[[dict[sp.Symbol, float]], float]) -> set[int]:
            value = margin({})
            slack = sum(abs(margin({s: self.typed[s] + u}) - value) for s, u in units.items())
            return {-1, 0, 1} if slack and abs(value) <= slack else _exactly(margin)

        region = negated(self.sure) if self._holds(self.sure, scene, point, _exactly) else self.sure
        return self._holds(region, scene, point, signs) and probes.is_near_boundary(point)

    def _holds(
        self, region: Formula, scene: Scene, point: Observation, signs: Callable[..., set[int]]
    ) -> bool:
        """Whether the region can hold the point, if each margin may have any of its `signs`."""
        if not isinstance(region, Comparison):
            parts = (self._holds(part, scene, point, signs) for part in region.children())
            return all(parts) if isinstance(region, AllOf) else any(parts)
        for link in region.links():
            try:
                if not signs(self._margin(link, scene, point)) & SIGNS[link[1]]:
                    return False
            except UndefinedError:  # as for ln x where x is negative
                return False
        return True

    def _margin(self, link: Link, scene: Scene, point: Observation) -> Callable[..., float]:
        setting, known = scene.setting, self._margins.setdefault(scene, {})
        if link not in known:
            (margin,) = margins_of(compare(*link), setting).values()
            margin = margin.xreplace(setting.by_samples)
            known[link] = margin, scene.floats(margin) | self.typed
        margin, at = known[link]
        data = dict(
            zip(
                (x.value for x in setting.components or [setting.statistic.symbol]),
                point,
                strict=True,
            )
        )

        def value(moved: dict[sp.Symbol, float]) -> float:
            with suppress(*FLOAT_ERRORS):
                if abs(rough := compiled(margin)(at | data | moved, EXACTLY)) > 1e-9:
                    return rough
            also = {s: Fraction(repr(v)) for s, v in (self.typed | data | moved).items()}
            precise: Any = scene.exact(margin, also, self.budget)
            return float(precise) or 1e-300 * int(mpmath.sign(precise))

        return value

    def _mistakes(self, failure: Scene) -> Iterator[str]:
        scenes = list(dict.fromkeys([failure, *self.question.scenes]))[:SCENES_FOR_SLIPS]
        flipped = _Trial(self.question, (negated(self.step[0]),), self.budget)
        trials = [("region-complement", flipped, NO_SLIP)] * (not self.step[1:])
        weighing = (s for s in slips_for(self.question, failure) if s.stakes or s.level)
        for name, trial, slip in chain(
            trials, ((s.name, self, s) for s in weighing if not s.ratio)
        ):
            with suppress(SymdecideError, *FLOAT_ERRORS):
                if not any(trial._mismatch(scene, slip) for scene in scenes):
                    yield name
        if self._probes(failure).spare and not self.step[1:]:
            words = self._mismatch(failure, NO_SLIP) or ""
            yield from ["not-randomised"] * ("borderline" in words)


def _exactly(margin: Callable[[dict[sp.Symbol, float]], float]) -> set[int]:
    value = margin({})
    return {(value > 0) - (value < 0)}
