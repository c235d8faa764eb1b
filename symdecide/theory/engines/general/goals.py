"""Neyman-Pearson and minimax as one task: widen the region of H1 until two quantities meet."""

from collections.abc import Iterator
from dataclasses import dataclass

from symdecide.analysis.special import settled_sign
from symdecide.derivation.blocks import Text, text
from symdecide.derivation.notes import Notes
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Hypothesis
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ZERO, Formula, Named, Symbol, has_root
from symdecide.problems.model import Model
from symdecide.theory.comparisons import is_unreadable, neat, side
from symdecide.theory.criteria.minimax import conditional_risks, least_favourable_prior
from symdecide.theory.detector import Design, Regions, Statistic
from symdecide.theory.engines.general.integration import explain_tails

Rates = tuple[Formula, Formula]  # P_FA and P_MD


@dataclass(frozen=True)
class Goal:
    model: Model

    def sides(self, rates: Rates) -> tuple[Formula, Formula]:
        """The first side starts below the second, and gains on it as the region widens."""
        alpha = self.model.alpha
        return conditional_risks(self.model, *rates) if alpha is None else (rates[0], alpha)

    @property
    def condition(self) -> Formula:
        left, right = self.sides((Symbol("P_FA"), Symbol("P_MD")))
        return compare(left, "=", right)

    def excess(self, notes: Notes, rates: Rates, equal: int) -> Iterator[int]:
        left, right = self.sides(rates)
        yield from side(notes, neat(left), neat(right), equal)

    def chance(self, notes: Notes, without: Rates, with_all: Rates) -> Named:
        """With what probability the borderline observations must go to H1."""
        (a, b), (c, d) = (map(neat, self.sides(rates)) for rates in (without, with_all))
        label = notes.symbol("rho", "q")
        notes.say(
            "No threshold gives {} exactly, for the observations on the border have a positive "
            "probability. So the test randomises: there it decides {} with the probability {}.",
            *(self.condition, Hypothesis(1), label),
        )
        gain = (c - a) if b == d else (c - a) - (d - b)
        if is_unreadable(a + b + c + d):
            return notes.found(Named(label, (b - a) / gain))
        notes.say("That must solve")
        left, right = (tidy(low + neat(high - low) * label) for low, high in ((a, c), (b, d)))
        notes.show(compare(left, "=", right))
        explain_tails(notes, left, right)
        working = notes.chain(tidy((b - a) / gain), label)
        return notes.name(working.equals(neat(working.current)))

    def design(
        self,
        notes: Notes,
        statistic: Statistic,
        regions: Regions,
        level: Formula,
        results: dict[str, Named],
        is_met: bool = True,
    ) -> Design:
        notes.say("The level on the log-likelihood ratio is")
        label = notes.symbol("gamma", "eta")
        level = level if level.value.free_symbols or settled_sign(level.value) else ZERO
        gamma = (
            notes.found(Named(label, level))
            if has_root(level, False)
            else notes.define(label, level)
        )
        results = results | {"gamma": gamma}
        forms: dict[str, tuple[Formula, Text]] = {}
        if self.model.alpha is None:
            results |= least_favourable_prior(notes, self.model, gamma)
        elif is_met:
            forms["p_fa"] = self.model.alpha, text("as required")
        return Design(statistic, regions, results, forms)


def say_unmet(notes: Notes, goal: Goal) -> None:
    notes.say(
        "The remaining observations are possible under one hypothesis only, so a change of their "
        "decision only adds errors. The best test therefore stops short of {}.",
        goal.condition,
    )
