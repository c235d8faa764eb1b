"""Solving and classifying for other families than the Gaussian, beside SciPy's numerics."""

from functools import partial

import numpy as np
from scipy import integrate, stats
from sympy.core.cache import clear_cache
from timing import best_seconds, report

import symdecide as sd

PAIRS = {
    ("Exponential(rate=1)", "Exponential(rate=3)"): (stats.expon(), stats.expon(scale=1 / 3)),
    ("Laplace(0, 1)", "N(0, 1)"): (stats.laplace(), stats.norm()),
    ("Cauchy(0, 1)", "N(1, 1)"): (stats.cauchy(), stats.norm(1)),
    ("Triangular(0, 1, 2)", "Uniform(1, 3)"): (stats.triang(0.5, 0, 2), stats.uniform(1, 2)),
}


def derive(texts: tuple[str, str]) -> object:
    clear_cache()
    return sd.solve(sd.Problem(*texts)).p_error


def by_quadrature(h0, h1) -> float:
    """The error probability alone: no thresholds, no derivation, and no check."""
    return integrate.quad(lambda x: min(h0.pdf(x), h1.pdf(x)) / 2, -30, 30, limit=200)[0]


def by_densities(h0, h1, x: np.ndarray) -> np.ndarray:
    return h1.logpdf(x) > h0.logpdf(x)


def by_simulation(samples: int, draws: int = 10**6) -> float:
    """The false-alarm rate of the ML test in Laplace noise, to two digits at best."""
    x = stats.laplace.rvs(size=(draws, samples), random_state=0)
    return float(((abs(x) - abs(x - 1)).sum(axis=1) > 1e-9).mean())


def convolution() -> None:
    problem = sd.Problem("Laplace(0, 1)", "Laplace(1, 1)", samples=25)
    ours, theirs = partial(sd.solve, problem), partial(by_simulation, 25)
    report(
        "Derive 25 Laplace samples", best_seconds(ours, 3), "1e6 trials", best_seconds(theirs, 3)
    )
    print(f"  P_FA: {ours().p_fa} and {theirs()}")


def main() -> None:
    x = np.random.default_rng(0).uniform(0, 3, 10**6)
    for texts, peers in PAIRS.items():
        name = " against ".join(texts)
        ours, theirs = partial(derive, texts), partial(by_quadrature, *peers)
        report(f"Derive {name}", best_seconds(ours, 1), "scipy quad", best_seconds(theirs, 1))
        ours = partial(sd.Classifier(sd.solve(sd.Problem(*texts))).predict, x)
        theirs = partial(by_densities, *peers, x)
        report("  classify 1e6 points", best_seconds(ours), "scipy logpdf", best_seconds(theirs))
    convolution()


if __name__ == "__main__":
    main()
