"""The figures over the line of observations: the weighted densities, and the ratio."""

from typing import Any

import numpy as np

from symdecide.derivation.blocks import Text
from symdecide.errors import UnsupportedError
from symdecide.families.normal import Gaussian
from symdecide.figures.bars import Bars, scene_of
from symdecide.figures.legends import decimal, valued
from symdecide.figures.scene import Scene, as_float
from symdecide.figures.style import COLOURS, GREY, label, legend_below, line, shading
from symdecide.formula.tree import X
from symdecide.notation import as_unicode
from symdecide.theory.solution import Solution

BAND = 0.1  # the height of the strip of decisions, as a share of the axis
MOST_LISTED = 4  # thresholds in the legend


def subject_of(solution: Solution, kind: str) -> dict[str, Any]:
    scene = scene_of(solution)
    if kind == "llr" and (isinstance(scene, Bars) or solution._model.is_vector):
        raise UnsupportedError("the llr figure needs a continuous scalar observation")
    if kind == "densities" and not scene.heights[1] > 0:
        raise UnsupportedError("there is no density to draw")
    return {"scene": scene}


def draw_densities(ax: Any, scene: Scene, labels: tuple[Text, ...], digits: int) -> None:
    classes, grid = len(scene.curves), scene.grid
    bottom, top = scene.heights
    for truth, curve in enumerate(scene.curves):
        ax.plot(grid, np.maximum(curve, bottom / 1e3), label=label(labels[truth]), **line(truth))
    _mark_thresholds(ax, scene, digits)
    for truth, curve in enumerate(scene.curves):
        if classes == 2:
            key, words = (("p_fa", "false alarm"), ("p_md", "miss"))[truth]
            name = f"{words}, {valued(key.upper(), scene.outcome.results[key], digits)}"
        else:
            name = label(("errors under ", labels[truth][0])) if classes < 5 else ""
        ax.fill([], [], label=name, **shading(truth))
        for low, high, decision in scene.spans():
            if decision != truth and decision < classes:
                inside = (low <= grid) & (grid <= high)
                outline = np.c_[
                    np.r_[low, grid[inside], high], np.r_[bottom, curve[inside], bottom]
                ]
                outline[:, 1] = np.maximum(outline[:, 1], bottom)
                look = shading(truth) | ({"facecolor": "none"} if classes > 2 else {})
                ax.fill(*outline.T, gid=f"errors-{truth}", **look)
    if bottom:
        ax.set_yscale("log")
        ax.minorticks_off()
    ax.set_ylim(bottom, top)
    ax.set_ylabel(scene.weighting[0])
    _frame(ax, scene, labels, digits)


def draw_ratio(ax: Any, scene: Scene, labels: tuple[Text, ...], digits: int) -> None:
    results, symbol = scene.outcome.results, scene.statistic.symbol
    if (
        all(isinstance(law, Gaussian) for law in scene.model.laws)
        and symbol == X
        and "llr" in results
    ):
        ratio = scene.values(results["llr"])
    else:
        under_0, under_1 = (
            np.where(d > 1e-200, d, np.nan) for d in map(scene.density, scene.statistic.laws)
        )
        ratio = np.log(under_1) - np.log(under_0)
    ratio = np.where(abs(ratio) < 1e250, ratio, np.nan)  # an axis needs room beyond its data
    drawn = ratio[~np.isnan(ratio)]
    ax.plot(scene.grid, ratio, label=label(("log-likelihood ratio of ", symbol)), **line(0))
    if "gamma" in results and np.isfinite(level := as_float(results["gamma"])):
        ax.axhline(level, label=valued("gamma", results["gamma"], digits), **line(1))
    if len(drawn) and np.ptp(drawn) > 1e3:
        _stretch_upright(ax, drawn)
    _mark_thresholds(ax, scene, digits)
    ax.set_ylabel("log-likelihood ratio")
    _frame(ax, scene, labels, digits)


def _stretch_upright(ax: Any, heights: Any) -> None:
    """Logarithmic on both sides of 0, with ticks that stay apart."""
    ax.set_yscale("function", functions=(np.arcsinh, np.sinh))
    low, high = np.arcsinh([min(heights.min(), 0), max(heights.max(), 0)])
    step = max(1, int(np.ceil((high - low) / np.log(10) / 6)))
    ticks = [0.0, *(sign * 10.0**power for power in range(step, 305, step) for sign in (1, -1))]
    ticks = [tick for tick in ticks if low <= np.arcsinh(tick) <= high]
    ax.set_yticks(ticks, list(map(_power_of_ten, ticks)))
    ax.set_ylim(np.sinh([low - (high - low) / 25, high + (high - low) / 25]))


def _frame(ax: Any, scene: Scene, labels: tuple[Text, ...], digits: int) -> None:
    if scene.is_stretched:
        ax.set_xscale("function", functions=(scene.stretch, scene.unstretch))
        ax.set_xticks(ticks := scene.ticks(), [_power_of_ten(tick) for tick in ticks])
    if isinstance(scene, Bars):
        ax.xaxis.get_major_locator().set_params(integer=True)
    ax.set_xlim(scene.low, scene.high)
    ax.set_xlabel(label((scene.axis_name(), " (logarithmic away from 0)" * scene.is_stretched)))
    _mark_decisions(ax, scene, labels)
    is_wordy = any(len(name) > 45 for name in ax.get_legend_handles_labels()[1])
    legend_below(ax, 2 if is_wordy or len(scene.curves) == 2 else 3)


def _power_of_ten(tick: float) -> str:
    exponent = round(np.log10(abs(tick))) if tick else 0
    return f"${tick:g}$" if abs(exponent) < 3 else f"${'-' * (tick < 0)}10^{{{exponent}}}$"


def _mark_thresholds(ax: Any, scene: Scene, digits: int) -> None:
    """Their values go in the legend, since two may lie too close for a label each."""
    cuts, unit = scene.outcome.regions.thresholds, scene.unit
    shown = [place for place in scene.thresholds if scene.low <= place <= scene.high]
    name = "threshold" + "s" * (len(cuts) > 1)
    if len(cuts) <= MOST_LISTED:
        values = [decimal(cut, digits, unit) for cut in cuts]
        if (
            len(set(written := list(map(as_unicode, values)))) == len(cuts)
            and len("".join(written)) < 30
        ):
            name += (" just above " if isinstance(scene, Bars) else " ") + ", ".join(
                map(label, values)
            )
    if len(shown) < len(cuts):
        name += f"\n({len(cuts) - len(shown)} beyond the axis)" if shown else " (beyond the axis)"
    look = {"color": "black", "linewidth": 0.8}
    for place in shown:
        ax.axvline(place, ymax=1 + BAND, clip_on=False, gid="threshold", **look)
    if cuts:
        ax.plot([], [], label=name, marker="|", markersize=11, linestyle="", color="black")


def _mark_decisions(ax: Any, scene: Scene, labels: tuple[Text, ...]) -> None:
    """A strip above the axis, with the longest name of each decision that fits."""
    room = ax.get_position().width * ax.figure.bbox.width
    for low, high, decision in scene.spans():
        left, right = scene.share([low, high])
        colour = COLOURS[decision % len(COLOURS)] if decision < len(scene.curves) else GREY
        look = {"facecolor": colour + ("22", "55")[decision % 2], "linewidth": 0, "clip_on": False}
        ax.axvspan(low, high, ymin=1, ymax=1 + BAND, **look)
        for words in (("decide ", *labels[decision]), labels[decision], labels[decision][:1]):
            name = ax.text(
                *((left + right) / 2, 1 + BAND * 0.45, label(words)),
                transform=ax.transAxes,
                ha="center",
                va="center",
                fontsize=9.5,
            )
            if name.get_window_extent().width * 1.25 < (right - left) * room:
                break
            name.remove()
