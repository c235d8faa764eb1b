"""Deriving and classifying scalar Gaussians, beside SymPy alone and scikit-learn."""

import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from timing import best_seconds, report

import symdecide as sd

# Each is timed in a new process, after its imports, so that no cache is warm.
OURS = """
import time, symdecide as sd
sd.Problem, sd.solve, sd.latex
start = time.perf_counter()
sd.latex(sd.solve({problem}))
print(time.perf_counter() - start)
"""
GENERAL_PAIR = 'sd.Problem("N(mu0, sigma0^2)", "N(mu1, sigma1^2)", priors="p0,p1")'
SYMPY = """
import time, sympy as sp
start = time.perf_counter()
x, m0, m1 = sp.symbols("x mu0 mu1", real=True)
s0, s1, p0, p1 = sp.symbols("sigma0 sigma1 p0 p1", positive=True)
laws = (m0, s0), (m1, s1)
f0, f1 = (sp.exp(-(x - m)**2 / (2 * s**2)) / (s * sp.sqrt(2 * sp.pi)) for m, s in laws)
ratio = sp.simplify(sp.expand_log(sp.log(f1 / f0)))
low, high = (sp.simplify(t) for t in sp.solve(ratio - sp.log(p0 / p1), x))
sp.latex([sp.simplify(sp.integrate(f, (x, low, high))) for f in (f0, f1)])
print(time.perf_counter() - start)
"""


def in_new_process(script: str, repeats: int = 3) -> float:
    return min(
        float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(repeats)
    )


def command(*arguments: str) -> float:
    return best_seconds(
        lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True), 7
    )


def main() -> None:
    ours = in_new_process(OURS.format(problem=GENERAL_PAIR))
    report("general pair, verified and typeset", ours, "SymPy", in_new_process(SYMPY, 1))
    with tempfile.TemporaryDirectory() as folder:
        pair = "N(mu0, sigma^2)", "N(mu1, sigma^2)", "--priors", "p0,p1", "--assume", "mu1 > mu0"
        whole = command("-m", "symdecide", "derive", *pair, "-o", f"{folder}/map.tex")
    report("derive command", whole, "import sympy", command("-c", "import sympy"))

    random = np.random.default_rng(0)
    x, y = random.normal(size=10**7), np.arange(2000) % 2
    peer = QuadraticDiscriminantAnalysis().fit(random.normal(2 * y, 1 + y)[:, None], y)
    solution = sd.solve(sd.Problem("N(0, 1)", "N(2, 4)"))
    classifier = sd.Classifier(solution)
    theirs = best_seconds(lambda: peer.predict(x[:, None]), 3)
    report("predict 1e7", best_seconds(lambda: classifier.predict(x), 9), "QDA", theirs)
    tracemalloc.start()
    classifier.predict(x)
    print(
        "predict's memory beyond its result: "
        f"{(tracemalloc.get_traced_memory()[1] - len(x)) / 1e3:.0f} kB"
    )
    tracemalloc.stop()

    for name, problem in (
        ("x", solution.problem),
        ("energy", sd.Problem("N(0, 1)", "N(1, 2)", samples=5)),
    ):
        curve = sd.roc(sd.solve(problem)).curve
        report(f"1,000-point ROC on {name}", best_seconds(lambda curve=curve: curve(1000)))
    for path in sorted((Path(__file__).parent.parent / "derivations").glob("*.toml")):
        report(path.stem, in_new_process(OURS.format(problem=f"sd.load({str(path)!r})"), 1))


if __name__ == "__main__":
    main()
