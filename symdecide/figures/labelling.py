"""The classes' labels in a figure, and the notation in which a problem may have them."""

from functools import partial
from typing import Any

from symdecide.derivation.blocks import Figure
from symdecide.errors import InputError
from symdecide.formula.displays import Text
from symdecide.notation.labels import Labels, scheme_named
from symdecide.theory.labels import action_label
from symdecide.theory.solved import SolvedProblem, Transcript

_LONGEST_NAME = 28


def class_labels(solution: SolvedProblem) -> tuple[Text, ...]:
    model = solution.model
    return tuple(action_label(model, action) for action in range(len(model.costs)))


def labels_for(derivation: Transcript, scheme: str) -> Labels:
    """The notation for the classes, unless the problem rules it out."""
    scheme = scheme_named(scheme)
    if (model := derivation.stated) is None:
        return Labels("H" if scheme == "names" else scheme)
    names = (model.names if model.laws else model.states)[: len(model.priors)]
    if scheme == "names" and (len(set(filter(None, names))) < len(model.priors)):
        key = "names" if model.laws else "states"
        raise InputError(f"labels 'names' needs a different name for each class: give `{key}`")
    own = ["y", "yhat"] if scheme == "y" else [f"omega{j + 1}" for j in range(len(model.priors))]
    taken = [name for name in (*own, "H_i", "H_j", "H_k") if name in model.symbol_names]
    if taken and scheme in ("y", "omega"):
        raise InputError(
            f"labels '{scheme}' would clash with the problem's symbol {taken[0]}: rename it"
        )
    return Labels(scheme, names, len(model.priors), len(model.costs), frozenset(model.symbol_names))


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
