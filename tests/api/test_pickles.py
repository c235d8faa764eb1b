"""A pickle holds a problem's keys and public names, so that no later move of a module breaks it."""

import io
import pickle

import numpy as np
import pytest
import sympy as sp

import symdecide as sd
from symdecide.estimator import GaussianClassifier
from tests.helpers import KINDS, solve, solved_kind


class PublicUnpickler(pickle.Unpickler):
    def find_class(self, module, name):
        if module.startswith("symdecide") and module != "symdecide.estimator":
            raise pickle.UnpicklingError(f"the pickle names {module}")
        return super().find_class(module, name)


def copied(thing):
    return PublicUnpickler(io.BytesIO(pickle.dumps(thing))).load()


def test_an_internal_name_is_noticed():
    with pytest.raises(pickle.UnpicklingError, match=r"names symdecide\.formula"):
        copied(sd.Normal(0, 1)._law.location)


@pytest.mark.parametrize("kind", KINDS)
def test_a_problem_comes_back_equal(kind):
    problem = sd.Problem.from_dict(KINDS[kind])
    assert copied(problem) == problem


def test_a_solution_comes_back_in_the_callers_own_symbols():
    a = sp.Symbol("a", positive=True)
    solution = solve(sd.Normal(0, 1), sd.Normal(a, 1))
    assert copied(solution).p_error == solution.p_error == sd.Q(a / 2)
    assert len(pickle.dumps(solution)) < 1000


def test_a_roc_and_bounds_come_back():
    solution = solve("N(0, 1)", "N(2, 4)")
    roc, bounds = sd.roc(solution, "threshold"), sd.bounds(solution)
    assert copied(roc).auc == roc.auc and copied(bounds).chernoff == bounds.chernoff


def test_a_function_comes_back():
    function = sd.lambdify(solve("N(0, 1)", "N(A, 1)"), "p_error")
    assert copied(function)(A=20) == function(A=20) == pytest.approx(7.619853e-24)


def test_a_randomised_classifier_carries_on_where_it_was():
    classifier, x = sd.Classifier(solved_kind("a randomised rule"), seed=None), np.full(200, 3)
    classifier.predict(x)
    later = copied(classifier).predict(x)
    assert 0 < later.sum() < len(x) and (later == classifier.predict(x)).all()


def test_a_vector_in_floats_keeps_every_bit():
    random = np.random.default_rng(0)
    means, factor, x = random.normal(size=(2, 30)), *random.normal(size=(2, 40, 30))
    classifier = sd.Classifier(solve(*(sd.Normal(mean, factor.T @ factor) for mean in means)))
    assert (copied(classifier).llr(x) == classifier.llr(x)).all()


def test_an_estimator_comes_back():
    x = [[1, 0], [3, 1], [2, 3], [6, 5], [8, 9], [7, 4]]
    estimator = GaussianClassifier(costs={"miss": 3}).fit(x, list("aaabbb"))
    assert estimator.solution_.p_fa == copied(estimator).solution_.p_fa
    assert (copied(estimator).predict_proba(x) == estimator.predict_proba(x)).all()
