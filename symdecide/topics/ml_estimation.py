"""The maximum-likelihood mean and variance of a Gaussian, and the variance's bias."""

from functools import partial
from typing import Any

from symdecide.derivation.blocks import Box, Figure, text
from symdecide.families.normal import Gaussian
from symdecide.figures import style
from symdecide.formula.conditions import compare
from symdecide.formula.displays import MEAN, SAMPLE, SampleSum
from symdecide.formula.tree import HALF, ONE, PI, ZERO, Named, Symbol, ln, sqrt
from symdecide.topics.calculus import TopicNotes, Values, derivative, expectation, of
from symdecide.topics.topic import Topic, TopicOption, givens

N, MU, V = Symbol("n"), Symbol("mu"), Symbol("v")
LAW = Gaussian(MU, V, sqrt(V))
AROUND_MU = SampleSum((SAMPLE - MU) ** 2, N)
AROUND_MEAN = SampleSum((SAMPLE - MEAN) ** 2, N)
TRIALS = 20_000


def write(notes: TopicNotes, values: Values) -> None:
    notes.assume(N, ">", ONE)
    notes.assume(V, ">", ZERO)
    _bias(notes, _estimates(notes), values)


def _estimates(notes: TopicNotes) -> Named:
    notes.section("The log-likelihood")
    notes.say(
        "The samples {} are {} independent draws from {}, where {} is the variance. They are not "
        "all equal, and their average is {}. One sample has the log-density",
        *(SAMPLE, N, LAW.written(), compare(V, "=", Symbol("sigma") ** 2), MEAN),
    )
    one = notes.chain(ln(LAW.pdf(SAMPLE)), ln(of("p", SAMPLE)))
    one.equals(-(HALF * ln(2 * (PI * V))) - (SAMPLE - MU) ** 2 / (2 * V))
    notes.say("Independent densities multiply, so their logarithms add:")
    log_likelihood = notes.chain(SampleSum(one.current, N), of("l", MU, V))
    log_likelihood.equals(-(N / 2 * ln(2 * (PI * V))) - ONE / (2 * V) * AROUND_MU)

    notes.section("The mean")
    notes.say("A subscript on {} marks a partial derivative.", Symbol("l"))
    slope = derivative(of("l_mu", MU, V), log_likelihood.current, MU)
    notes.chain(slope).equals(ONE / V * SampleSum(SAMPLE - MU, N)).equals(N / V * (MEAN - MU))
    notes.say("The likelihood rises up to the average and falls after it, whatever the variance:")
    notes.chain(compare(slope, ">", ZERO)).rearranges(compare(MU, "<", MEAN), V / N)

    notes.section("The variance")
    notes.say("With the mean at its best,")
    at_best = log_likelihood.current.substitute({MU: MEAN})
    slope = derivative(of("l_v", MEAN, V), at_best, V)
    estimate = Named(Symbol("vhat"), ONE / N * AROUND_MEAN)
    working = notes.chain(slope).equals(-(N / (2 * V)) + ONE / (2 * V**2) * AROUND_MEAN)
    working.equals(N / (2 * V**2) * (estimate.definition - V))
    notes.say("Again there is one turning point, so it is the highest:")
    rises = notes.chain(compare(slope, ">", ZERO))
    rises.rearranges(compare(V, "<", estimate.definition), 2 * V**2 / N)
    lines = compare(Symbol("muhat"), "=", MEAN), compare(estimate, "=", estimate.definition)
    notes.add(Box(tuple((line,) for line in lines)))
    return estimate


def _bias(notes: TopicNotes, estimate: Named, values: Values) -> None:
    expected = partial(expectation, count=N, mean=MU, variance=V)
    notes.section("Bias")
    notes.say("Over repeated draws the mean is right on average, and has the variance {}:", V / N)
    notes.chain(expected(MEAN)).equals(MU)
    notes.chain(wander := expected((MEAN - MU) ** 2)).equals(V / N)
    notes.say("The samples lie nearer to their own average than to the true mean:")
    notes.chain(estimate).equals(ONE / N * AROUND_MU - (MEAN - MU) ** 2)
    working = notes.chain(average := expected(estimate))
    working.equals(ONE / N * expected(AROUND_MU) - wander).equals(V - V / N)
    working.equals((N - 1) / N * V)
    notes.say("So the estimate is too small on average, by")
    notes.chain(V - average, Symbol("b")).equals(V / N)
    notes.say("Dividing by {} removes the bias:", N - 1)
    notes.chain(expected(ONE / (N - 1) * AROUND_MEAN)).equals(V)

    notes.section("Example")
    notes.say("With {}, {}.", givens(values), notes.stated(average, values))
    caption = text(
        "The expected estimate as a share of the true variance. Each point is the average of {} "
        "simulated data sets.",
        f"{TRIALS:,}",
    )
    counts = range(2, 21)
    shares = [float((average / V).value.subs(N.value, n).cancel()) for n in counts]
    notes.add(Figure("bias", caption, partial(_draw, counts, shares)))


def _draw(counts: range, shares: list[float], ax: Any) -> None:
    import numpy as np

    draws = np.random.default_rng(0).standard_normal((TRIALS, counts[-1]))
    ax.plot(counts, shares, label="divisor $n$", **style.line(0))
    ax.axhline(1, label="divisor $n - 1$", **style.line(1))
    for lost in (0, 1):
        simulated = [draws[:, :n].var(axis=1, ddof=lost).mean() for n in counts]
        ax.scatter(counts, simulated, s=14, **style.points(lost))
    ax.set(xlabel="samples $n$", ylabel=r"$E(\hat{v})\,/\,v$", xticks=counts[::2], ylim=(0.4, 1.1))
    ax.legend(loc="lower right")


TOPIC = Topic(
    "Maximum-likelihood mean and variance, and the variance's bias",
    {N: TopicOption("5", "2", "1000000", True), V: TopicOption("4", "0.000001", "1000000")},
    write,
)
