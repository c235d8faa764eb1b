"""Numbers as spreadsheets write them, with either decimal mark and with grouped thousands."""

import re
from collections.abc import Iterable

MISSING = frozenset(
    ["", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none"]
)
_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group} '][0-9]{{3}})+)(?:[{mark}][0-9]*)?"
        rf"|[{mark}][0-9]+){_EXPONENT}"
    )
    for mark, group in (".,", ",.")
}
_LOOK_ALIKES = str.maketrans("−–\u00a0\u202f\u2009’－．０１２３４５６７８９", "--   '-.0123456789")


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or holds one of the usual signs for a missing value."""
    return cell.strip().lower() in MISSING


def readings(cell: str) -> dict[str, str]:
    """The cell as Python writes a number, under each decimal mark with which it is one."""
    text = cell.strip().translate(_LOOK_ALIKES)
    return {
        mark: re.sub(f"[{group} ']", "", text).replace(",", ".")
        for mark, group in (".,", ",.")
        if _SPELLINGS[mark].fullmatch(text)
    }


def is_number(cell: str) -> bool:
    return bool(readings(cell))


def marks_shown(cells: Iterable[str]) -> tuple[set[str], set[str]]:
    """The marks that these cells prove to be decimal, and those that they prove to group."""
    decimal, grouping = set(), set()
    for cell in cells:
        if ("," in cell or "." in cell) and len(found := readings(cell)) == 1:
            decimal |= set(found)
            grouping |= {mark for mark in ".," if mark in cell and mark not in found}
    return decimal, grouping
