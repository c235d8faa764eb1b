"""Labelled samples as checked arrays, and the priors and costs that score a rule on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple
from warnings import warn

import numpy as np
from numpy.typing import NDArray

from symdecide.errors import InputError, SymdecideWarning, quoted, suggestion
from symdecide.formula.tidy import amount_of
from symdecide.formula.tree import Formula
from symdecide.notation import as_plain
from symdecide.numeric.arrays import Floats
from symdecide.problems.building import MOST_ACTIONS
from symdecide.problems.entries import read_costs, read_priors
from symdecide.reading import reading

Codes = NDArray[Any]
LARGEST_VALUE = 1e140  # its square, summed over the rows, is still a float


@dataclass(frozen=True, eq=False)
class Samples:
    x: Floats  # a row for each sample, a column for each feature
    codes: Codes  # each row's place in `classes`
    classes: tuple[Any, ...]
    features: tuple[str, ...] = ()  # none where the columns have no names

    @cached_property
    def counts(self) -> tuple[int, ...]:
        return tuple(int(np.count_nonzero(self.codes == j)) for j in range(len(self.classes)))

    @property
    def dimension(self) -> int:
        return int(self.x.shape[1])

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(str, self.classes))

    def feature(self, column: int) -> str:
        if self.features:
            return self.features[column]
        return "x" if self.dimension == 1 else f"x{column + 1}"

    def of_class(self, code: int) -> Floats:
        return np.compress(self.codes == code, self.x, axis=0)

    def where(self, chosen: NDArray[np.bool_]) -> "Samples":
        return replace(self, x=np.compress(chosen, self.x, axis=0), codes=self.codes[chosen])


def labelled(x: Any, y: Any, classes: Any = None, features: Any = None) -> Samples:
    """Arrays, lists or data frames as samples. `classes` picks the labels and sets their order."""
    numbers = as_floats(x)
    if numbers.ndim not in (1, 2) or not numbers.size:
        raise InputError(
            f"x needs a value or a row for each sample, but its shape is {numbers.shape}"
        )
    numbers = numbers.reshape(len(numbers), -1)
    found, codes = _encoded(y, len(numbers))
    samples = Samples(numbers, codes, found, _feature_names(x, features, numbers.shape[1]))
    if classes is not None:
        wanted = classes.split(",") if isinstance(classes, str) else classes
        samples = with_classes(samples, [_place(label, found) for label in wanted])
    return checked(samples)


def as_floats(x: Any) -> Floats:
    try:
        array = np.ma.filled(x.astype(float), np.nan) if np.ma.is_masked(x) else np.asarray(x)
        if array.dtype.kind in "biufO":
            floats: Floats = array.astype(float, copy=False)
            is_whole = array.dtype.kind in "iu" and array.size
            if not is_whole or abs(floats).max() < 2.0**53:
                return floats
            raise OverflowError
    except OverflowError:
        raise InputError(
            "x holds whole numbers too long for a float to tell apart. Subtract an offset first."
        ) from None
    except (TypeError, ValueError):
        pass
    raise InputError(f"x must hold real numbers in rows of one length, not {quoted(x)}")


def with_classes(samples: Samples, places: Sequence[int]) -> Samples:
    """The rows of the classes at these places, numbered in this order."""
    if len(set(places)) != len(places):
        raise InputError("classes: one of them is given twice; name each once")
    renumbered = np.full(len(samples.classes), -1)
    renumbered[list(places)] = range(len(places))
    codes = renumbered[samples.codes]
    chosen = replace(samples, codes=codes, classes=tuple(samples.classes[j] for j in places))
    return chosen.where(codes >= 0)


def checked(samples: Samples) -> Samples:
    if len(samples.classes) < 2:
        seen = f"only {quoted(samples.classes[0])}" if samples.classes else "none"
        raise InputError(f"a rule needs samples of two classes or more, but there is {seen}")
    if len(samples.classes) > MOST_ACTIONS:
        raise InputError(
            f"the labels take {len(samples.classes):,} values, and the limit is {MOST_ACTIONS} "
            "classes. Check that these are the labels, or pick some with `classes`."
        )
    if not (is_finite := np.isfinite(samples.x)).all():
        rows = np.flatnonzero(~is_finite.all(axis=1))
        raise InputError(
            f"x is missing (NaN) or infinite in {len(rows):,} of its rows, first at index "
            f"{rows[0]}. Remove those rows, or fill them in."
        )
    return samples


def _encoded(y: Any, count: int) -> tuple[tuple[Any, ...], Codes]:
    """The labels in ascending order, and each sample's place among them."""
    try:
        labels = np.asarray(y)
    except ValueError:
        labels = np.empty(0)
    if labels.shape not in ((count,), (count, 1)):
        raise InputError(
            f"y needs one label for each of the {count:,} samples, but its shape is {labels.shape}"
        )
    labels = labels.reshape(-1)
    if labels.dtype.kind in "biu" and 0 <= labels.min() < labels.max() == labels.min() + 1:
        return (labels.min().item(), labels.max().item()), (labels != labels.min()).view(np.int8)
    if missing := _missing_labels(y, labels):
        raise InputError(f"y lacks {missing:,} of its labels. Remove those rows, or label them.")
    try:
        found, codes = np.unique(labels, return_inverse=True)
    except TypeError:
        raise InputError("y mixes labels of several types; use all numbers or all text") from None
    return tuple(found.tolist()), codes


def _missing_labels(y: Any, labels: NDArray[Any]) -> int:
    if np.ma.is_masked(y):
        return int(np.ma.getmaskarray(y).sum())
    if labels.dtype.kind == "f":
        return int(np.isnan(labels).sum())
    if labels.dtype.kind == "O" or (labels.dtype.kind == "U" and isinstance(y, list | tuple)):
        items = labels if labels.dtype.kind == "O" else y  # NumPy makes text of a NaN among words
        return sum(not isinstance(i, str) and str(i) in ("None", "nan", "<NA>") for i in items)
    return 0


def _place(label: Any, found: tuple[Any, ...]) -> int:
    for place, known in enumerate(found):
        if known == label or str(known) == str(label).strip():
            return place
    hint = suggestion(str(label), map(str, found[:20]))
    raise InputError(f"classes: no sample has the label {quoted(label)}. {hint}")


def _feature_names(x: Any, features: Any, count: int) -> tuple[str, ...]:
    if features is None:
        own = list(getattr(x, "columns", [getattr(x, "name", None)]))
        return tuple(own) if all(isinstance(name, str) for name in own) else ()
    names = features.split(",") if isinstance(features, str) else list(features)
    if len(names) != count:
        raise InputError(f"features: give a name for each of the {count} columns, not {len(names)}")
    return tuple(str(name).strip() for name in names)


class Stakes(NamedTuple):
    """Exact priors and costs[decision][truth]. None stands for the counts, and for 0-1 costs."""

    priors: tuple[Fraction, ...] | None = None
    costs: tuple[tuple[Fraction, ...], ...] | None = None

    @staticmethod
    def read(priors: Any, costs: Any, count: int) -> "Stakes":
        notes: list[str] = []
        with reading("priors"):
            shares = None if priors is None else _amounts(read_priors(priors, count, notes))
        with reading("costs"):
            table = None if costs is None else tuple(map(_amounts, read_costs(costs, count)))
        for note in notes:
            warn(note, SymdecideWarning, stacklevel=3)
        return Stakes(shares, table)

    def priors_for(self, counts: Sequence[int]) -> tuple[Fraction, ...]:
        return self.priors or tuple(Fraction(count, sum(counts)) for count in counts)

    def costs_for(self, count: int) -> tuple[tuple[Fraction, ...], ...]:
        places = range(count)
        return self.costs or tuple(tuple(Fraction(d != j) for j in places) for d in places)

    def weights_for(self, counts: Sequence[int]) -> list[list[Fraction]]:
        """What one sample adds to the empirical risk, by decision and truth."""
        shares = [prior / n for prior, n in zip(self.priors_for(counts), counts, strict=True)]
        table = self.costs_for(len(counts))
        return [[cost * share for cost, share in zip(row, shares, strict=True)] for row in table]

    def risk(self, confusion: Sequence[Sequence[int]]) -> float:
        """The mean cost of decisions that are counted in confusion[decision][truth]."""
        weights = self.weights_for([sum(column) for column in zip(*confusion, strict=True)])
        rows = zip(weights, confusion, strict=True)
        return float(sum(w * n for row in rows for w, n in zip(*row, strict=True)))


def _amounts(formulas: Sequence[Formula]) -> tuple[Fraction, ...]:
    amounts = []
    for formula in formulas:
        if (amount := amount_of(formula)) is None:
            raise InputError(f"with data, give decimals or fractions, not {as_plain(formula)}")
        amounts.append(amount)
    return tuple(amounts)


def confusion_counts(decisions: Codes, samples: Samples, actions: int) -> list[list[int]]:
    """How many samples fall at each [decision][truth]."""
    count = len(samples.classes)
    cells = np.bincount(decisions.astype(np.intp) * count + samples.codes, None, actions * count)
    return cells.reshape(actions, count).tolist()
