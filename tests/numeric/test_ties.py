"""A float is the decimal that it prints as, in `lambdify` and in exported code as in `values`."""

import numpy as np
import pytest
from scipy import stats

import symdecide as sd
from tests.helpers import solve

PRIORS = {"priors": "p, 1 - p"}
TIES = {
    "a whole threshold": (("Geometric(a)", "Geometric(0.7)"), {"assume": "a < 0.7"}, {"a": 0.3}),
    "a flat ratio": (("Uniform(0, a)", "Uniform(0, 0.7)"), PRIORS, {"a": 0.3, "p": 0.3}),
    "equal widths": (
        ("Uniform(0, 0.3)", "Uniform(a, b)"),
        {"assume": "a > 0"},
        {"a": 0.1, "b": 0.4},
    ),
    "equal rates": (("Poisson(a)", "Poisson(b)"), {}, {"a": 0.3, "b": 0.3}),
    "equal mixtures": (
        [f"Mixture([{w}, 1 - {w}], [Uniform(0, 1), Uniform(0, 2)])" for w in ("a", 0.6)],
        {},
        {"a": 0.6},
    ),
    "a given region": (("Poisson(1)", "Poisson(3)"), {"region": "x > 10 t"}, {"t": 0.7}),
    "equal means": (("N(0.3, 1)", "N(a + b, 1)"), {}, {"a": 0.1, "b": 0.2}),
    "equal variances": (("N(0, 0.01)", "N(1, s^2)"), {}, {"s": 0.1}),
    "all but equal variances": (("N(0, 0.09)", "N(1, s^2)"), {}, {"s": 0.1 + 0.2}),
    "a region that vanishes": (("N(0, 1)", "N(0, s^2)"), PRIORS, {"s": 4, "p": 0.2}),
}


def exported(solution):
    names = {}
    exec(sd.export(solution), names)
    return names


@pytest.mark.slow
@pytest.mark.parametrize("title", TIES)
def test_a_tie_comes_out_as_under_values(title):
    hypotheses, keys, values = TIES[title]
    symbolic, exact = solve(*hypotheses, **keys), solve(*hypotheses, **keys, values=values)
    module = exported(symbolic)
    for name in ("p_fa", "p_md"):
        wanted = pytest.approx(float(getattr(exact, name)), rel=1e-11, abs=0)
        assert sd.lambdify(symbolic, name)(**values) == wanted
        assert module[name](**values) == wanted


@pytest.mark.parametrize("kind", [np.float32, np.float64, object])
def test_a_float_of_any_width_is_its_decimal(kind):
    p_fa = sd.lambdify(solve("Poisson(1)", "Poisson(3)", region="x > 10 t"), "p_fa")
    assert p_fa(np.array([0.7], kind)) == pytest.approx([stats.poisson.sf(7, 1)], rel=1e-12)


def test_decimals_that_cancel_keep_their_digits():
    p_fa = sd.lambdify(solve("N(a, 0.01)", "N(b, 0.01)"), "p_fa")
    found = p_fa(a=1000000000.1, b=[1000000000.3, 1000000000.7])
    assert found == pytest.approx(stats.norm.sf([1, 3]), rel=1e-12)


def test_a_formula_that_is_undefined_on_its_boundary_is_solved_again():
    p_fa = sd.lambdify(solve("Cauchy(0, 1)", "Cauchy(0, b)", assume="b > 1", **PRIORS), "p_fa")
    assert p_fa(b=4, p=[0.2, 0.5]) == pytest.approx([1, 2 * stats.cauchy.sf(2)])


@pytest.mark.parametrize("samples", [1, 2])
def test_the_end_of_a_support_belongs_to_it(samples):
    """The float 0.1 is above 1/10, and 0.3 is below 3/10."""
    for law, end, outwards in (("Uniform(0, {})", 0.1, 1), ("Uniform({}, 1)", 0.3, 0)):
        x = np.repeat([[end], [np.nextafter(end, outwards)]], samples, axis=1)
        solution = solve(law.format(end), "Uniform(0, 1)", samples=samples)
        symbolic = solve(law.format("a"), "Uniform(0, 1)", samples=samples, assume="0 < a < 1")
        classifier = sd.Classifier(solution)
        assert classifier.predict_proba(x).argmax(axis=-1).ravel().tolist() == [0, 1]
        assert classifier.predict(x).ravel().tolist() == [0, 1]
        assert exported(solution)["decide"](x).ravel().tolist() == [0, 1]
        assert exported(symbolic)["decide"](x, end).ravel().tolist() == [0, 1]


def test_a_sum_of_listed_decimals_meets_its_threshold():
    tables = "Table([0.1, 0.2], [0.5, 0.5])", "Table([0.1, 0.2], [0.2, 0.8])"
    solution, x = solve(*tables, samples=3, region="sum(x) > 0.3"), [[0.1] * 3, [0.1, 0.1, 0.2]]
    assert sd.Classifier(solution).predict(x).tolist() == [0, 1]
    assert exported(solution)["decide"](x).tolist() == [0, 1]


def test_a_density_that_falls_to_zero_at_its_end_has_a_posterior_there():
    posterior = exported(solve("Triangular(0.1, 1.1, 2.2)", "Uniform(0, 3)"))["posterior"]
    assert posterior([0.1, 2.2])[:, 1] == pytest.approx([1, 1])
