"""Gaussian vectors: error rates beside gx2, and classifying beside scikit-learn."""

import time
import warnings

import gx2
import numpy as np
import sympy as sp
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from timing import best_seconds, report

import symdecide as sd
from symdecide.mvn.pairs import Pair

RANDOM = np.random.default_rng(0)


def random_laws(dimension):
    roots = RANDOM.normal(size=(2, dimension, 4 * dimension))
    return [(RANDOM.normal(size=dimension) / 8, r @ r.T / (4 * dimension)) for r in roots]


def our_rates(laws):
    under_h0, under_h1 = Pair.of_floats(*laws).ratio_under
    return under_h0.tail(0).sf, under_h1.tail(0).cdf


def their_rates(laws):
    (m0, s0), (m1, s1) = laws
    p0, p1 = np.linalg.inv(s0), np.linalg.inv(s1)
    constant = m0 @ p0 @ m0 - m1 @ p1 @ m1 + np.linalg.slogdet(s0)[1] - np.linalg.slogdet(s1)[1]
    ratio = {"q2": (p0 - p1) / 2, "q1": p1 @ m1 - p0 @ m0, "q0": constant / 2}
    with warnings.catch_warnings(action="ignore"):
        forms = [gx2.norm_quad_to_gx2_params(mean, covariance, ratio) for mean, covariance in laws]
        return [
            float(np.ravel(gx2.cdf(0, *f, side=s))[0])
            for f, s in zip(forms, ("upper", "lower"), strict=True)
        ]


def accuracy():
    """Isotropic pairs, whose rates are non-central chi-square tails known to 30 digits."""
    right, total = {our_rates: 0, their_rates: 0}, 0
    for dimension in (2, 5, 20):
        for shift, variance in ((1, 2), (1, 0.25), (6, 3), (15, 0.5), (15, 2), (1, 1.001)):
            exact = sd.solve(sd.Problem("N(0, 1)", sd.Normal(shift, variance), samples=dimension))
            wanted = [sp.N(rate, 30) for rate in (exact.p_fa, exact.p_md)]
            laws = [
                (np.full(dimension, float(m)), v * np.eye(dimension))
                for m, v in ((0, 1), (shift, variance))
            ]
            total += 1
            for rates in right:
                found = zip(rates(laws), wanted, strict=True)
                right[rates] += all(abs(sp.Float(f) / w - 1) < 1e-10 for f, w in found)
    print(f"pairs right to 10 digits, of {total}: {right[our_rates]}; gx2: {right[their_rates]}")


def main():
    accuracy()
    laws = random_laws(100)
    theirs = best_seconds(lambda: their_rates(laws), 3)
    report("both rates, d = 100", best_seconds(lambda: our_rates(laws), 20), "gx2", theirs)
    for dimension in (100, 128, 1000):
        problem = sd.Problem(*(sd.Normal(*law) for law in random_laws(dimension)))
        start = time.perf_counter()
        sd.solve(problem)
        report(f"solve, d = {dimension}", time.perf_counter() - start)
    for rows, dimension in ((10**6, 16), (10**5, 128)):
        laws, x = random_laws(dimension), RANDOM.normal(size=(rows, dimension))
        peer = QuadraticDiscriminantAnalysis().fit(x[:4000], np.arange(4000) % 2)
        classifier = sd.Classifier(sd.solve(sd.Problem(*(sd.Normal(*law) for law in laws))))
        ours, theirs = (
            best_seconds(lambda rule=rule, x=x: rule.predict(x)) for rule in (classifier, peer)
        )
        report(f"predict {rows:,} x {dimension}", ours, "QDA", theirs)


if __name__ == "__main__":
    main()
