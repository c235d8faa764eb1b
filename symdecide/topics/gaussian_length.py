"""The length of a standard Gaussian vector: its density, its mode and its concentration."""

from functools import partial
from math import lgamma, log
from typing import Any

import numpy as np

from symdecide.derivation.blocks import Box, Figure, Table, text
from symdecide.errors import VerificationError
from symdecide.figures import style
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Bold
from symdecide.formula.tree import ONE, TWO, ZERO, Formula, Named, Symbol, call, ln, sqrt, whole
from symdecide.numeric.arrays import Floats
from symdecide.topics.calculus import (
    TopicNotes,
    Values,
    derivative,
    gamma_function,
    integral_from_zero,
    of,
)
from symdecide.topics.topic import Topic, TopicOption

D, R, T = Symbol("D"), Symbol("r"), Symbol("t")
KERNEL = call("exp", -(R**2 / 2))
DRAWS = 10_000


def write(notes: TopicNotes, values: Values) -> None:
    notes.assume(D, ">=", ONE)
    notes.assume(R, ">", ZERO)
    density = _density(notes)
    mode = _mode(notes)
    mean = _concentration(notes, density)
    _simulation(notes, sorted({1, 3, 20, int(values[D].value)}), mode, mean)


def _density(notes: TopicNotes) -> Named:
    notes.section("The density of the length")
    notes.say(
        "The {} entries of {} are independent draws from {}. Their joint density is proportional "
        "to {}, where {} is the length of {}, and the sphere of radius {} has an area proportional "
        "to {}. The density of {} is the product of the two, divided by its integral:",
        *(D, Bold("x"), of("N", ZERO, ONE), KERNEL, R, Bold("x"), R, R ** (D - 1), R),
    )
    working = notes.chain(integral_from_zero(R ** (D - 1) * KERNEL, R), Symbol("Z"))
    working.equals(TWO ** (D / 2 - 1) * gamma_function(D / 2), "put {}", compare(T, "=", R**2 / 2))
    density = Named(of("p", R), R ** (D - 1) * KERNEL / working.current)
    notes.add(Box(((compare(density, "=", density.definition),),)))
    return density


def _mode(notes: TopicNotes) -> Formula:
    notes.section("The mode")
    notes.say("Up to a constant, the density's logarithm is")
    working = notes.chain(ln(R ** (D - 1) * KERNEL), of("g", R)).equals((D - 1) * ln(R) - R**2 / 2)
    slope = derivative(of("gprime", R), working.current, R)
    notes.chain(slope).equals((D - 1) / R - R)
    notes.say("It rises up to one point and falls after it:")
    mode, rises = sqrt(D - 1), notes.chain(compare(slope, ">", ZERO))
    rises.rearranges(compare(R**2, "<", D - 1), R).rearranges(compare(R, "<", mode), 1 / (R + mode))
    notes.say(
        "The most likely length is {}, although the vector's own density is highest at the origin: "
        "there is far more room further out.",
        mode,
    )
    return mode


def _concentration(notes: TopicNotes, density: Named) -> Formula:
    notes.section("Concentration")
    mean = sqrt(TWO) * gamma_function((D + 1) / 2) / gamma_function(D / 2)
    moments = {}
    for power, result in ((R, mean), (R**2, D), (R**4, D * (D + 2))):
        notes.chain(integral_from_zero(power * density, R), of("E", power)).equals(result)
        moments[power] = Named(of("E", power), result)
    excess = (R**2 - D) ** 2
    notes.established(excess, "=", R**4 - 2 * D * R**2 + D**2)
    spread = notes.chain(moments[R**4] - 2 * D * moments[R**2] + D**2, of("E", excess))
    spread.equals(2 * D)
    notes.say("That bounds the distance from {}, because", sqrt(D))
    distance, factored = (R - sqrt(D)) ** 2, excess / (R + sqrt(D)) ** 2
    notes.established(distance, "=", factored)
    notes.established(ONE / (R + sqrt(D)) ** 2, "<", ONE / D)
    notes.show(compare(distance, "=", factored, "<=", excess / D))
    bound = notes.at(spread.current / D, {})
    notes.say(
        "So {}, and by Markov's inequality, for {},",
        *(compare(of("E", distance), "<=", bound), compare(T, ">", ZERO)),
    )
    notes.quote("Markov's inequality")
    far = of("P", compare(call("abs", R - sqrt(D)), ">=", T))
    notes.add(Box(((compare(far, "<=", bound / T**2),),)))
    notes.say("The radius grows as {}, and the thickness does not grow at all.", sqrt(D))
    return mean


def _simulation(notes: TopicNotes, dimensions: list[int], mode: Formula, mean: Formula) -> None:
    notes.section("Beside a simulation")
    notes.say("Each simulated figure comes from the lengths of {} random vectors.", f"{DRAWS:,}")
    lengths, rows = {count: simulated_lengths(count) for count in dimensions}, []
    for count, drawn in lengths.items():
        root, peak, average, sd = (
            notes.at(formula, {D: whole(count)})
            for formula in (sqrt(D), mode, mean, sqrt(D - mean**2))
        )
        if abs(drawn.mean() - float(average.value)) > 5 * drawn.std() / DRAWS**0.5:
            raise VerificationError("the simulation disagrees with the mean, so no result is given")
        cells = whole(count), root, peak, average, f"{drawn.mean():.3f}", sd, f"{drawn.std():.3f}"
        rows.append(tuple((cell,) for cell in cells))
    titles = D, sqrt(D), "Mode", "Mean", "Simulated", "Standard deviation", "Simulated"
    notes.add(Table(tuple((title,) for title in titles), tuple(rows)))
    caption = text(
        "The density of the length over its simulated histogram. Ticks mark {}.", sqrt(D)
    )
    notes.add(Figure("lengths", caption, partial(_draw, lengths)))


def simulated_lengths(dimension: int) -> Floats:
    random = np.random.default_rng(dimension)
    squares = sum(random.standard_normal(DRAWS) ** 2 for _ in range(dimension))
    return np.sqrt(squares)


def _draw(lengths: dict[int, Floats], ax: Any) -> None:
    for index, (count, drawn) in enumerate(lengths.items()):
        r = np.linspace(max(1e-6, count**0.5 - 3), count**0.5 + 3, 200)
        constant = (count / 2 - 1) * log(2) + lgamma(count / 2)
        look = style.line(index)
        ax.hist(
            drawn, bins=30, density=True, histtype="stepfilled", color=look["color"], alpha=0.25
        )
        density = np.exp((count - 1) * np.log(r) - r**2 / 2 - constant)
        ax.plot(r, density, label=f"$D = {count}$", **look)
        ax.vlines(count**0.5, 0, 0.05, color=look["color"])
    ax.set(xlabel="length $r$", ylabel="density", xlim=(0, None), ylim=(0, None))
    style.legend_below(ax, 4)


TOPIC = Topic(
    "The length of a Gaussian vector, and its concentration",
    {D: TopicOption("100", "1", "1000", True)},
    write,
)
