"""What the terminal shows once a class is graded."""

from collections.abc import Iterator
from statistics import mean, median

from symdecide.errors import count_of, shortened
from symdecide.grading.marks import STATUSES, Grades
from symdecide.grading.reports import amount, script_feedback
from symdecide.grading.summary import Tally, tallies

MOST_SHOWN = 10  # answers for review


def overview(grades: Grades) -> str:
    is_one = len(grades.counted) == 1
    parts = [_one_student(grades)] if is_one else [_class(grades), _mistakes(grades), _open(grades)]
    parts.append(f"Note: {note}" for note in grades.notes)
    blocks = ("\n".join(map(_printable, part)) for part in parts)
    return "\n\n".join(filter(None, blocks))


def _printable(line: str) -> str:
    """Students' text must not steer the terminal."""
    return "".join(c if c.isprintable() else " " for c in line).rstrip()


def _short(text: str, length: int) -> str:
    return shortened(" ".join(text.split()), length)


def _one_student(grades: Grades) -> Iterator[str]:
    (script,) = grades.counted
    attempt = f" (attempt {script.number} of {script.of})" * (script.of > 1)
    pending = f", and {amount(script.pending)} under review" * bool(script.pending)
    yield (
        f"{grades.assignment.title}: {script.attempt.student}{attempt} has "
        f"{amount(script.score)} of {amount(grades.assignment.points)}{pending}"
    )
    yield ""
    yield from script_feedback(script).split("\n")


def _class(grades: Grades) -> Iterator[str]:
    assignment, scores = grades.assignment, [script.score for script in grades.counted]
    yield (
        f"{assignment.title}: {count_of(len(scores), 'student')} in "
        f"{count_of(len(grades.scripts), 'row')} ({grades.responses.layout})"
    )
    if repeated := sum(script.of > 1 for script in grades.counted):
        yield (
            f"{count_of(repeated, 'student')} made several attempts: the {assignment.attempts} "
            "one counts."
        )
    yield (
        f"Mean {float(mean(scores)):.2f}, median {float(median(scores)):.2f}, of "
        f"{amount(assignment.points)}{', before review' * bool(grades.for_review)}"
    )
    yield ""
    rows = [["question", "quantity", "column", "mean", *STATUSES], *map(_row, tallies(grades))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = enumerate(zip(row, widths, strict=True))
        yield "  ".join(cell.ljust(w) if i < 3 else cell.rjust(w) for i, (cell, w) in cells)


def _row(tally: Tally) -> list[str]:
    question = tally.question
    average = "-" if tally.mean is None else f"{float(tally.mean):.2f}"
    return [
        *(question.name, question.quantity, _short(tally.column, 24)),
        f"{average}/{amount(question.points)}",
        *map(str, tally.statuses.values()),
    ]


def _mistakes(grades: Grades) -> Iterator[str]:
    lines = []
    width = max(len(question.name) for question in grades.assignment.questions)
    for tally in tallies(grades):
        found = [(n, " or ".join(names)) for names, n in tally.mistakes]
        found += [
            (n, f"{_short(answer, 50)}, which no slip fits") for answer, n in tally.unexplained
        ]
        found.sort(key=lambda entry: -entry[0])
        lines += [f"  {tally.question.name:{width}} {n:3} × {words}" for n, words in found[:3]]
    if lines:
        yield from ["Commonest mistakes", *lines]


def _open(grades: Grades) -> Iterator[str]:
    if waiting := grades.for_review:
        yield f"{count_of(len(waiting), 'answer')} to review, with no points so far"
    for script, mark in waiting[:MOST_SHOWN]:
        student, answer = _short(script.attempt.student, 40), _short(mark.response.text, 50)
        yield f"  {student}, {mark.question.name}: {answer}"
        yield "    " + _short(mark.explanation, 200)
    if len(waiting) > MOST_SHOWN:
        yield f"  and {len(waiting) - MOST_SHOWN} more"
