"""The probability of each decision, for any family and for rules that randomise."""

from collections.abc import Callable, Sequence
from functools import cmp_to_key
from itertools import pairwise

from symdecide.derivation.claims import Equality
from symdecide.derivation.notes import Notes
from symdecide.derivation.working import Working
from symdecide.families.lists import summed
from symdecide.families.scalar import Count
from symdecide.formula.branches import breaks_of, on_side, settled
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied, Hypothesis, Integral
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import (
    INFINITY,
    ONE,
    ZERO,
    Call,
    Formula,
    Named,
    Symbol,
    call,
    has_root,
    total,
)
from symdecide.theory.gaussian.rates import introduce_q
from symdecide.theory.general.comparing import known_side, neat
from symdecide.theory.labels import P, likelihood_label
from symdecide.theory.outcome import Span
from symdecide.theory.rates import Measure

LONGEST_INTEGRAND = 24  # nodes
LARGEST_WRITTEN = 100  # count whose mass is written out, and not as a difference of tails
_PARAMETERS: dict[str, tuple[Formula, ...]] = {
    "pois": (Symbol("lambda"),),
    "binom": (Symbol("m"), Symbol("p")),
    "chi2": (Symbol("m"), ZERO),
}
_LEGENDS = {
    "Qpois": "a Poisson count of this rate is above {}, and {} that it is not",
    "Qbinom": "there are more than {} successes in so many trials, and {} that there are not",
    "Qchi2": "a chi-square variable is above {}, and {} that it is not",
}


class AnyMeasure(Measure):
    def introduce(self) -> None:
        notes, statistic, u = self.notes, self.design.statistic, Symbol("u")
        if not (self.design.regions.thresholds and notes.is_new("rates")):
            return
        kind = (
            "sum of one hypothesis's probabilities"
            if statistic.is_discrete
            else "integral of one hypothesis's density"
        )
        notes.say("Each is the {} over a region.", kind)
        if all(map(self._is_summed, range(len(statistic.laws)))):
            return
        calls = [n for law in statistic.laws for n in law.above(u).walk() if isinstance(n, Call)]
        for name in dict.fromkeys(node.name for node in calls):
            if name == "Q":
                introduce_q(notes)
            elif name in _LEGENDS or name == "Fbinom":
                letters = _PARAMETERS[name[1:]]
                upper, lower = (call(letter + name[1:], u, *letters) for letter in "QF")
                notes.say(
                    "Here {} is the probability that " + _LEGENDS["Q" + name[1:]] + ".",
                    upper,
                    u,
                    lower,
                )
        for law in statistic.laws:
            if isinstance(law, Count):
                _check_tails(notes, law)

    def _terms(
        self, truth: int, actions: Sequence[int], measure: Callable[[int, Span], Formula]
    ) -> Formula:
        regions = self.design.regions
        terms = [measure(truth, span) for span in regions.spans(*actions)]
        if regions.coins and (sign := (1 in actions) - (0 in actions)):
            tossed = [self._tossed(truth, coin.low, coin.high, measure) for coin in regions.coins]
            share = regions.coins[0].chance * tidy(total(tossed))
            terms.append(share if sign > 0 else -share)
        return total([term for term in terms if term != ZERO])

    def _tossed(
        self, truth: int, low: Formula, high: Formula, measure: Callable[[int, Span], Formula]
    ) -> Formula:
        statistic = self.design.statistic
        if statistic.entries:
            return next(entry.masses[truth] for entry in statistic.entries if entry.value == low)
        start = tidy(low - 1) if statistic.is_discrete else low
        return measure(
            truth, (None if low == -INFINITY else start, None if high == INFINITY else high)
        )

    def _is_summed(self, truth: int) -> bool:
        """Whether a sum of listed masses is plainer than the law's own tails."""
        statistic = self.design.statistic
        return bool(statistic.entries) and statistic.laws[truth].support[1].value.is_finite

    def _mass(self, truth: int, span: Span) -> Formula:
        statistic, facts, (low, high) = self.design.statistic, self.notes.facts, span
        law = statistic.laws[truth]
        if self._is_summed(truth):
            start, end = (-INFINITY if low is None else low).value, (high or INFINITY).value
            return summed(
                [e.masses[truth] for e in statistic.entries if start < e.value.value <= end]
            )

        def tail(t: Formula, is_upper: bool) -> Formula:
            if isinstance(law, Count) and any(f.value.free_symbols for f in (t, *law.support)):
                return tidy(law.upper_tail(t) if is_upper else law.lower_tail(t))
            return settled(
                law.above(t) if is_upper else law.below(t), lambda d: known_side(facts, d)
            )

        is_single = low and high and high.value.is_Integer and high.value - low.value == 1
        if (
            high
            and is_single
            and isinstance(law, Count)
            and high.value <= LARGEST_WRITTEN
            and law.support[1].value.is_number
        ):
            return settled(law.density(high), lambda gap: facts.sign(gap.value))
        if low is None or high is None:
            return tail(high, False) if high else tail(low, True) if low else ONE
        if tail(low, False).value == 0 or known_side(facts, high, law.location) in (-1, 0):
            return tidy(tail(high, False) - tail(low, False))
        return tidy(tail(low, True) - tail(high, True))

    def _integrals(self, truth: int, span: Span) -> Formula:
        statistic, facts = self.design.statistic, self.notes.facts
        law, x = statistic.laws[truth], statistic.symbol
        low, high = span[0] or -INFINITY, span[1] or INFINITY
        density, tail = law.density(x), law.above(x)
        breaks = {b.value: b for f in (density, tail) for b in breaks_of(f, x)}.values()
        inner = [
            b for b in breaks if known_side(facts, b, low) == 1 and known_side(facts, b, high) == -1
        ]
        inner.sort(key=cmp_to_key(lambda a, b: known_side(facts, a, b) or 0))
        integrals: list[Formula] = []
        for a, b in pairwise([low, *inner, high]):
            height, local = (
                on_side(f, x, lambda place: -1 if known_side(facts, place, a) == 1 else 1)  # noqa: B023
                for f in (density, tail)
            )
            if len(list(height.walk())) > LONGEST_INTEGRAND:
                height = Named(likelihood_label(x, truth), height)
            integrals += [Integral(height, x, a, b, local)] * (height != ZERO)
        return total(integrals)

    def _event(self, truth: int, span: Span) -> Formula:
        x, (low, high) = self.design.statistic.symbol, span
        if low is None or high is None:
            event = compare(x, "<=", high) if high else compare(x, ">", low) if low else None
        else:
            is_single = high.value - low.value == 1
            event = compare(x, "=", high) if is_single else compare(low, "<", x, "<=", high)
        mass = self._mass(truth, span)
        return mass if event is None else Named(Applied(P, (event,), (Hypothesis(truth),)), mass)

    def formula(self, truth: int, *actions: int) -> Formula:
        return tidy(self._terms(truth, actions, self._mass))

    def start(self, truth: int, *actions: int) -> Formula:
        statistic = self.design.statistic
        if not self._is_summed(truth):
            return self._terms(
                truth, actions, self._event if statistic.is_discrete else self._integrals
            )
        regions = self.design.regions
        chosen = [
            e.masses[truth]
            for e, a in zip(statistic.entries, regions.at_entries(statistic.entries), strict=True)
            if a in actions
        ]
        is_short = len(chosen) <= 12 and not regions.coins
        return total(chosen) if is_short else self.formula(truth, *actions)

    def working(self, label: Formula, truth: int, *actions: int) -> Working:
        working, formula = super().working(label, truth, *actions), self.formula(truth, *actions)
        return working if has_root(formula) else working.equals(neat(formula))


def _check_tails(notes: Notes, law: Count) -> None:
    """The tails start at 1, add up to 1, and fall by the mass of each value."""
    low = law.support[0]
    notes.check(Equality(law.upper_tail(tidy(low - 1)), ONE))
    for k in (low, tidy(low + 1)):
        notes.check(Equality(law.upper_tail(tidy(k - 1)) - law.upper_tail(k), law.height(k)))
        notes.check(Equality(law.upper_tail(k) + law.lower_tail(k), ONE))
