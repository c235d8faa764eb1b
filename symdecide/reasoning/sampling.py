"""Seeded search for points at which all of some inequalities hold."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from random import Random

import mpmath
import sympy as sp

from symdecide.errors import SymdecideError
from symdecide.formula.intervals import Enclosure, as_fraction, ends, numeric_sign

Sample = dict[sp.Symbol, Fraction]

MOST_MOVES = 40


def sign_at(expression: sp.Expr, point: Sample) -> int | None:
    """The sign, or None where the expression is undefined or too near to zero."""
    try:
        return numeric_sign(expression, point, most_bits=256)
    except SymdecideError:
        return None


def random_size(random: Random, spread: float = 0.6) -> Fraction:
    """A positive number near 1, with too many digits to be special."""
    return Fraction(10 ** random.uniform(-spread, spread))


def completed(point: Sample, expressions: Sequence[sp.Expr], random: Random) -> Sample:
    """The point, with a random value for each symbol that it lacks."""
    missing = set().union(*(e.free_symbols for e in expressions)) - set(point)
    point = dict(point)
    for symbol in sorted(missing, key=lambda symbol: symbol.name):
        point[symbol] = random_size(random) * (1 if symbol.is_positive else random.choice((-1, 1)))
    return point


def search(
    margins: Sequence[tuple[sp.Expr, frozenset[int]]], start: Sample, random: Random
) -> Sample | None:
    """Move one symbol at a time until each margin has one of its allowed signs."""
    point = completed(start, [margin for margin, _ in margins], random)
    symbols = [margin.free_symbols for margin, _ in margins]

    def violated(at: Sample, among: Sequence[int]) -> set[int]:
        return {i for i in among if sign_at(margins[i][0], at) not in margins[i][1]}

    broken = violated(point, range(len(margins)))
    for move in range(MOST_MOVES):
        if not broken:
            return point
        movable = sorted(symbols[random.choice(sorted(broken))], key=lambda symbol: symbol.name)
        if not movable:
            return None
        symbol = random.choice(movable)
        touched = [i for i in range(len(margins)) if symbol in symbols[i]]
        edges = [_edge(margins[i][0], point, symbol) for i in touched]
        best = None
        for value in _candidates(sorted({e for e in edges if e is not None}), move, random):
            trial = {**point, symbol: value}
            failed = violated(trial, touched)
            # Prefer mending: a move that keeps the same faults gains nothing.
            score = 2 * len(failed) + bool(failed & broken)
            if best is None or score < best[0]:
                best = score, trial, failed
            if not failed:
                break
        assert best
        point, broken = best[1], (broken - set(touched)) | best[2]
    return None if broken else point


def _edge(margin: sp.Expr, point: Sample, symbol: sp.Symbol) -> Fraction | None:
    """Where the margin's secant in one symbol crosses zero: its exact edge, if it is linear."""
    here = point[symbol]
    step = here / 8 or Fraction(1)
    try:
        with mpmath.workprec(160):
            near, far = (
                ends(Enclosure({**point, symbol: v}, 160)(margin))[0] for v in (here, here + step)
            )
            steps = near / (near - far)
    except (SymdecideError, ZeroDivisionError):
        return None
    if not mpmath.isfinite(steps) or abs(mpmath.mag(steps or 1)) > 8000:
        return None
    edge = here + step * as_fraction(steps)
    return Fraction(0) if abs(edge) < abs(here) / 2**120 else edge


def _candidates(edges: list[Fraction], move: int, random: Random) -> list[Fraction]:
    spread = 0.6 + move / 8
    values = [a + (b - a) * Fraction(random.uniform(0.1, 0.9)) for a, b in pairwise(edges)]
    outer = edges or [Fraction(0)]
    for edge, side in ((outer[0], -1), (outer[-1], 1)):
        values.append(edge + side * random_size(random, spread) * max(Fraction(1), abs(edge) / 4))
    random.shuffle(values)
    values += [random_size(random, spread), random_size(random, spread) * random.choice((-1, 1))]
    return [_shortened(value) for value in values]


def _shortened(value: Fraction) -> Fraction:
    with mpmath.workprec(128):
        return as_fraction(mpmath.mpf(value.numerator) / value.denominator)
