"""In many dimensions, nearly all of a ball lies just under its surface."""

from functools import partial
from typing import Any

from symdecide.derivation.blocks import Box, Figure, Table, text
from symdecide.figures import style
from symdecide.formula.conditions import compare
from symdecide.formula.tree import HALF, INFINITY, ONE, TWO, ZERO, Named, Symbol, call, ln, whole
from symdecide.topics.calculus import TopicNotes, Values, limit_at_infinity, of
from symdecide.topics.topic import Topic, TopicOption, givens

D, EPSILON, R, UNIT_BALL, C = map(Symbol, ("D", "epsilon", "r", "K_D", "c"))
DIMENSIONS = (1, 2, 3, 10, 100, 1000)


def write(notes: TopicNotes, values: Values) -> None:
    for symbol in (D, R, UNIT_BALL, C):
        notes.assume(symbol, ">", ZERO)
    notes.section("The shell's share")
    notes.say(
        "Stretching a body in {} dimensions by a factor {} multiplies its volume by {}. So a ball "
        "of radius {} has the volume {}, where {} is that of the unit ball. For {}, the share "
        "between the radii {} and {} is",
        *(D, R, R**D, R, compare(of("V", R), "=", UNIT_BALL * R**D), UNIT_BALL),
        *(notes.assume(ZERO, "<", EPSILON, "<", ONE), (1 - EPSILON) * R, R),
    )
    outer, inner = (Named(of("V", r), UNIT_BALL * r**D) for r in (R, (1 - EPSILON) * R))
    working = notes.chain((outer - inner) / outer, of("f", D))
    working.equals(1 - UNIT_BALL * (1 - EPSILON) ** D * R**D / (UNIT_BALL * R**D))
    share = Named(of("f", D), working.equals(1 - (1 - EPSILON) ** D, "cancel").current)
    notes.add(Box(((compare(share, "=", share.definition),),)))

    notes.section("The limit")
    notes.say(
        "Since {}, the inner ball fades exponentially:",
        notes.established(ln(1 - EPSILON), "<", ZERO),
    )
    fading = notes.chain(share).equals(1 - call("exp", D * ln(1 - EPSILON))).current
    limit = limit_at_infinity(of("f", INFINITY), fading, D, {EPSILON: 1 - call("exp", -C)})
    notes.chain(limit).equals(ONE, "as {} grows without bound", D)
    notes.say(
        "However thin the shell, it ends up with all the volume. To hold a steady share it must "
        "thin in step with the dimension: with {},",
        compare(EPSILON, "=", C / D),
    )
    thinning = limit_at_infinity(
        of("f", INFINITY), share.definition.substitute({EPSILON: C / D}), D
    )
    notes.chain(thinning).equals(1 - call("exp", -C))
    half = 1 - TWO ** -(ONE / D)
    notes.established(share.substitute({EPSILON: half}), "=", HALF)
    notes.say("The shell with {} holds half of the volume.", compare(EPSILON, "=", half))

    notes.section("Example")
    notes.say("With {}, {}.", givens(values), notes.stated(share, values))
    rows = []
    for dimension in map(whole, DIMENSIONS):
        here = {**values, D: dimension}
        rows.append(((dimension,), (notes.at(share, here),), (notes.at(half, here),)))
    thickness = givens({EPSILON: values[EPSILON]})
    header = text("{}", D), text("Share at {}", thickness), text("Thickness that holds half")
    notes.add(Table(header, tuple(rows)))
    caption = text("The share of the unit ball that lies within {} of its surface.", EPSILON)
    notes.add(Figure("shell", caption, partial(_draw, (1, 2, 5, 20, 100))))


def _draw(dimensions: tuple[int, ...], ax: Any) -> None:
    import numpy as np

    thickness = np.linspace(0, 1, 201) ** 2
    for index, count in enumerate(dimensions):
        ax.plot(
            thickness, 1 - (1 - thickness) ** count, label=f"$D = {count}$", **style.line(index)
        )
    ax.set(
        xlabel=r"thickness $\epsilon$", ylabel="share of the volume", xlim=(0, 1), ylim=(0, 1.03)
    )
    ax.legend(loc="lower right")


TOPIC = Topic(
    "The share of a ball's volume in its outer shell",
    {D: TopicOption("100", "1", "1000", True), EPSILON: TopicOption("0.01", "0.000001", "0.999")},
    write,
)
