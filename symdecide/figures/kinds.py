"""The figures that a solution can have. Nothing heavy is imported until one is asked for."""

from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from symdecide.derivation.blocks import Figure, Text
from symdecide.errors import InputError, UnsupportedError, quoted, suggestion
from symdecide.notation.digits import DIGITS
from symdecide.notation.labels import Labels, scheme_named
from symdecide.numeric.outcomes import numeric_outcome
from symdecide.theory.labels import action_label
from symdecide.theory.solution import Derivation, Solution

WIDE, SQUARE = (5.8, 3.3), (5.8, 3.2)
_LONGEST_NAME = 28


class Kind(NamedTuple):
    module: str
    function: str
    size: tuple[float, float]
    caption: str


KINDS = {
    "densities": Kind(
        *("along_the_line", "draw_densities", WIDE),
        "The density under each hypothesis, the decision regions, and the errors (hatched).",
    ),
    "llr": Kind(
        *("along_the_line", "draw_ratio", WIDE),
        "The log-likelihood ratio, and the regions of the rule.",
    ),
    "tradeoff": Kind(
        *("operating", "draw_tradeoff", WIDE),
        "Moving the threshold trades false alarms against misses.",
    ),
    "roc": Kind(
        *("operating", "draw_roc", SQUARE),
        "The receiver operating characteristic, with the rule's own point.",
    ),
    "det": Kind(
        *("operating", "draw_det", SQUARE),
        "The detection error trade-off, on normal-deviate scales.",
    ),
    "pr": Kind("operating", "draw_precision", SQUARE, "Precision against recall, at these priors."),
}


def kind_named(word: object) -> str:
    if (kind := str(word).strip().lower()) not in KINDS:
        raise InputError(f"there is no figure {quoted(word)}. {suggestion(kind, KINDS)}")
    return kind


def held_figures(derivation: Derivation) -> dict[str, Figure]:
    return {block.name: block for block in derivation._blocks if isinstance(block, Figure)}


def figure_of(solution: Solution, kind: str, digits: int = DIGITS) -> Figure:
    """Whatever rules the figure out is raised here, and not when it is drawn."""
    numeric_outcome(solution, "a figure")
    entry, model = KINDS[kind], solution._model
    if kind != "densities" and len(model.laws) != 2:
        raise UnsupportedError(f"the {kind} figure needs exactly two hypotheses; densities works")
    if kind == "densities" and model.is_vector:
        with suppress(UnsupportedError):  # with more components, those of the ratio are drawn
            return import_module("symdecide.figures.plane").plane_figure(solution)
    module = import_module(f"symdecide.figures.{entry.module}")
    subject: dict[str, Any] = module.subject_of(solution, kind)
    draw = partial(
        getattr(module, entry.function), **subject, labels=class_labels(solution), digits=digits
    )
    return Figure(kind, (entry.caption,), draw, entry.size)


def class_labels(solution: Solution) -> tuple[Text, ...]:
    model = solution._model
    return tuple(action_label(model, action) for action in range(len(model.costs)))


def labels_for(derivation: Derivation, scheme: str) -> Labels:
    """The notation for the classes, unless the problem rules it out."""
    scheme = scheme_named(scheme)
    solution = getattr(derivation, "_solution", derivation)
    if not isinstance(solution, Solution):
        return Labels("H" if scheme == "names" else scheme)
    model = solution.problem._model
    names = (model.names if model.laws else model.states)[: len(model.priors)]
    if scheme == "names" and (len(set(filter(None, names))) < len(model.priors)):
        key = "names" if model.laws else "states"
        raise InputError(f"labels 'names' needs a different name for each class: give `{key}`")
    own = {"y": ["y", "yhat"], "omega": [f"omega{j + 1}" for j in range(len(model.priors))]}
    own = {name: [*letters, "H_i", "H_j", "H_k"] for name, letters in own.items()}
    if taken := [name for name in own.get(scheme, ()) if name in model.symbol_names]:
        raise InputError(
            f"labels '{scheme}' would clash with the problem's symbol {taken[0]}: rename it"
        )
    return Labels(scheme, names)


def relabelled(figure: Figure, labels: Labels) -> Figure:
    """The figure in a course's notation, with long names cut short."""
    draw: Any = figure.draw
    if isinstance(draw, partial) and "labels" in draw.keywords:
        texts = (labels.text(words) for words in draw.keywords["labels"])
        draw = partial(draw, labels=tuple(tuple(map(_short, words)) for words in texts))
    return Figure(figure.name, labels.text(figure.caption), draw, figure.size)


def _short(part: Any) -> Any:
    is_long = isinstance(part, str) and len(part) > _LONGEST_NAME
    return part[: _LONGEST_NAME - 1] + "…" if is_long else part
