"""The line of observations under a figure: its ticks, its thresholds and its strip of decisions."""

from typing import Any

from symdecide.derivation.blocks import Text
from symdecide.figures.legends import decimal, valued
from symdecide.figures.plot_data import Bars, Curves, Scene
from symdecide.figures.style import COLOURS, GREY, label, legend_below
from symdecide.formula.tree import Symbol
from symdecide.notation import as_unicode
from symdecide.theory.partition import RANDOM, Region
from symdecide.theory.statistic import INDEX

BAND = 0.1  # the height of the strip of decisions, as a share of the axis
MOST_LISTED = 4  # thresholds in the legend
_RHO = Symbol("rho")
_BY_CHANCE = {"facecolor": "#F0E44288", "linewidth": 0}


def frame(ax: Any, scene: Scene, labels: tuple[Text, ...]) -> None:
    if isinstance(scene, Curves) and scene.is_stretched:
        ax.set_xscale("function", functions=(scene.stretch, scene.unstretch))
    if scene.is_stretched or isinstance(scene, Bars):
        ticks = scene.ticks(7)
        ax.set_xticks(list(ticks), list(map(label, ticks.values())))
    if ax.get_yscale() == "linear":  # ticks that followed the height would change after the layout
        ax.locator_params("y", nbins=5)
    ax.set(xlim=(scene.low, scene.high), xlabel=label(scene.axis_name))
    for span in scene.spans:
        _mark_decision(ax, scene, span, labels)
    is_wordy = any(len(name) > 45 for name in ax.get_legend_handles_labels()[1])
    legend_below(ax, 2 if is_wordy or len(scene.curves) == 2 else 3)


def mark_rule(ax: Any, scene: Scene, labels: tuple[Text, ...], digits: int) -> None:
    """A line wherever the rule changes. The values go in the legend, since two may lie close."""
    for span in scene.spans[1:]:
        look = {"color": "black", "linewidth": 0.8}
        ax.axvline(span.low, ymax=1 + BAND, clip_on=False, gid="threshold", **look)
    if rho := scene.regions.randomisation:
        chance = valued(_RHO.name, rho, digits)
        name = label(("decide ", labels[1][0], " with probability ")) + chance
        ax.fill([], [], label=name, **_BY_CHANCE)
    elif scene.thresholds and scene.statistic.symbol != INDEX:
        name = _thresholds_name(scene, digits)
        ax.plot([], [], label=name, marker="|", markersize=11, linestyle="", color="black")


def _thresholds_name(scene: Scene, digits: int) -> str:
    cuts = scene.regions.thresholds
    name = "threshold" + "s" * (len(cuts) > 1)
    if len(cuts) <= MOST_LISTED:
        values = [decimal(cut, digits, scene.unit) for cut in cuts]
        written = set(map(as_unicode, values))
        if len(written) == len(cuts) and len("".join(written)) < 30:
            name += " just above " if isinstance(scene, Bars) else " "
            name += ", ".join(map(label, values))
    hidden = sum(not scene.low <= place <= scene.high for place in scene.thresholds)
    if hidden == len(cuts):
        return name + " (beyond the axis)"
    return name + f"\n({hidden} beyond the axis)" * bool(hidden)


def _mark_decision(ax: Any, scene: Scene, span: Region[float], labels: tuple[Text, ...]) -> None:
    """A piece of the strip above the axis, with the longest of its names that fits."""
    low, high, decision, _ = span
    colour = COLOURS[decision % len(COLOURS)] if decision < len(scene.curves) else GREY
    look: dict[str, Any] = {"facecolor": colour + ("22", "55")[decision % 2], "linewidth": 0}
    names = [("decide ", *labels[decision]), labels[decision], labels[decision][:1]]
    if decision == RANDOM:
        look, names = _BY_CHANCE, [(labels[1][0], " with probability ", _RHO), (_RHO,)]
    ax.axvspan(low, high, ymin=1, ymax=1 + BAND, clip_on=False, **look)
    left, right = scene.share([low, high])
    room = (right - left) * ax.get_position().width * ax.figure.bbox.width
    for words in names:
        where = {"transform": ax.transAxes, "ha": "center", "va": "center"}
        name = ax.text((left + right) / 2, 1 + BAND * 0.45, label(words), fontsize=9.5, **where)
        if name.get_window_extent().width * 1.25 < room:
            break
        name.remove()
