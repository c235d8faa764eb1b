"""Putting symbolic quantities in order, and finding the best of several lines, case by case."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from typing import TypeVar

from symdecide.derivation.notes import NeedsNumbersError, Notes, inline
from symdecide.formula.tree import Formula, Named
from symdecide.theory.comparisons import sign_cases

MOST_OPEN_PAIRS = 6
Item = TypeVar("Item")
Groups = list[list[Item]]


def ordered(
    notes: Notes,
    items: Sequence[Item],
    key: Callable[[Item], Formula],
    cases: Callable[[Notes, Formula, Formula], Iterator[int]] = Notes.cases,
) -> Iterator[Groups[Item]]:
    """The items by ascending key, with equal ones grouped, once for each case."""

    def inserted(groups: Groups[Item], item: Item, place: int) -> Iterator[Groups[Item]]:
        if place == 0:
            yield [[item], *groups]
            return
        for sign in cases(notes, key(item), key(groups[place - 1][0])):
            if sign < 0:
                yield from inserted(groups, item, place - 1)
            elif sign == 0:
                yield [*groups[: place - 1], [*groups[place - 1], item], *groups[place:]]
            else:
                yield [*groups[:place], [item], *groups[place:]]

    gaps = (key(a).value - key(b).value for a, b in combinations(items, 2))
    open_gaps = (g for g in gaps if g.free_symbols and notes.with_values.usual_sign(g) is None)
    if len(list(islice(open_gaps, MOST_OPEN_PAIRS + 1))) > MOST_OPEN_PAIRS:
        raise NeedsNumbersError(
            "the symbols could come in too many orders to go through them all",
            "Order them with `assume`, or give `values`.",
        )
    if not items:
        yield []
        return
    for groups in ordered(notes, items[:-1], key, cases):
        yield from inserted(groups, items[-1], len(groups))


def best_of_each(
    notes: Notes, groups: Groups[int], merit: Callable[[int], Formula]
) -> Iterator[list[int]]:
    """The member of most merit in each group, or the first of equals, for each case."""
    tied = next((place for place, group in enumerate(groups) if len(group) > 1), None)
    if tied is None:
        yield [group[0] for group in groups]
        return
    first, second, *rest = groups[tied]
    for sign in notes.cases(merit(second), merit(first), equal=-1):
        group = [second if sign > 0 else first, *rest]
        yield from best_of_each(notes, [*groups[:tied], group, *groups[tied + 1 :]], merit)


def envelope(
    notes: Notes,
    candidates: Sequence[int],
    crossing: Callable[[int, int], Formula],
    kept: tuple[int, ...] = (),
) -> Iterator[tuple[int, ...]]:
    """The lines that are best somewhere, from left to right.

    Each candidate beats every earlier one to the right of their `crossing`.
    """
    if not candidates:
        yield kept
    elif len(kept) < 2:
        yield from envelope(notes, candidates[1:], crossing, (*kept, candidates[0]))
    else:
        start, end = crossing(*kept[-2:]), crossing(kept[-1], candidates[0])
        for sign in notes.cases(end, start, equal=-1):
            if sign > 0:
                yield from envelope(notes, candidates[1:], crossing, (*kept, candidates[0]))
            else:
                yield from envelope(notes, candidates, crossing, kept[:-1])


def remembered(notes: Notes, define: Callable[[int, int], Named]) -> Callable[[int, int], Formula]:
    """`define`, called once for each pair within a case."""
    known: dict[tuple[int, int], Named] = {}

    def lookup(a: int, b: int) -> Formula:
        if not any(known.get((a, b)) is quantity for quantity, _ in notes.definitions):
            known[a, b] = define(a, b)
        return inline(known[a, b])

    return lookup


def pair_name(letter: str, a: int, b: int) -> str:
    return f"{letter}{a}{b}" if max(a, b) < 10 else f"{letter}_{a}v{b}"


def in_order(notes: Notes, formulas: Sequence[Formula]) -> Iterator[Groups[Formula]]:
    """`ordered`, for formulas that may be infinite or have no closed form."""
    return ordered(notes, formulas, lambda formula: formula, sign_cases)
