"""Accuracy and time of the answer checker, beside Math-Verify.

The answers are those of tests/homework/answers.txt, which are model-written and model-labelled, and
which the checker is tested on. Math-Verify compares an answer with a reference, so it gets the
right answer in LaTeX, and each typed answer bare and between dollar signs; either may match.
"""

import json
import logging
import statistics
import time
import warnings
from pathlib import Path

from math_verify import parse, verify
from timing import report

import symdecide as sd
from symdecide.api.solution import solved_of
from symdecide.formula.traversal import mapped, spelled_out
from symdecide.homework import MISTAKES
from symdecide.notation import as_latex

ANSWERS = Path(__file__).parent.parent / "tests/homework/answers.txt"


def labelled():
    for line in ANSWERS.read_text(encoding="utf-8").splitlines():
        if line.startswith("{"):
            solution = sd.solve(sd.Problem.from_dict(json.loads(line)))
        elif line and not line.startswith("#"):
            yield solution, *line.split(" | ", 2)


def reference(solution, quantity):
    """The right answer in LaTeX, or None for what is not one formula."""
    case = solved_of(solution).cases[0]
    if quantity == "region" and case.thresholds:
        regions = mapped(case.detector.regions, spelled_out)
        return as_latex(regions.condition(1, case.detector.symbol))
    if quantity == "threshold":
        formula = case.thresholds[0] if len(case.thresholds) == 1 else None
    else:
        formula = case.results.get(quantity)
    if formula is None:
        return None
    if not formula.value.free_symbols:  # it knows no Q, so it gets the number
        return f"{float(formula.value):.15f}".rstrip("0")
    return as_latex(spelled_out(formula))


def timed(action, *arguments):
    start = time.process_time()
    return action(*arguments), time.process_time() - start


def peer_accepts(gold, answer):
    return any(verify(gold, parse(text), timeout_seconds=1) for text in (f"${answer}$", answer))


def main():
    logging.disable()
    warnings.simplefilter("ignore")
    cases, rows = list(labelled()), []
    for solution, quantity, label, answer in cases:
        rows.append((label, *timed(sd.check, solution, quantity, answer)))
    expected = ["incorrect" if label in MISTAKES else label for label, _, _ in rows]
    agreeing = sum(row[1].status == status for row, status in zip(rows, expected, strict=True))
    named = [label in verdict.mistakes for label, verdict, _ in rows if label in MISTAKES]
    print(f"verdicts as labelled: {agreeing}/{len(rows)}; mistake named: {sum(named)}/{len(named)}")
    report("slowest answer, with its answer key", max(seconds for _, _, seconds in rows))
    report("median answer", statistics.median(seconds for _, _, seconds in rows))

    compared = []
    for (solution, quantity, _, answer), status, row in zip(cases, expected, rows, strict=True):
        right = reference(solution, quantity)
        if right is not None and status in ("correct", "incorrect"):
            theirs = timed(peer_accepts, parse(f"${right}$"), answer)
            compared.append((status, row[1].status == "correct", row[2], *theirs))
    for status in ("correct", "incorrect"):
        some = [entry for entry in compared if entry[0] == status]
        ours, theirs = (sum(entry[column] for entry in some) for column in (1, 3))
        print(f"of {len(some)} {status} answers, accepted: {ours}; by Math-Verify: {theirs}")
    ours, theirs = (statistics.median(entry[column] for entry in compared) for column in (2, 4))
    report("median of those answers", ours, "Math-Verify", theirs)


if __name__ == "__main__":
    main()
