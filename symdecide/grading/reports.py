"""The gradebook, the class summary and the review list as tables, and the same as JSON."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from symdecide.grading import review
from symdecide.grading.marks import STATUSES, Grades, Mark, Script
from symdecide.grading.summary import meaning, tallies
from symdecide.tables.writer import Cell

Sheet = tuple[Sequence[str], list[Sequence[Cell]]]


def amount(points: Fraction | None) -> float | None:
    if points is None:
        return None
    return int(points) if points.denominator == 1 else round(float(points), 4)


def feedback(mark: Mark) -> str:
    """What the student is told about one answer."""
    parts = []
    if mark.response.values and mark.status != "blank":
        values = ", ".join(f"{name} = {value}" for name, value in mark.response.values.items())
        parts.append(f"With {values}.")
    if mark.reading:
        parts.append(f"Read as {mark.reading}.")
    parts.append(mark.explanation)
    if mark.points and mark.mistakes:
        parts.append("Partial credit." if mark.points < mark.question.points else "Full credit.")
    return " ".join(parts)


def script_feedback(script: Script) -> str:
    def standing(mark: Mark) -> str:
        if mark.points is None:
            return "to be reviewed"
        return f"{amount(mark.points)}/{amount(mark.question.points)}"

    return "\n".join(f"{m.question.name} ({standing(m)}): {feedback(m)}" for m in script.marks)


def gradebook(grades: Grades) -> Sheet:
    """A row for each row of the responses."""
    questions, particulars = grades.assignment.questions, grades.responses.particulars
    header = [*(particulars or ["student"]), "line", "attempt", "counts"]
    header += ["score", "out of", "under review", *(f"{q.name} points" for q in questions)]
    header += ["feedback", *(f"{q.name} answer" for q in questions)]
    return header, [
        [
            *(script.attempt.particulars or [script.attempt.student]),
            script.attempt.line,
            f"{script.number} of {script.of}" + ", unfinished" * (not script.attempt.is_finished),
            "yes" if script.counts else "no",
            *map(amount, (script.score, grades.assignment.points, script.pending)),
            *(amount(mark.points) for mark in script.marks),
            script_feedback(script),
            *(mark.response.text for mark in script.marks),
        ]
        for script in grades.scripts
    ]


def class_summary(grades: Grades) -> Sheet:
    header = ["question", "quantity", "out of", "mean", *STATUSES]
    rows: list[Sequence[Cell]] = []
    for tally in tallies(grades):
        question = tally.question
        first = [question.name, question.quantity, amount(question.points), amount(tally.mean)]
        mistakes: list[Sequence[Cell]] = [
            (" or ".join(names), n, meaning(names)) for names, n in tally.mistakes
        ]
        mistakes += [("unexplained", n, f"Read as {answer}.") for answer, n in tally.unexplained]
        rows += [[*first, *tally.statuses.values(), *cells] for cells in mistakes or [[None] * 3]]
    return [*header, "mistake", "students", "meaning"], rows


def review_list(grades: Grades) -> Sheet:
    """The open answers, then every row that a person has filled in, so that none is lost."""
    rows: dict[str, Sequence[Cell]] = {}
    for script, mark in grades.for_review:
        ruling = grades.rulings.get(mark.key)
        rows[mark.key] = [
            *(script.attempt.student, script.attempt.line, mark.question.name),
            *(mark.response.text, mark.explanation, amount(mark.question.points)),
            *(ruling.row[-4:] if ruling else (None, None, None, mark.key)),
        ]
    settled = [ruling.row for key, ruling in grades.rulings.items() if key not in rows]
    return review.HEADER, [*rows.values(), *settled]


def record(grades: Grades) -> dict[str, Any]:
    """Everything, for --json."""
    return {
        "title": grades.assignment.title,
        "layout": grades.responses.layout,
        "attempts": grades.assignment.attempts,
        "out_of": amount(grades.assignment.points),
        "questions": [
            {
                "name": tally.question.name,
                "quantity": tally.question.quantity,
                "column": tally.column,
                "out_of": amount(tally.question.points),
                "mean": amount(tally.mean),
                **tally.statuses,
                "mistakes": [{"slips": names, "students": n} for names, n in tally.mistakes],
                "unexplained": [{"reading": text, "students": n} for text, n in tally.unexplained],
            }
            for tally in tallies(grades)
        ],
        "rows": [_script_record(script) for script in grades.scripts],
        "review": [
            {
                "student": script.attempt.student,
                "line": script.attempt.line,
                "question": mark.question.name,
                "answer": mark.response.text,
                "reason": mark.explanation,
            }
            for script, mark in grades.for_review
        ],
        "notes": list(grades.notes),
    }


def _script_record(script: Script) -> dict[str, Any]:
    return {
        "student": script.attempt.student,
        "name": script.attempt.name,
        "line": script.attempt.line,
        "attempt": script.number,
        "counts": script.counts,
        "score": amount(script.score),
        "under_review": amount(script.pending),
        "answers": [
            {
                "question": mark.question.name,
                "answer": mark.response.text,
                "status": mark.status,
                "points": amount(mark.points),
                "mistakes": list(mark.mistakes),
                "reading": mark.reading,
                "feedback": feedback(mark),
            }
            for mark in script.marks
        ],
    }
