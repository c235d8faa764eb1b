"""Which rows are one student's, and in what order they were made."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from symdecide.errors import quoted
from symdecide.grading.responses import Submission
from symdecide.tables.table import folded

_CLOCKS = (" %H:%M:%S", " %I:%M:%S %p", " %H:%M", " %I:%M %p", "")
_PLAIN_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d.%m.%Y")
# 01/02/2026 is read both ways, unless another row rules one out.
_CALENDARS = ((*_PLAIN_DATES, "%m/%d/%Y", "%m/%d/%y"), (*_PLAIN_DATES, "%d/%m/%Y", "%d/%m/%y"))
# An export keeps to one zone.
_ZONE = re.compile(r"(?<=[\dMm]) ?(?:\.\d+(?=\D*$))?(?:(?![AP]M)[A-Z]{1,4})?(?:[+-][\d:]{1,5})?$")


def by_student(attempts: Sequence[Submission], notes: list[str]) -> list[list[Submission]]:
    """Each student's attempts, earliest first. What had to be assumed is added to `notes`."""
    groups: dict[tuple[str, str], list[Submission]] = defaultdict(list)
    names = {folded(attempt.student): attempt.name for attempt in attempts if attempt.name}
    for attempt in attempts:
        student = folded(attempt.student)
        groups[student, folded(attempt.name or names.get(student, ""))].append(attempt)
    for student, count in Counter(student for student, _ in groups).items():
        if count > 1:
            notes.append(
                f"{quoted(student)} appears under {count} names, which count as {count} students."
            )
    times = {a.time for group in groups.values() if len(group) > 1 for a in group if a.time}
    calendars = [{time: _moment(time, dates) for time in times} for dates in _CALENDARS]
    calendars = [c for c in calendars if all(c.values())] or calendars
    return [_in_order(group, calendars, notes) for group in groups.values()]


def _in_order(
    group: list[Submission], calendars: Sequence[dict[str, datetime | None]], notes: list[str]
) -> list[Submission]:
    if len(group) == 1:
        return group
    student = quoted(group[0].student)
    if group[0].student == group[0].name:
        notes.append(f"{len(group)} rows have the name {student} and no id: taken as one student.")
    numbers = [attempt.number for attempt in group]
    if all(re.fullmatch("[0-9]{1,9}", n) for n in numbers) and len(set(numbers)) > 1:
        return sorted(group, key=lambda attempt: int(attempt.number))
    orders = {
        tuple(sorted(range(len(group)), key=lambda i: calendar[group[i].time] or datetime.min))
        for calendar in calendars
        if all(calendar.get(attempt.time) for attempt in group)
    }
    if len(orders) == 1:
        return [group[i] for i in orders.pop()]
    if sum(bool(attempt.time) for attempt in group) > 1:
        notes.append(
            f"The times of {student}'s attempts do not settle their order, so it is the file's."
        )
    return group


def _moment(time: str, dates: Sequence[str]) -> datetime | None:
    text = " ".join(re.sub(r"(?<=\d)T(?=\d)|,| at ", " ", time).split())
    text = _ZONE.sub("", text) if ":" in text else text
    for pattern in (date + clock for date in dates for clock in _CLOCKS):
        with suppress(ValueError):
            return datetime.strptime(text, pattern)
    return None
