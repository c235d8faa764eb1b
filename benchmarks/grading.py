"""Grading 300 students by 10 questions, and reading a table of a million rows."""

import csv
import random
import subprocess
import sys
import tempfile
import tracemalloc
from collections import Counter
from math import log
from pathlib import Path
from statistics import NormalDist

from timing import best_seconds, report

from symdecide.tables.reader import read_table

STUDENTS = 300
QUANTITIES = ("llr", "gamma", "threshold", "p_fa", "p_error")
PROBLEMS = """
partial_credit = { follow-through = "100%", priors-swapped = "50%" }
[problems.a]
hypotheses = ["N(0, 4)", "N(m, 4)"]
priors = [0.7, 0.3]
values = { m = 3 }
[problems.b]
hypotheses = ["N(0, 4)", "N(2, 4)"]
priors = [0.6, 0.4]
"""


def answers(rng: random.Random, mean: float, prior: float) -> list[str]:
    """Right, slipped and stray answers in several spellings, worked out without symdecide."""
    odds = prior / (1 - prior)
    gamma = rng.choices([log(odds), -log(odds), 0, rng.uniform(-1, 1)], [6, 1, 1, 2])[0]
    t = mean / 2 + 4 * gamma / mean
    p_fa, p_md = NormalDist().cdf(-t / 2), NormalDist().cdf((t - mean) / 2)

    def typed(number: float, *formulas: str) -> str:
        digits = rng.randint(3, 6)
        usual = [f"{number:.{digits}g}", f"{number:.{digits}e}", *formulas]
        stray = [f"{number * rng.uniform(1.1, 2):.4g}", "see my scan", ""]
        return rng.choice(stray if rng.random() < 0.15 else usual)

    variance = rng.choice([4, 4, 4, 2])
    return [
        rng.choice(
            [f"({mean}/{variance})(x - {mean}/2)", rf"\frac{{x^2-(x-{mean})^2}}{{{2 * variance}}}"]
        ),
        typed(gamma),
        typed(t, f"{mean}/2 + 4*({gamma:.5f})/{mean}"),
        typed(p_fa, f"Q({t / 2:.4f})", f"{100 * p_fa:.2f}%"),
        typed(prior * p_fa + (1 - prior) * p_md),
    ]


def time_grading(folder: Path, versions: int) -> None:
    """The whole command. Half of the questions come in this many versions."""
    rng, own = random.Random(0), 'parameters = ["m"]\n'
    questions = (
        f'[[questions]]\nproblem = "{problem}"\nquantity = "{quantity}"\n{own * (problem == "a")}'
        for problem in "ab"
        for quantity in QUANTITIES
    )
    (folder / "a.toml").write_text(PROBLEMS + "".join(questions))
    with (folder / "r.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["student", "m", *(f"Q{n}" for n in range(1, 11))])
        for n in range(STUDENTS):
            mean = round(3 + n % versions / 100, 2)
            writer.writerow([f"student-{n}", mean, *answers(rng, mean, 0.7), *answers(rng, 2, 0.6)])
    command = [sys.executable, "-m", "symdecide", "grade", "a.toml", "r.csv", "-o", "g.csv"]
    seconds = best_seconds(
        lambda: subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL), 1
    )
    report(f"{STUDENTS} students by 10 questions, {versions} version(s)", seconds, "target", 30)
    table = read_table(folder / "g.csv")
    points = Counter(cell for n in range(1, 11) for cell in table.texts(f"{n} points"))
    print("  points:", ", ".join(f"{p or 'review'} × {n}" for p, n in points.most_common()))


def time_reading(path: Path, rows: int) -> None:
    rng = random.Random(0)
    block = "".join(
        f"{rng.gauss():.6f},{rng.gauss():.6f},{rng.choice('ab')}\n" for _ in range(1000)
    )
    path.write_text("x,y,label\n" + block * (rows // 1000))

    def ours() -> object:
        table = read_table(path)
        return table.numbers("x"), table.numbers("y"), table.texts("label")

    def bare() -> object:
        with path.open(newline="") as file:
            return [(float(r["x"]), float(r["y"]), r["label"]) for r in csv.DictReader(file)]

    report(f"Reading {rows:,} rows", best_seconds(ours, 2), "csv.DictReader", best_seconds(bare, 2))
    tracemalloc.start()
    ours()
    print(f"  peak memory: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
    tracemalloc.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for versions in (1, STUDENTS):
            time_grading(Path(scratch), versions)
        for rows in (100_000, 1_000_000):
            time_reading(Path(scratch) / "t.csv", rows)
