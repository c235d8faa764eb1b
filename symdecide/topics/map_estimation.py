"""The most probable mean of a Gaussian, under a Gaussian prior."""

from functools import partial
from typing import Any

from symdecide.derivation.blocks import Box, Figure, text
from symdecide.figures import style
from symdecide.formula.conditions import compare
from symdecide.formula.displays import MEAN, SAMPLE, SampleSum
from symdecide.formula.tree import INFINITY, ONE, ZERO, Formula, Named, Symbol, sqrt
from symdecide.topics.calculus import TopicNotes, Values, derivative, limit_at_infinity, of
from symdecide.topics.topic import Topic, TopicOption, givens

N, MU, MU0, SIGMA, TAU = map(Symbol, ("n", "mu", "mu0", "sigma", "tau"))


def write(notes: TopicNotes, values: Values) -> None:
    for symbol in (N, SIGMA, TAU):
        notes.assume(symbol, ">", ZERO)
    notes.section("The posterior")
    notes.say(
        "The samples {} are {} independent draws from {}, with {} known, and their average is {}. "
        "Before they are seen, {}. By Bayes' rule the posterior is proportional to the likelihood "
        "times the prior, so up to a constant its logarithm is",
        *(SAMPLE, N, of("N", MU, SIGMA**2), SIGMA, MEAN, compare(MU, "~", of("N", MU0, TAU**2))),
    )
    squares = SampleSum((SAMPLE - MU) ** 2, N)
    log_posterior = -(ONE / (2 * SIGMA**2) * squares) - (MU - MU0) ** 2 / (2 * TAU**2)
    notes.show(compare(of("g", MU), "=", log_posterior))

    notes.section("Its peak")
    slope = derivative(of("gprime", MU), log_posterior, MU)
    precision = N / SIGMA**2 + ONE / TAU**2
    working = notes.chain(slope).equals(N * (MEAN - MU) / SIGMA**2 - (MU - MU0) / TAU**2)
    working.equals(N * MEAN / SIGMA**2 + MU0 / TAU**2 - precision * MU, "collect {}", MU)
    notes.say("The posterior rises up to one point and falls after it:")
    peak = (N * TAU**2 * MEAN + SIGMA**2 * MU0) / (N * TAU**2 + SIGMA**2)
    notes.chain(compare(slope, ">", ZERO)).rearranges(compare(MU, "<", peak), ONE / precision)
    estimate = Named(Symbol("muhat"), peak)
    notes.add(Box(((compare(estimate, "=", peak),),)))

    notes.section("What it means")
    weight = Named(Symbol("w"), N * TAU**2 / (N * TAU**2 + SIGMA**2))
    notes.say(
        "The estimate lies between the average and the prior's mean. With {}, so that {},",
        *(compare(weight, "=", weight.definition), notes.established(ZERO, "<", weight, "<", ONE)),
    )
    notes.chain(estimate).equals(weight * MEAN + (1 - weight) * MU0)
    notes.say("As {} or {} grows without bound, it tends to the maximum-likelihood mean:", N, TAU)
    for symbol in (N, TAU):
        label = of("muhat", compare(symbol, "=", INFINITY))
        notes.chain(limit_at_infinity(label, peak, symbol)).equals(MEAN)
    variance = Named(Symbol("s") ** 2, SIGMA**2 * TAU**2 / (N * TAU**2 + SIGMA**2))
    notes.say(
        "The posterior is itself Gaussian. With {},", compare(variance, "=", variance.definition)
    )
    at_peak = Named(of("g", estimate), log_posterior.substitute({MU: estimate}))
    whole = notes.chain(Named(of("g", MU), log_posterior))
    whole.equals(at_peak - (MU - estimate) ** 2 / (2 * variance), "complete the square")
    notes.say("So the posterior is {}, whose mean is also its peak.", of("N", estimate, variance))
    _example(notes, values, weight, estimate, variance)


def _example(notes: TopicNotes, values: Values, *results: Formula) -> None:
    notes.section("Example")
    notes.say("With {},", givens(values))
    notes.show(*(notes.stated(result, values) for result in results))
    _, estimate, variance = results
    laws = (MU0, TAU), (MEAN, SIGMA / sqrt(N)), (estimate, sqrt(variance))
    curves = [[float(f.substitute(values).value) for f in law] for law in laws]
    caption = text(
        "The posterior lies between the prior and the likelihood (scaled to an area of 1), and is "
        "narrower than both."
    )
    notes.add(Figure("posterior", caption, partial(_draw, curves)))


def _draw(curves: list[list[float]], ax: Any) -> None:
    import numpy as np

    z = np.linspace(-3.8, 3.8, 201)
    for index, name in enumerate(("prior", "likelihood", "posterior")):
        mean, sd = curves[index]
        height = np.exp(-(z**2) / 2) / (sd * np.sqrt(2 * np.pi))
        ax.plot(mean + sd * z, height, label=name, **style.line(index))
    ax.set(xlabel=r"$\mu$", ylabel="density", ylim=(0, None))
    style.legend_below(ax, 3)


TOPIC = Topic(
    "The MAP mean under a Gaussian prior",
    {
        N: TopicOption("4", "1", "1000000", True),
        MEAN: TopicOption("3", "-1000000", "1000000"),
        SIGMA: TopicOption("2", "0.000001", "1000000"),
        MU0: TopicOption("0", "-1000000", "1000000"),
        TAU: TopicOption("1.5", "0.000001", "1000000"),
    },
    write,
)
