"""A solution at particular values of its symbols, drawn from within its assumptions."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any

import mpmath
import sympy as sp

from symdecide.errors import SymdecideError
from symdecide.families.base import Law
from symdecide.families.independent import IndependentLaw
from symdecide.formula.displays import MEAN, SAMPLE, SUM_OF_SQUARES, SampleSum
from symdecide.formula.tree import ONE, Formula, Symbol, X
from symdecide.homework.scenes.values import EXACTLY, Budget, Habit, compiled, exact
from symdecide.problems.model import Model
from symdecide.reading.degrees import degree_bound
from symdecide.reasoning.sampling import Sample, completed, search, sign_at
from symdecide.theory.outcome import INDEX, Outcome

POINTS = 20
FEWEST_A_CASE = 4
OBSERVATIONS = 8  # where the problem has no symbols; otherwise two at each point

RATIO = sp.Symbol("_ratio")
DENSITIES = tuple(sp.Symbol(f"_density{j}") for j in range(2))


class Setting:
    """One case of a solution, with the meaning of each name that an answer may use."""

    def __init__(self, model: Model, outcome: Outcome) -> None:
        self.model, self.outcome, self.statistic = model, outcome, outcome.statistic
        self.variable = outcome.statistic.symbol.value
        named = {q.label.value: q.value for q in outcome.quantities if isinstance(q.label, Symbol)}
        self.meanings: dict[sp.Symbol, sp.Expr] = named | outcome.facts.definitions
        if "llr" in outcome.results:
            self.meanings[RATIO] = outcome.results["llr"].value
        self.parameters = [
            sp.Symbol(name) for name in model.symbol_names if sp.Symbol(name) not in self.meanings
        ]

    @cached_property
    def is_scalar(self) -> bool:
        """Whether the rule cuts a statistic whose laws are known."""
        laws = self.statistic.laws
        return bool(laws) and all(law.dimension == 1 for law in (*laws, *self.model.laws))

    @cached_property
    def is_plain(self) -> bool:
        """Whether the rule is thresholds on something that a student can name."""
        return self.is_scalar and self.outcome.is_plain and self.statistic.symbol != INDEX

    @cached_property
    def data(self) -> list[sp.Symbol]:
        """The symbols of what is observed."""
        size = self.model.laws[0].dimension if self.model.laws else 0
        ratio = self.meanings.get(RATIO, sp.S.Zero).free_symbols
        own = ratio - {*self.parameters, *self.meanings}
        if size > 1 or not self.is_scalar:
            return sorted(own | {sp.Symbol(f"x{i + 1}") for i in range(size * (size > 1))}, key=str)
        return [self.variable, *sorted(own - {self.variable}, key=str)]

    def laws_of(self, symbol: sp.Symbol) -> Sequence[Law]:
        """The laws of one symbol of the data, where they are known and scalar."""
        if self.is_scalar and symbol == self.variable:
            return self.statistic.laws
        if symbol == X.value:
            return self.model.laws
        parts = (law.components for law in self.model.laws if isinstance(law, IndependentLaw))
        return [law for laws in parts for i, law in enumerate(laws) if symbol.name == f"x{i + 1}"]

    @cached_property
    def moments(self) -> dict[sp.Symbol, sp.Expr] | None:
        """The sum of the samples, or of their squares, in the statistic. None without such sums."""
        summand = self.statistic.summand
        if self.model.samples == ONE or not self.is_plain or summand is None:
            return None
        if degree_bound(summand.value, X.value) > 2:
            return None
        total = SampleSum(summand.substitute({X: SAMPLE}), self.model.samples).value
        moment = SUM_OF_SQUARES if total.has(SUM_OF_SQUARES) else MEAN.value
        if moment == self.variable:
            return {}
        return {moment: (self.variable - total.xreplace({moment: 0})) / total.diff(moment)}

    def in_statistic(self, expression: sp.Expr) -> sp.Expr:
        """With the sums over samples, the densities and the ratio written in the statistic."""
        changes = dict(self.moments or {})
        if expression.has(RATIO):
            changes[RATIO] = self.meanings[RATIO]
        for symbol, law in zip(DENSITIES, self.statistic.laws, strict=False):
            if expression.has(symbol):
                changes[symbol] = law.density(self.statistic.symbol).value
        return expression.xreplace(changes) if changes else expression

    def points(self, count: int) -> Iterator[Sample]:
        if not self.parameters:
            yield {}
            return
        facts, random = self.outcome.facts, Random(2)
        margins = [margin for margin in facts.margins if margin[0].free_symbols]
        known, failures = facts.points(), 0
        for place in range(count):
            point = known[place] if place < len(known) else None
            if point is None and failures < 2:
                point = search(margins, {}, random)
                failures += point is None
            if point is not None:
                point = completed(point, self.parameters, random)
                short = self._shortened(point)
                holds = all(sign_at(margin, short) in signs for margin, signs in margins)
                yield short if holds else point

    def _shortened(self, point: Sample) -> Sample:
        """With three digits, so that a student can try the values, and with whole counts."""
        short = {symbol: Fraction(f"{float(value):.3g}") for symbol, value in point.items()}
        for count in self.model.samples.value.free_symbols & set(point):
            short[count] = Fraction(math.ceil(2 * point[count]))
        return short


class Scene:
    """A setting at one point."""

    def __init__(self, setting: Setting, point: Sample, seed: int = 0) -> None:
        self.setting, self.point, self.random = setting, point, Random(seed)
        self.known: dict[sp.Symbol, Any] = dict(point)
        for moment in (MEAN.value, SUM_OF_SQUARES):  # a right answer does not depend on these
            self.known.setdefault(moment, Fraction(self.random.randint(11, 40), 10))
        self.cache: dict[Any, Any] = {}
        self.is_discrete = setting.statistic.is_discrete

    def at(self, expression: sp.Expr) -> dict[sp.Symbol, Any]:
        """The point, with the value of each named quantity that the expression uses."""
        for symbol in expression.free_symbols - self.known.keys():
            if symbol in self.setting.meanings:
                meaning = self.setting.meanings[symbol]
                is_exact = meaning.is_Rational
                self.known[symbol] = (
                    Fraction(meaning.p, meaning.q) if is_exact else self.exact(meaning)
                )
        return self.known

    def exact(
        self,
        expression: sp.Expr,
        also: Mapping[sp.Symbol, Any] | None = None,
        budget: Budget | None = None,
    ) -> mpmath.mpf:
        return exact(expression, {**self.at(expression), **(also or {})}, budget)

    def floats(self, expression: sp.Expr) -> dict[sp.Symbol, float]:
        return {symbol: float(value) for symbol, value in self.at(expression).items()}

    def rough(self, formula: Formula, habit: Habit = EXACTLY) -> float:
        return compiled(formula.value)(self.floats(formula.value), habit)

    def _measure(self, law: Law) -> tuple[float, float]:
        try:
            return self.rough(law.location), abs(self.rough(law.scale)) or 1.0
        except (SymdecideError, ArithmeticError):
            return 0.0, 1.0

    @cached_property
    def measures(self) -> list[tuple[float, float]]:
        """The location and the scale of the statistic under each hypothesis."""
        laws = self.setting.statistic.laws if self.setting.is_scalar else ()
        return [self._measure(law) for law in laws] or [(0.0, 1.0)]

    @cached_property
    def scale(self) -> float:
        return min(scale for _, scale in self.measures)

    @cached_property
    def support(self) -> tuple[mpmath.mpf, mpmath.mpf]:
        statistic = self.setting.statistic
        low, high = statistic.low, statistic.high
        return self.exact(low.value), self.exact(high.value)

    @cached_property
    def observations(self) -> list[dict[sp.Symbol, Fraction]]:
        """Values of the data at which the log-likelihood ratio is finite."""
        found: list[dict[sp.Symbol, Fraction]] = []
        ratio, wanted = self.setting.meanings[RATIO], 2 if self.point else OBSERVATIONS
        for _ in range(10 * wanted):
            data = {
                symbol: self._draw(self.setting.laws_of(symbol)) for symbol in self.setting.data
            }
            try:
                if mpmath.isfinite(self.exact(ratio, data)):
                    found.append(data)
            except SymdecideError:
                continue
            if len(found) == wanted:
                break
        return found

    def _draw(self, laws: Sequence[Law]) -> Fraction:
        """A value that one of the laws can take; without laws, any value."""
        if not laws:
            return Fraction(self.random.randint(-300, 300), 100)
        law = self.random.choice(laws)
        if listed := self._listed([law]):
            return self.random.choice(listed)
        (location, scale), (low, high) = self._measure(law), map(self.rough, law.support)
        low, high = max(low, location - 3 * scale), min(high, location + 3 * scale)
        if law.is_discrete:
            return Fraction(round(self.random.uniform(low, high)))
        step = Fraction(10) ** (math.floor(math.log10(scale)) - 2)
        return round(Fraction(low + (high - low) * self.random.uniform(0.02, 0.98)) / step) * step

    def _listed(self, laws: Sequence[Law]) -> list[Fraction]:
        values = (value for law in laws for value in getattr(law, "values", ()))
        return sorted({Fraction(f"{self.rough(value):.15g}") for value in values})

    @cached_property
    def lattice(self) -> list[Fraction]:
        """The values of a statistic whose laws list them; whole numbers are not listed."""
        return self._listed(self.setting.statistic.laws)

    def place_text(self, place: Any) -> str:
        return f"{self.setting.variable} = {float(place):.{15 if self.is_discrete else 4}g}"

    def described(self, also: Mapping[sp.Symbol, Fraction] | None = None) -> str:
        """The point, as in "mu0 = 1.2, sigma = 0.5"."""
        values = {**{s: self.point[s] for s in self.setting.parameters}, **(also or {})}
        return ", ".join(f"{symbol} = {float(value):.6g}" for symbol, value in values.items())


def scenes_of(settings: list[Setting]) -> list[Scene]:
    """The cases take turns, so that a wrong answer fails early."""
    count = max(FEWEST_A_CASE, -(-POINTS // len(settings)))
    placed = [
        (place, Scene(setting, point, place))
        for setting in settings
        for place, point in enumerate(setting.points(count))
    ]
    return [scene for _, scene in sorted(placed, key=lambda entry: entry[0])]
