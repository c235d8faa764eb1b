"""How far a threshold rule's true error can lie from its training error."""

from functools import partial
from typing import Any

import sympy as sp

from symdecide.derivation.blocks import Box, Figure, text
from symdecide.figures import style
from symdecide.formula.conditions import compare
from symdecide.formula.tree import ONE, TWO, ZERO, Formula, Named, Symbol, call, ln, sqrt
from symdecide.topics.calculus import TopicNotes, Values, computed, of
from symdecide.topics.topic import Topic, TopicOption, givens

N, EPSILON, DELTA, U = map(Symbol, ("n", "epsilon", "delta", "u"))
RISK, TRAINING = Symbol("R"), Symbol("Rhat")


def write(notes: TopicNotes, values: Values) -> None:
    notes.assume(N, ">", ZERO)
    for share in (EPSILON, DELTA):
        notes.assume(ZERO, "<", share, "<", ONE)
    notes.section("All thresholds at once")
    notes.say(
        "A threshold rule has the true error {}, and the training error {} on {} independent "
        "labelled samples. The rule is chosen after the samples are seen, so the two must be close "
        "for every threshold at once. Order the samples by class, and within a class by value. The "
        "errors of a threshold rule are then the top of one class and the bottom of the next, "
        "which is an interval; with the rule reversed, they are all the rest. An interval's "
        "probability is the difference of two values of the distribution function. The chance "
        "that the empirical distribution function is anywhere off by more than {} is at most",
        *(RISK, TRAINING, N, U),
    )
    probability = 2 * call("exp", -(2 * N * U**2))
    notes.show(compare(of("B", U), "=", probability))
    notes.quote("the Dvoretzky-Kiefer-Wolfowitz inequality, with Massart's constant")
    gap = compare(call("abs", RISK - TRAINING), ">", EPSILON)
    notes.say("So the chance that {} for some threshold is at most", gap)
    failure = Named(of("B", EPSILON / 2), probability.substitute({U: EPSILON / 2}))
    notes.chain(failure).equals(2 * call("exp", -(N * EPSILON**2 / 2)))
    notes.say("That is at most {} where", DELTA)
    general = _sample_size(notes, N * EPSILON**2 / 2, 2 * ln(TWO / DELTA) / EPSILON**2)
    accuracy = Named(of("epsilon", N), sqrt(2 * ln(TWO / DELTA) / N))
    notes.say("Turned round, with probability at least {},", 1 - DELTA)
    notes.established(failure.substitute({EPSILON: accuracy}), "=", DELTA)
    notes.add(Box(((compare(RISK, "<=", TRAINING + accuracy.definition),),)))

    notes.section("Where some threshold is perfect")
    notes.say(
        "Take a strip of probability {} on each side of the perfect threshold. Once a sample has "
        "fallen in each, a rule with no training error has {}. A strip stays empty with "
        "probability {}, which is less than {} because {}. For the two strips,",
        *(EPSILON, compare(RISK, "<=", EPSILON), (1 - EPSILON) ** N, call("exp", -(N * EPSILON))),
        notes.established(ln(1 - EPSILON), "<", -EPSILON),
    )
    separable = _sample_size(notes, N * EPSILON, ln(TWO / DELTA) / EPSILON)

    notes.section("Example")
    numbers = {symbol.value: value.value for symbol, value in values.items()}
    sizes = [computed(N, sp.ceiling(f.value.xreplace(numbers))) for f in (general, separable)]
    notes.say(
        "With {}, {} samples are enough, and {} where some threshold is perfect.",
        givens(values),
        *(f"{int(size.value):,}" for size in sizes),
    )
    caption = text(
        "The accuracy that a number of samples ensures, at {}.", givens({DELTA: values[DELTA]})
    )
    notes.add(Figure("accuracy", caption, partial(_draw, float(values[DELTA].value))))


def _sample_size(notes: TopicNotes, exponent: Formula, size: Formula) -> Formula:
    working = notes.chain(compare(2 * call("exp", -exponent), "<=", DELTA))
    working.takes_logarithm(compare(ln(TWO) - exponent, "<=", ln(DELTA)), "take logarithms")
    working.rearranges(compare(N, ">=", size), N / exponent)
    return size


def _draw(delta: float, ax: Any) -> None:
    import numpy as np

    n = np.geomspace(10, 1e6, 50)
    ax.loglog(n, np.sqrt(2 * np.log(2 / delta) / n), label="any data", **style.line(0))
    ax.loglog(n, np.log(2 / delta) / n, label="some threshold is perfect", **style.line(1))
    ax.set(xlabel="samples $n$", ylabel=r"accuracy $\epsilon$")
    ax.legend(loc="lower left")


TOPIC = Topic(
    "The PAC bound for a threshold rule, and the samples that it needs",
    {
        EPSILON: TopicOption("0.05", "0.000001", "0.99"),
        DELTA: TopicOption("0.05", "0.000000001", "0.99"),
    },
    write,
)
