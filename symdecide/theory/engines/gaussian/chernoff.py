"""Chernoff's exponent for two scalar Gaussians."""

from symdecide.derivation.notes import Notes
from symdecide.families.normal import Gaussian
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import HALF, ONE, ZERO, Formula, Named, Symbol, X, ln, sqrt
from symdecide.problems.model import Model
from symdecide.theory.labels import likelihood_label


def gaussian_exponent(notes: Notes, model: Model, beta: Symbol) -> Formula:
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
