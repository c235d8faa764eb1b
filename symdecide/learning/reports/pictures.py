"""The report's figures. Each holds only what it draws, and not the samples."""

from functools import partial
from typing import Any

import numpy as np

from symdecide.derivation.blocks import Figure, text
from symdecide.figures import style
from symdecide.learning.plug_in import Fitted
from symdecide.learning.reports.ranking import Ranking
from symdecide.learning.samples import Samples
from symdecide.numeric.arrays import Floats

MOST_BINS = 60


def histogram(
    samples: Samples, fitted: Fitted, column: int, thresholds: dict[str, list[float]]
) -> Figure:
    """`thresholds` has those to mark, under the name of each rule."""
    values, name = samples.x[:, column], samples.feature(column)
    edges = _edges(values)
    classes = [
        (
            label,
            np.histogram(values[samples.codes == j], edges, density=True)[0],
            fitted.means[j, column],
            np.sqrt(fitted.covariances[j, column, column]),
        )
        for j, label in enumerate(samples.names)
    ]
    caption = text("Histograms of {} under the fitted densities.", name)
    draw = partial(_draw_histogram, name, edges, classes, thresholds)
    return Figure(f"histogram{column + 1}", caption, draw)


def _edges(values: Floats) -> Floats:
    """Bin edges. For rounded data a bin is a whole number of steps, or the bars would alternate."""
    distinct = np.unique(values)
    if len(distinct) == 1:
        return distinct[0] + max(0.5, abs(distinct[0]) / 1e6) * np.array([-1, 1])
    span, step = distinct[-1] - distinct[0], np.diff(distinct).min()
    width = span / min(MOST_BINS, 1.5 * np.sqrt(len(values)))
    step = max(step, width / 1000)
    width = step * max(1, round(width / step))
    return distinct[0] - step / 2 + width * np.arange(int((span + step / 2) / width) + 2)


def _draw_histogram(
    name: str, edges: Floats, classes: list[Any], points: dict[str, list[float]], ax: Any
) -> None:
    margin = (edges[-1] - edges[0]) / 12
    low, high = edges[0] - margin, edges[-1] + margin
    for index, (label, heights, mean, sd) in enumerate(classes):
        look = style.line(index)
        bulk = np.clip(mean + sd * np.linspace(-4, 4, 121), low, high)
        x = np.union1d(np.linspace(low, high, 100), bulk)
        density = np.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi))
        ax.stairs(heights, edges, fill=True, color=look["color"], alpha=0.15, linewidth=0)
        ax.stairs(heights, edges, **look, linewidth=0.6)
        ax.plot(x, density, label=style.label(label), **look)
    for (rule, thresholds), dashes in zip(points.items(), ("-", ":"), strict=False):
        if shown := [t for t in thresholds if low < t < high]:
            across = ax.get_xaxis_transform()
            ax.vlines(shown, 0, 1, "black", dashes, label=rule, transform=across, linewidth=1.1)
    ax.set(xlabel=style.label(name), ylabel="density", xlim=(low, high), ylim=(0, None))
    style.legend_below(ax, 4 if max(len(label) for label, *_ in classes) < 14 else 2)


def curves(rankings: list[Ranking], names: tuple[str, ...]) -> list[Figure]:
    pair = text("{} against {}", names[1], names[0])
    whose = pair if len(names) == 2 else text("each class against the rest")
    how = f", from {'simulated draws' if rankings[0].is_simulated else 'its exact rates'}"
    kinds = {
        "roc": ("ROC", ("p_fa", "false-alarm rate"), ("p_d", "detection rate")),
        "precision": ("precision-recall curve", ("p_d", "recall"), ("precision", "precision")),
    }
    return [
        Figure(
            key,
            text("The empirical {} of {}, over the model's{}.", title, whose, how),
            partial(_draw_curves, rankings, names, *axes),
            (4.4, 3.6),
        )
        for key, (title, *axes) in kinds.items()
    ]


def _draw_curves(
    rankings: list[Ranking],
    names: tuple[str, ...],
    across: tuple[str, str],
    up: tuple[str, str],
    ax: Any,
) -> None:
    for index, ranking in enumerate(rankings):
        look = style.line(index)
        if ranking.model is not None:
            x, y = (getattr(ranking.model, axis[0]) for axis in (across, up))
            ax.plot(
                x, y, color=look["color"], alpha=0.3, linewidth=4, label=None if index else "model"
            )
        x, y = (getattr(ranking.empirical, axis[0]) for axis in (across, up))
        label = names[ranking.positive] if len(rankings) > 1 else "samples"
        ax.plot(x, y, **look, linewidth=1.2, label=style.label(label))
    ax.set(xlabel=across[1], ylabel=up[1], xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    style.legend_below(ax, 2)
