"""Finding the header among the first rows, below any title."""

import re
from collections.abc import Callable, Sequence
from statistics import median_low

from symdecide.tables.numerals import is_number

Row = Sequence[str]
# How many of the wanted columns a row names.
Recogniser = Callable[[Row], int]
SAMPLE = 200  # rows


def reach(row: Row) -> int:
    """The row's length without its trailing empty cells."""
    length = len(row)
    while length and not row[length - 1].strip():
        length -= 1
    return length


def filled(row: Row) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def find_header(rows: Sequence[Row], recognise: Recogniser) -> int | None:
    """The position of the header. None if the rows are empty, or begin with numbers."""
    used = [i for i, row in enumerate(rows) if reach(row)]
    if not used:
        return None
    named = max(used, key=lambda i: recognise(rows[i]))
    width = median_low(len(filled(rows[i])) for i in used[len(used) // 2 :])
    width = max(width, min(2, max(len(filled(rows[i])) for i in used)))
    if recognise(rows[named]):
        # A title may be the very name of a column.
        rivals = [i for i in used if recognise(rows[i]) == recognise(rows[named])]
        return next((i for i in rivals if len(filled(rows[i])) >= min(width, 2)), named)
    # The header may lack one name: that of an index column.
    wide = [i for i in used if len(filled(rows[i])) + (not rows[i][0].strip()) >= width]
    wide = [i for i in wide if len(filled(rows[i])) >= min(width, 2)]
    first = wide[0]
    for later in wide[1:10]:
        if any(map(is_number, rows[later])):
            break
        if not reach(rows[later - 1]) and any(map(is_number, rows[used[-1]])):
            first = later  # words, a gap and words again above numbers: the first were a title
    return None if all(map(_is_numbers, filled(rows[first]))) else first


def _is_numbers(cell: str) -> bool:
    """Several too, since the row may have been cut at the wrong separator."""
    return is_number(cell) or all(map(is_number, re.split(r"[\s,;|]+", cell)))
