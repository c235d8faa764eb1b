"""Far and impossible observations, in the classifier and in exported code."""

from functools import cache

import numpy as np
import pytest

import symdecide as sd
from symdecide.api.solution import solved_of
from symdecide.codegen.backends import BACKENDS
from symdecide.codegen.cases import context_of
from symdecide.codegen.routines import describe
from symdecide.codegen.running import Request, run

LAPLACES = "Laplace(0, 1)", "Laplace(1, 1)"
LOGISTIC = "Density(exp(-x)/(1 + exp(-x))^2, -inf, inf)"
# Hypotheses, an observation, and its ratio as it is worked out by hand.
FAR = {
    "one outlier": (LAPLACES, [1e17, 0.6, 0.6], 1.4),
    "one sample": (("Laplace(0, 3)", "Laplace(1, 3)"), [-1e17], -1 / 3),
    "a shared factor": (("Gamma(2, scale=1)", "Gamma(5, scale=1)"), [1e20], np.log(1e60 / 24)),
    "a shared tail": (("N(0, 1)", "Mixture([0.5, 0.5], [N(0, 1), N(-1, 1)])"), [1e9], -np.log(2)),
    "a shared component": (
        ("Independent(Laplace(0, 1), N(0, 1))", "Independent(Laplace(1, 1), N(1, 1))"),
        [1e18, 2],
        2.5,
    ),
    "a density that underflows": (
        ("Density(4*x*exp(-2*x), 0, inf)", "Exponential(mean=100)"),
        [400],
        796 - np.log(160_000),
    ),
    "a sum that underflows": (
        ("Density(2*(exp(-x) - exp(-2*x)), 0, inf)", "Exponential(rate=1)"),
        [900, 900],
        -np.log(4),
    ),
    "a sum that overflows": ((LOGISTIC, "Laplace(0, 1)"), [-900, 900], -np.log(4)),
    "densities that vanish alike": (("Rayleigh(1)", "Rayleigh(4)"), [0], -np.log(16)),
}


@cache
def consumers(hypotheses, width):
    keys = {} if "Independent" in hypotheses[0] else {"samples": width}
    solution, names = sd.solve(sd.Problem(*hypotheses, **keys)), {}
    exec(sd.export(solution), names)
    return sd.Classifier(solution), names


@pytest.mark.slow
@pytest.mark.parametrize("title", FAR)
def test_the_ratio_is_right_far_out(title):
    hypotheses, x, ratio = FAR[title]
    classifier, module = consumers(hypotheses, len(x))
    for llr, decide in ((classifier.llr, classifier.predict), (module["llr"], module["decide"])):
        assert llr(x) == pytest.approx(ratio, rel=1e-11)
        assert decide(x) == (ratio > 0)


@pytest.mark.parametrize("language", BACKENDS)
def test_each_language_weighs_an_outlier_or_refuses_it(language, program_path):
    if language != "python":
        program_path(BACKENDS[language].tools[0])
    solution = solved_of(sd.solve(sd.Problem(*LAPLACES, samples=2)))
    backend = BACKENDS[language](describe(solution, context_of(solution)))
    rows = np.array([[1e17, 0.6], [2, 2], [-1e12, 0.6]]), np.array([[1e30, 2]])
    near, beyond = run(backend, backend.source(), [Request("llr", (x,)) for x in rows])
    assert near == pytest.approx([1.2, 2, -0.8], rel=1e-12)
    assert beyond is None or np.isnan(beyond).all()


@pytest.mark.parametrize(
    ("hypotheses", "x"),
    [
        (("Bernoulli(0.2)", "Bernoulli(0.6)"), [255, 0]),
        (("Poisson(1)", "Poisson(3)"), [8.5, 1]),
        (("Rayleigh(1)", "Rayleigh(4)"), [-9, -9]),
        (("Exponential(rate=1)", "Exponential(rate=2)"), [np.inf, -np.inf]),
        (("N(0, 1)", "N(1, 1)"), [np.inf, -np.inf]),
    ],
)
def test_an_impossible_row_gets_no_decision(hypotheses, x):
    classifier, module = consumers(hypotheses, 2)
    with pytest.raises(sd.SymdecideError, match=r"cannot occur|inf and -inf"):
        classifier.predict([[1, 1], x])
    with pytest.raises(ValueError, match=r"cannot occur|inf and -inf"):
        module["decide"]([[1, 1], x])


def test_a_function_refuses_what_cannot_occur():
    problem = sd.Problem("Uniform(0, 0.5)", "Uniform(0, m + 0.1)", assume="m > 0.5")
    llr = sd.lambdify(sd.solve(problem), "llr")
    assert llr(x=[0.5, 0.8], m=0.7).tolist() == [pytest.approx(np.log(5 / 8)), np.inf]
    with pytest.raises(sd.SymdecideError, match=r"x = -1, m = 3, x cannot occur"):
        llr(x=[1, -1], m=3)
    p_d = sd.lambdify(sd.solve(sd.Problem("Bernoulli(0.2)", "Bernoulli(0.8)", samples="n")), "p_d")
    with pytest.raises(sd.SymdecideError, match="n must be a whole number"):
        p_d(n=[3, 2.5])


def test_a_seed_sets_the_coins():
    solution = sd.solve(sd.Problem(*LAPLACES, alpha=0.1))
    first, again, other = (
        sd.Classifier(solution, seed=seed).predict([5] * 100).tolist() for seed in (1, 1, None)
    )
    assert first == again != other
    p_d = 0.1 * np.e
    assert float(sd.roc(solution).precision) == pytest.approx(p_d / (p_d + 0.1))
