"""What the class did with each question."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from symdecide.grading.assignment import FOLLOW_THROUGH, AssignedQuestion
from symdecide.grading.marks import STATUSES, Grades, Mark
from symdecide.homework import MISTAKES


@dataclass(frozen=True)
class Tally:
    """One question's marks over the attempts that count. Each wrong answer is counted once."""

    question: AssignedQuestion
    column: str
    statuses: dict[str, int]
    mean: Fraction | None  # without the answers that wait for review
    mistakes: list[tuple[tuple[str, ...], int]]  # commonest first
    unexplained: list[tuple[str, int]]  # wrong answers that no mistake fits, and several gave


def tallies(grades: Grades) -> list[Tally]:
    scripts = grades.counted
    return [
        _tally(column, [script.marks[i] for script in scripts])
        for i, column in enumerate(grades.responses.columns)
    ]


def meaning(mistakes: tuple[str, ...]) -> str:
    if mistakes == (FOLLOW_THROUGH,):
        return "Right for the student's own wrong threshold."
    return " Or: ".join(MISTAKES[name] for name in mistakes)


def _diagnosis(mark: Mark) -> tuple[str, ...]:
    """A mistake that was carried forward is counted at the question where it was made."""
    return (FOLLOW_THROUGH,) if FOLLOW_THROUGH in mark.mistakes else mark.mistakes


def _tally(column: str, marks: list[Mark]) -> Tally:
    points = [mark.points for mark in marks if mark.points is not None]
    wrong = Counter(m.reading for m in marks if m.status == "incorrect" and not m.mistakes)
    return Tally(
        question=marks[0].question,
        column=column,
        statuses={status: sum(mark.status == status for mark in marks) for status in STATUSES},
        mean=sum(points, Fraction(0)) / len(points) if points else None,
        mistakes=Counter(_diagnosis(mark) for mark in marks if mark.mistakes).most_common(),
        unexplained=[(answer, n) for answer, n in wrong.most_common(3) if answer and n > 1],
    )
