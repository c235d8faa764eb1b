"""The weighted densities over the line of observations, with the errors hatched."""

from functools import partial
from typing import Any

import numpy as np

from symdecide.derivation.blocks import Figure, Text
from symdecide.errors import UnsupportedError
from symdecide.families.vector import vector_laws
from symdecide.figures.axis import frame, mark_rule
from symdecide.figures.labelling import class_labels
from symdecide.figures.legends import error_name
from symdecide.figures.plot_data import Bars, NoStatisticError, Scene, scene_of
from symdecide.figures.sampled import sampled_figure
from symdecide.figures.style import WIDE, label, line, shading
from symdecide.numeric.evaluation import as_float
from symdecide.theory.partition import RANDOM
from symdecide.theory.solved import SolvedProblem


def densities_figure(solution: SolvedProblem, digits: int) -> Figure:
    """Over the statistic. Two components get contours, and what has no statistic is simulated."""
    if (vectors := vector_laws(solution.model.laws)) and vectors[0].dimension == 2:
        from symdecide.figures.plane import plane_figure  # it imports all the vector theory

        return plane_figure(solution)
    try:
        scene = scene_of(solution)
    except NoStatisticError:
        return sampled_figure(solution, digits)
    if not scene.heights[1] > 0:
        raise UnsupportedError("there is no density to draw")
    what = "probabilities" if isinstance(scene, Bars) else "density"
    caption = f"The {what} under each hypothesis, the decision regions, and the errors (hatched)."
    if scene.regions.randomisation:
        caption += " Where the rule randomises, only the share that it gets wrong is hatched."
    draw = partial(_draw, scene=scene, labels=class_labels(solution), digits=digits)
    return Figure("densities", (caption,), draw, WIDE)


def _draw(ax: Any, scene: Scene, labels: tuple[Text, ...], digits: int) -> None:
    bottom, top = scene.heights
    for truth, curve in enumerate(scene.curves):
        look = line(truth) | ({"linewidth": 1} if isinstance(scene, Bars) else {})
        ax.plot(scene.grid, np.maximum(curve, bottom / 1e3), label=label(labels[truth]), **look)
    mark_rule(ax, scene, labels, digits)
    for truth in range(len(scene.curves)):
        name = error_name(scene.outcome, truth, len(scene.curves), labels, digits)
        ax.fill([], [], label=name, **shading(truth))
        _hatch_errors(ax, scene, truth)
    if bottom:
        ax.set_yscale("log")
        ax.minorticks_off()
    ax.set(ylim=(bottom, top), ylabel=scene.weighting[0])
    frame(ax, scene, labels)


def _hatch_errors(ax: Any, scene: Scene, truth: int) -> None:
    """Where the rule randomises, the lower share of each height goes to H1."""
    classes, rho = len(scene.curves), scene.regions.randomisation
    for low, high, decision, _ in scene.spans:
        chance = as_float(rho) if rho and decision == RANDOM else None
        if chance is None and (decision == truth or decision >= classes):
            continue
        inside = (low <= scene.grid) & (scene.grid <= high)
        x, y = scene.grid[inside], scene.curves[truth][inside]
        lower, upper = (0, 1) if chance is None else ((0, chance), (chance, 1))[truth]
        heights = np.maximum(np.r_[upper * y, lower * y[::-1]], scene.heights[0])
        look = shading(truth)
        if classes > 2 or chance is not None:  # the hatchings may overlap
            look["facecolor"] = "none"
        ax.fill(np.r_[x, x[::-1]], heights, gid=f"errors-{truth}", **look)
