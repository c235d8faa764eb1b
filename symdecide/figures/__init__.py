"""Figures of a solved problem, and the style that all figures share."""

from typing import Any

from symdecide.derivation.blocks import Figure
from symdecide.errors import InputError, quoted
from symdecide.figures.kinds import figure_of, held_figures, kind_named
from symdecide.figures.labelling import labels_for, relabelled
from symdecide.figures.style import SETTINGS
from symdecide.notation.digits import DIGITS, digit_count
from symdecide.theory.solved import Solution, require_solution

__all__ = ["chosen_figure", "plot"]


def chosen_figure(solution: Solution, kind: str, labels: str, digits: int) -> Figure:
    """A figure that the derivation holds by that name, or else one of the standard kinds."""
    require_solution(solution)
    held = held_figures(solution).get(str(kind).lower())
    figure = held or figure_of(solution, kind_named(kind), digit_count(digits))
    return relabelled(figure, labels_for(solution, labels))


def plot(
    solution: Solution,
    kind: str = "densities",
    ax: Any = None,
    *,
    labels: str = "H",
    digits: int = DIGITS,
) -> Any:
    """Draw on a Matplotlib axis, or on a new one, and return that axis.

    `kind` is "densities", "llr", "tradeoff", "roc", "det" or "pr". `labels` is "H", "y", "omega"
    or "names".
    """
    figure = chosen_figure(solution, kind, labels, digits)
    if ax is None:
        from matplotlib import pyplot

        with pyplot.rc_context(SETTINGS):  # type: ignore[arg-type,unused-ignore]
            ax = pyplot.figure(figsize=figure.size, layout="constrained").add_subplot()
            figure.draw(ax)
    elif hasattr(ax, "fill_between"):
        figure.draw(ax)
    else:
        raise InputError(f"ax must be one Matplotlib axis, not {quoted(ax)}")
    return ax
