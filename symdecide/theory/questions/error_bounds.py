"""The bounds of Bhattacharyya and Chernoff on the least probability of error."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import sympy as sp

from symdecide.derivation.notes import Notes, inline
from symdecide.errors import UnsupportedError
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied
from symdecide.formula.elementary import elementary
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import (
    HALF,
    ONE,
    ZERO,
    Formula,
    Named,
    Symbol,
    call,
    has_root,
    ln,
    spelled_out,
    sqrt,
)
from symdecide.problems.model import Model
from symdecide.reading.objects import from_object
from symdecide.theory.engines.gaussian.chernoff import gaussian_exponent
from symdecide.theory.labels import data, likelihood_label, start_notes
from symdecide.theory.solved import Derivation, Solution, require_solution
from symdecide.theory.statement import state_problem
from symdecide.theory.summary import report_verification
from symdecide.theory.values import by_cases, public_condition, public_value


class NumericExponent(Protocol):
    def at(self, beta: Formula) -> Formula: ...

    def best(self, odds: Formula) -> Formula | None:
        """The beta of the least bound, or None if that needs numbers."""


Exponent = Formula | NumericExponent  # k, as a formula in beta where it has one


class _Case(NamedTuple):
    bhattacharyya: Formula
    chernoff: Formula | None
    beta: Formula | None
    conditions: tuple[Formula, ...]


class Bounds(Derivation):
    """Upper bounds on the MAP rule's p_error. `beta` is the exponent of H1 in Chernoff's."""

    def __init__(self, solution: Solution, cases: list[_Case], notes: Notes) -> None:
        super().__init__("Bounds on the probability of error", notes)
        origins = solution._model.origins
        conditions = [public_condition(case.conditions, origins) for case in cases]
        columns = zip(*((c.bhattacharyya, c.chernoff, c.beta) for c in cases), strict=True)
        self.bhattacharyya, self.chernoff, self.beta = (
            by_cases([f and public_value(f, origins) for f in column], conditions)
            for column in columns
        )

    def __repr__(self) -> str:
        return f"<Bounds: bhattacharyya {self.bhattacharyya}, chernoff {self.chernoff}>"


def bounds(solution: Solution) -> Bounds:
    """Bounds on the least probability of error that any rule has under the problem's priors."""
    require_solution(solution)
    model = solution._model
    if len(model.laws) != 2:
        raise UnsupportedError("these bounds need exactly two hypotheses")
    if model.facts.is_zero(model.priors[0].value * model.priors[1].value):
        raise UnsupportedError(
            "with a prior of 0 the least error is 0; the bounds need both above 0"
        )
    if model.is_vector:
        from symdecide.theory.engines.mvn.chernoff import vector_exponent

        exponent: Exponent
        notes, beta, exponent = vector_exponent(model, _introduce)
    else:
        notes = start_notes(model)
        state_problem(notes, model)
        beta = _introduce(notes, model)
        exponent = (gaussian_exponent if model.is_gaussian else _general)(notes, model, beta)
    cases = list(_both_bounds(notes, model, beta, exponent))
    report_verification(notes)
    return Bounds(solution, cases, notes)


def _general(notes: Notes, model: Model, beta: Symbol) -> Exponent:
    from symdecide.theory.engines.general.chernoff import general_exponent

    return general_exponent(notes, model, beta)


def _introduce(notes: Notes, model: Model) -> Symbol:
    beta, (p0, p1) = notes.symbol("beta", "s"), model.priors
    kind = "sum" if model.laws[0].is_discrete else "integral"
    notes.section("The bound")
    notes.quote("a minimum is at most any weighted geometric mean")
    notes.say(
        "The least probability of error is the {} of the smaller of {} and {}. The smaller "
        "of two numbers is at most any weighted geometric mean of them, so for {},",
        kind,
        *(prior * likelihood_label(data(model), j) for j, prior in enumerate(model.priors)),
        compare(ZERO, "<=", beta, "<=", ONE),
    )
    k = Applied(Symbol("k"), (beta,))
    notes.show(compare(Symbol("P_e"), "<=", p0 ** (1 - beta) * p1**beta * call("exp", -k)))
    notes.say(
        "Here {} is the {} of the geometric mean of the two likelihoods.", call("exp", -k), kind
    )
    return beta


def _both_bounds(notes: Notes, model: Model, beta: Symbol, exponent: Exponent) -> Iterator[_Case]:
    p0, p1 = model.priors

    def bound(name: str, at: Formula, k: Formula) -> Named:
        weights = p0 if p0 == p1 else sqrt(p0 * p1) if at == HALF else p0 ** tidy(1 - at) * p1**at
        return notes.define(notes.symbol(name), weights * call("exp", -k))

    def k_at(at: Formula) -> Formula:
        label = Applied(Symbol("k"), (at,))
        if isinstance(exponent, Formula):
            working = notes.chain(tidy(exponent.substitute({beta: at})), label)
            is_plain = model.is_gaussian or has_root(at)
            return inline(
                notes.name(working if is_plain else working.shows(elementary(working.current)))
            )
        k = exponent.at(at)
        is_closed = not (has_root(k) or k.value.has(sp.Float))
        return inline(notes.define(label, k)) if is_closed else notes.found(Named(label, k))

    notes.section("The Bhattacharyya bound")
    notes.say("It takes {}:", compare(beta, "=", HALF))
    bhattacharyya = bound("B", HALF, k_at(HALF))
    notes.section("The Chernoff bound")
    notes.say(
        "It takes the {} that makes the bound least. The bound's logarithm is convex in it.", beta
    )
    for best in _best_beta(notes, model, beta, exponent):
        chernoff = bhattacharyya if best == HALF else best and bound("C", best, k_at(best))
        if best == HALF:
            notes.say("So the two bounds are the same.")
        yield _Case(bhattacharyya, chernoff, best, notes.conditions)


def _best_beta(
    notes: Notes, model: Model, beta: Symbol, exponent: Exponent
) -> Iterator[Formula | None]:
    odds, label = tidy(ln(model.priors[0] / model.priors[1])), notes.symbol(beta.name)
    if not isinstance(exponent, Formula):
        found = None if odds.value.free_symbols else exponent.best(odds)
        notes.say("That is found numerically" + (":" if found else ", once there are `values`."))
        yield found and notes.found(Named(label, found))
        return
    slope = spelled_out(exponent).value.diff(beta.value)
    if is_parabola := model.is_gaussian and notes.facts.is_zero(slope.diff(beta.value, 2)):
        square = tidy(8 * exponent.substitute({beta: HALF}))  # d², as k = beta (1 - beta) d² / 2
        start, end = tidy(square / 2), tidy(-square / 2)
    else:
        start, end = (tidy(from_object(sp.factor(slope.subs(beta.value, at)))) for at in (0, 1))
    level = tidy(-odds)
    # With even odds, a bound that is 1/2 at both ends and convex is least between them.
    ends = (odds.value, *(tidy(exponent.substitute({beta: at})).value for at in (ZERO, ONE)))
    is_inner = not model.is_gaussian and all(map(notes.facts.is_zero, ends))
    for at_start in [1] if is_inner else notes.cases(start, level, equal=-1):
        is_open = at_start > 0 and not is_inner
        for at_end in notes.cases(end, level, equal=1, first=-1) if is_open else [-1]:
            if at_start < 0 or at_end > 0:
                notes.say("It is least at an end:")
                yield inline(notes.define(label, ZERO if at_start < 0 else ONE))
                continue
            notes.say("Its slope vanishes at")
            if is_parabola:
                best = inline(notes.define(label, HALF + odds / square))
            elif notes.facts.is_zero(slope.subs(beta.value, sp.S.Half) + odds.value):
                best = inline(notes.define(label, HALF))
            else:
                root = call("root", from_object(slope) + odds, beta, ZERO, ONE)
                best = notes.found(Named(label, root))
                if root.value.free_symbols:
                    notes.say("{}, which is found numerically once there are `values`. Then", label)
            notes.established(from_object(slope).substitute({beta: best}), "=", level)
            yield best
