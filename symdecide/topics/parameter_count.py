"""The parameters of an unrestricted classifier, beside those of Gaussian models."""

from functools import partial
from math import log10
from typing import Any

import sympy as sp

from symdecide.derivation.blocks import Figure, Table, text
from symdecide.figures import style
from symdecide.formula.conditions import compare
from symdecide.formula.displays import SampleSum
from symdecide.formula.tree import INFINITY, ONE, TWO, ZERO, Formula, Named, Symbol, call, whole
from symdecide.topics.calculus import TopicNotes, Values, computed, limit_at_infinity, of
from symdecide.topics.topic import Topic, TopicOption, givens

L, D, K, ROW = map(Symbol, ("L", "d", "K", "i"))
DIMENSIONS = (1, 2, 5, 10, 100)


def write(notes: TopicNotes, values: Values) -> None:
    notes.assume(D, ">=", ONE)
    notes.section("With no model")
    notes.say(
        "There are {} classes and {} features, each of which takes one of {} levels. Every further "
        "feature multiplies the number of cells by {}. An unrestricted classifier makes a choice "
        "of its own in each cell, so it has",
        *(notes.assume(K, ">=", TWO), D, notes.assume(L, ">=", TWO), L),
    )
    cells = Named(Symbol("M"), L**D)
    notes.show(compare(cells, "=", cells.definition))
    notes.say(
        "parameters. A sample tells nothing about any cell but its own, so it takes at least as "
        "many samples to set them."
    )
    counts = {"Unrestricted": cells, **_gaussian_counts(notes)}

    notes.section("The comparison")
    ratio = counts["Separate"] / cells
    notes.say(
        "Even the largest Gaussian model is negligible in the end. With {},",
        compare(of("q", D), "=", ratio),
    )
    limit = limit_at_infinity(of("q", INFINITY), ratio, D, {L: call("exp", Symbol("a"))})
    notes.chain(limit).equals(ZERO, "a power against an exponential")

    notes.section("Example")
    fixed = {symbol: values[symbol] for symbol in (L, K)}
    notes.say("With {}, the numbers of parameters are:", givens(fixed))
    rows = [
        ((whole(d),), *((notes.at(count, {**fixed, D: whole(d)}),) for count in counts.values()))
        for d in sorted({*DIMENSIONS, int(values[D].value)})
    ]
    notes.add(Table(((D,), *((name,) for name in counts)), tuple(rows)))
    curves = {
        name.lower(): [log10(int(f.substitute({**fixed, D: whole(d)}).value)) for d in range(1, 11)]
        for name, f in counts.items()
    }
    caption = text("The number of parameters, with {}.", givens(fixed))
    notes.add(Figure("parameters", caption, partial(_draw, curves)))


def _gaussian_counts(notes: TopicNotes) -> dict[str, Formula]:
    notes.section("With Gaussian classes")
    notes.say(
        "A mean has {} entries. A covariance is symmetric, so only the first {} entries of row {} "
        "are free:",
        *(D, ROW, ROW),
    )
    triangle = computed(SampleSum(ROW, D), sp.summation(ROW.value, (ROW.value, 1, D.value)))
    entries = Named(Symbol("C"), notes.chain(triangle, Symbol("C")).equals(D * (D + 1) / 2).current)
    notes.say(
        "The priors sum to 1, and so add {}. With a separate covariance for each class, one pooled "
        "covariance, or a diagonal one for each class, the counts are",
        K - 1,
    )
    sums = {
        "Separate": (K * (D + entries) + (K - 1), K * (D + 1) * (D + 2) / 2 - 1),
        "Pooled": (K * D + entries + (K - 1), (D + 1) * (D + 2 * K) / 2 - 1),
        "Diagonal": (K * (D + D) + (K - 1), K * (2 * D + 1) - 1),
    }
    counts: dict[str, Formula] = {}
    for name, (start, end) in sums.items():
        label = Symbol(f"M_{name.lower()}")
        counts[name] = Named(label, notes.chain(start, label).equals(end).current)
    return counts


def _draw(curves: dict[str, list[float]], ax: Any) -> None:
    for index, (name, logarithms) in enumerate(curves.items()):
        features = range(1, len(logarithms) + 1)
        ax.semilogy(features, [10**power for power in logarithms], label=name, **style.line(index))
    ax.set(xlabel="features $d$", ylabel="parameters")
    ax.legend(loc="upper left")


TOPIC = Topic(
    "The parameters of an unrestricted classifier and of Gaussian models",
    {
        L: TopicOption("10", "2", "256", True),
        D: TopicOption("20", "1", "784", True),
        K: TopicOption("2", "2", "1000", True),
    },
    write,
)
