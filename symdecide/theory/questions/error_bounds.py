"""The bounds of Bhattacharyya and Chernoff on the least probability of error."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import sympy as sp

from symdecide.derivation.notes import NeedsNumbersError, Notes, inline
from symdecide.errors import UnsupportedError
from symdecide.families.normal import Gaussian
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import (
    HALF,
    ONE,
    ZERO,
    Formula,
    Named,
    Symbol,
    X,
    call,
    ln,
    spelled_out,
    sqrt,
)
from symdecide.problems.model import Model
from symdecide.reading.objects import from_object
from symdecide.theory.labels import data, likelihood_label, start_notes
from symdecide.theory.solution import Derivation, Solution, require_solution
from symdecide.theory.statement import state_problem
from symdecide.theory.summary import report_verification
from symdecide.theory.values import by_cases, public_condition, public_value


class _Case(NamedTuple):
    bhattacharyya: Formula
    chernoff: Formula
    beta: Formula
    conditions: tuple[Formula, ...]


class Bounds(Derivation):
    """Upper bounds on the MAP rule's p_error. `beta` is the exponent of H1 in Chernoff's."""

    def __init__(self, solution: Solution, cases: list[_Case], notes: Notes) -> None:
        super().__init__("Bounds on the probability of error", notes)
        origins = solution._model.origins
        conditions = [public_condition(case.conditions, origins) for case in cases]
        self.bhattacharyya, self.chernoff, self.beta = (
            by_cases([public_value(case[place], origins) for case in cases], conditions)  # type: ignore[arg-type]
            for place in range(3)
        )

    def __repr__(self) -> str:
        return f"<Bounds: bhattacharyya {self.bhattacharyya}, chernoff {self.chernoff}>"


def bounds(solution: Solution) -> Bounds:
    """Bounds on the least probability of error that any rule has under the problem's priors."""
    require_solution(solution)
    model = solution._model
    if len(model.laws) != 2 or not (
        model.is_vector or all(isinstance(law, Gaussian) for law in model.laws)
    ):
        raise UnsupportedError("these bounds need exactly two Gaussian hypotheses")
    if model.facts.is_zero(model.priors[0].value * model.priors[1].value):
        raise UnsupportedError(
            "with a prior of 0 the least error is 0; the bounds need both above 0"
        )
    if model.is_vector:
        from symdecide.theory.vectors.chernoff import vector_exponent

        notes, beta, exponent = vector_exponent(model, _introduce)
    else:
        notes = start_notes(model)
        state_problem(notes, model)
        beta = _introduce(notes, model)
        exponent = _scalar_exponent(notes, model, beta)
    cases = list(_both_bounds(notes, model, beta, exponent))
    report_verification(notes)
    return Bounds(solution, cases, notes)


def _introduce(notes: Notes, model: Model) -> Symbol:
    beta, (p0, p1) = notes.symbol("beta", "s"), model.priors
    notes.section("The bound")
    notes.quote("a minimum is at most any weighted geometric mean")
    notes.say(
        "The least probability of error is the integral of the smaller of {} and {}. The smaller "
        "of two numbers is at most any weighted geometric mean of them, so for {},",
        *(prior * likelihood_label(data(model), j) for j, prior in enumerate(model.priors)),
        compare(ZERO, "<=", beta, "<=", ONE),
    )
    k = Applied(Symbol("k"), (beta,))
    notes.show(compare(Symbol("P_e"), "<=", p0 ** (1 - beta) * p1**beta * call("exp", -k)))
    notes.say(
        "Here {} is the integral of the geometric mean of the two densities.", call("exp", -k)
    )
    return beta


def _scalar_exponent(notes: Notes, model: Model, beta: Symbol) -> Formula:
    a, b = (law for law in model.laws if isinstance(law, Gaussian))
    is_shared = notes.facts.is_zero((a.variance - b.variance).value)
    mixed = a.variance if is_shared else tidy(beta * a.variance + (1 - beta) * b.variance)
    spread = (
        ZERO
        if is_shared
        else HALF * ln(mixed) - beta / 2 * ln(a.variance) - (1 - beta) / 2 * ln(b.variance)
    )
    each = tidy(beta * (1 - beta) * (b.mean - a.mean) ** 2 / (2 * mixed) + spread)
    variance = tidy(a.variance * b.variance / mixed)
    centre = tidy(((1 - beta) * a.mean * b.variance + beta * b.mean * a.variance) / mixed)
    centre = tidy((1 - beta) * a.mean + beta * b.mean) if is_shared else centre
    tilted = Gaussian(centre, variance, sqrt(variance))
    f0, f1 = (Named(likelihood_label(X, j), law.density(X)) for j, law in enumerate((a, b)))
    notes.say(
        "Completing the square shows that mean to be a multiple of the density {} of {}:",
        Symbol("f"),
        tilted.written(),
    )
    with notes.assuming(notes.facts.given(compare(ZERO, "<", beta, "<", ONE))):
        f = Named(Applied(Symbol("f"), (X,)), tilted.density(X))
        notes.chain(
            Named((1 - beta) * ln(f0) + beta * ln(f1), (1 - beta) * ln(f0) + beta * ln(f1))
        ).equals(tidy(ln(f) - each))
    notes.say(
        "That density integrates to 1{}, so",
        "" if model.samples == ONE else ", and the samples are independent",
    )
    return notes.define(Applied(Symbol("k"), (beta,)), model.samples * each).definition


def _both_bounds(notes: Notes, model: Model, beta: Symbol, exponent: Any) -> Iterator[_Case]:
    """`exponent` is k as a formula in beta, or else a pair of vectors that computes it."""
    p0, p1 = model.priors

    def bound(name: str, at: Formula, k: Formula) -> Named:
        weights = p0 if p0 == p1 else sqrt(p0 * p1) if at == HALF else p0 ** tidy(1 - at) * p1**at
        return notes.define(notes.symbol(name), weights * call("exp", -k))

    def k_at(at: Formula) -> Formula:
        label = Applied(Symbol("k"), (at,))
        if isinstance(exponent, Formula):
            return inline(notes.define(label, exponent.substitute({beta: at})))
        return notes.found(Named(label, exponent.at(at)))

    notes.section("The Bhattacharyya bound")
    notes.say("It takes {}:", compare(beta, "=", HALF))
    bhattacharyya = bound("B", HALF, k_at(HALF))
    notes.section("The Chernoff bound")
    notes.say(
        "It takes the {} that makes the bound least. The bound's logarithm is convex in it.", beta
    )
    for best in _best_beta(notes, model, beta, exponent):
        chernoff = bhattacharyya if best == HALF else bound("C", best, k_at(best))
        if best == HALF:
            notes.say("So the two bounds are the same.")
        yield _Case(bhattacharyya, chernoff, best, notes.conditions)


def _best_beta(notes: Notes, model: Model, beta: Symbol, exponent: Any) -> Iterator[Formula]:
    odds, label = tidy(ln(model.priors[0] / model.priors[1])), notes.symbol(beta.name)
    if not isinstance(exponent, Formula):
        if odds.value.free_symbols:
            raise NeedsNumbersError(
                "with unequal covariances, the bounds need numbers: give `values`"
            )
        notes.say("That is found numerically:")
        yield notes.found(Named(label, exponent.best(odds)))
        return
    slope = spelled_out(exponent).value.diff(beta.value)
    if is_parabola := notes.facts.is_zero(slope.diff(beta.value, 2)):
        square = tidy(8 * exponent.substitute({beta: HALF}))  # d², as k = beta (1 - beta) d² / 2
        start, end = tidy(square / 2), tidy(-square / 2)
    else:
        start, end = (tidy(from_object(sp.factor(slope.subs(beta.value, at)))) for at in (0, 1))
    level = tidy(-odds)
    for at_start in notes.cases(start, level, equal=-1):
        for at_end in notes.cases(end, level, equal=1, first=-1) if at_start > 0 else [-1]:
            if at_start < 0 or at_end > 0:
                notes.say("It is least at an end, where it is the smaller prior:")
                yield inline(notes.define(label, ZERO if at_start < 0 else ONE))
                continue
            notes.say("Its slope vanishes at")
            if is_parabola:
                best = inline(notes.define(label, HALF + odds / square))
            else:
                root = call("root", from_object(slope) + odds, beta, ZERO, ONE)
                best = notes.found(Named(label, root))
            notes.established(from_object(slope).substitute({beta: best}), "=", level)
            yield best
