"""ERM beside a decision stump, and `symdecide fit` on long tables.

python benchmarks/learning.py
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.tree import DecisionTreeClassifier
from timing import best_seconds, report

import symdecide as sd

ROWS = 10**6
# A child's peak memory starts at its parent's, so a small process in between measures it.
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)"""


def in_memory(x: np.ndarray, y: np.ndarray) -> None:
    first, stump = x[:, :1].copy(), DecisionTreeClassifier(max_depth=1)
    theirs = best_seconds(lambda: stump.fit(first, y), 3)
    report("ERM on 1e6 points", best_seconds(lambda: sd.erm(first, y)), "depth-1 tree", theirs)
    errors = sd.erm(first, y).training_error, 1 - stump.score(first, y)
    print("  training error: {:.6f}; the tree's: {:.6f}".format(*errors))
    theirs = best_seconds(lambda: QuadraticDiscriminantAnalysis().fit(x, y), 3)
    report("fit on 1e6 x 4", best_seconds(lambda: sd.fit(x, y, "separate"), 3), "QDA", theirs)


def command(*arguments: object) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU, and peak megabytes."""
    line = [sys.executable, "-c", MEASURE, sys.executable, "-m", "symdecide", *map(str, arguments)]
    start = time.perf_counter()
    cpu, peak = map(float, subprocess.run(line, check=True, capture_output=True).stdout.split())
    return time.perf_counter() - start, cpu, peak / (1e6 if sys.platform == "darwin" else 1e3)


def from_files(x: np.ndarray, y: np.ndarray, folder: Path) -> None:
    header = ",".join(f"x{j + 1}" for j in range(x.shape[1])) + ",class"
    figures = []
    for count in (ROWS // 10, ROWS // 2, ROWS):
        path, table = folder / f"{count}.csv", np.c_[x[:count], y[:count]]
        np.savetxt(path, table, ["%.5f"] * x.shape[1] + ["%d"], ",", header=header, comments="")
        seconds, cpu, peak = command("fit", path, "--label", "class")
        print(f"fit, {count:,} x {x.shape[1]}: {seconds:.2f} s, {cpu:.2f} s of CPU, {peak:.0f} MB")
        figures.append((count / ROWS, cpu, peak))
    # Linear growth makes the two steps cost the same for each added row.
    for rows, cpu, peak in np.diff(figures, axis=0):
        print(f"  for each added million rows: {cpu / rows:.2f} s of CPU, {peak / rows:.0f} MB")


if __name__ == "__main__":
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, ROWS)
    values = random.standard_normal((ROWS, 4)) + labels[:, None]
    in_memory(values, labels)
    if os.name == "posix":
        with tempfile.TemporaryDirectory() as scratch:
            for features in (1, 4):
                from_files(values[:, :features], labels, Path(scratch))
