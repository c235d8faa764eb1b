"""The checker on discrete statistics, numeric solutions and rules typed as thresholds."""

import re
from functools import cache

import pytest

import symdecide as sd
from tests.helpers import solve

COUNTS = "Poisson(2)", "Poisson(5)"
COINS = "Bernoulli(.2)", "Bernoulli(.8)"


@cache
@pytest.mark.parametrize(
    ("laws", "samples", "p_md"),
    [(("Poisson(0)", "Poisson(2)"), 5, "exp(-10)"), (("Bernoulli(0)", "Bernoulli(1/2)"), 3, "1/8")],
)
def test_a_row_number_is_no_threshold(laws, samples, p_md):
    solution = solve(*laws, samples=samples)
    with pytest.raises(sd.SymdecideError, match="cannot be checked"):
        sd.check(solution, "threshold", "5")
    assert sd.check(solution, "p_md", p_md).status == "correct"
    assert sd.check(solution, "p_md", "0.3", threshold="5").status == "incorrect"


@pytest.mark.parametrize(
    ("laws", "right", "flipped"),
    [
        (("N(0,1)", "N(2,1)"), "x>1", "x<1"),
        (("Exponential(rate=1)", "Exponential(rate=2)"), "x<ln 2", "x>ln 2"),
        (("N(0,1)", "N(0,4)"), "|x|>1.36", "|x|<1.36"),
        (COUNTS, "x>=4", "x<=3"),
    ],
)
def test_a_threshold_typed_as_an_inequality_has_a_direction(laws, right, flipped):
    assert sd.check(solve(*laws), "threshold", right).status == "correct"
    verdict = sd.check(solve(*laws), "threshold", flipped)
    assert verdict.status == "incorrect"
    assert verdict.mistakes
    assert verdict == sd.check(solve(*laws), "region", flipped)


def test_with_three_classes_only_the_numbers_are_checked():
    verdict = sd.check(solve("N(0,1)", "N(2,1)", "N(4,1)"), "threshold", "x<1 or x>3")
    assert "Only they were checked" in verdict.explanation


@pytest.mark.parametrize("quantity", ["threshold", "region"])
@pytest.mark.parametrize(
    ("laws", "samples", "answer", "name"),
    [(COUNTS, 1, "k>=4", "x"), (COINS, 3, "k>=2", "S"), (COUNTS, 1, "2>1", "x")],
)
def test_a_region_without_the_statistic_is_unreadable(laws, samples, answer, name, quantity):
    verdict = sd.check(solve(*laws, samples=samples), quantity, answer)
    assert (verdict.status, verdict.mistakes) == ("unreadable", ())
    assert f"write it in {name}" in verdict.explanation


@pytest.mark.parametrize(
    ("laws", "answer", "wrong"),
    [
        (COUNTS, "x>=9", {4, 5, 6, 7, 8}),
        (COUNTS, "x>=4 or x=0", {0}),
        (("Poisson(20000)", "Poisson(20100)"), "x>=20048", {20048, 20049}),
    ],
)
def test_a_discrete_counterexample_is_a_value_that_is_wrongly_decided(laws, answer, wrong):
    words = sd.check(solve(*laws), "region", answer).explanation
    assert int(re.search(r"at x = (\S+),", words)[1]) in wrong


@pytest.mark.slow
@pytest.mark.parametrize(
    ("quantity", "answer", "status"),
    [
        ("p_md", "exp(-1)", "correct"),
        ("p_md", "0.36787944", "correct"),
        ("p_d", "1 - exp(-1)", "correct"),
        ("p_md", "exp(-1) + 1/20000", "undecided"),
        ("p_md", "exp(-1) + 1/200", "incorrect"),
        ("p_md", "exp(-2)", "incorrect"),
    ],
)
def test_an_exact_answer_against_an_integrated_solution(quantity, answer, status):
    """The two error rates add up to 3/(2e), and differ by the chance of a tie, 1/(2e)."""
    solution = solve("Laplace(0,1)", "Laplace(1,1)", samples=2)
    assert sd.check(solution, quantity, answer).status == status


@pytest.mark.slow
def test_a_rough_solution_neither_confirms_nor_rejects():
    """Only the second component tells the classes apart, so P_FA is Q(2.5)."""
    solution = solve(*(f"Mixture([.5,.5], [N([-1,{m}],1), N([1,{m}],1)])" for m in (0, 5)))
    assert solution.accuracy < 3
    assert sd.check(solution, "p_fa", "Q(2.5)").status == "undecided"
    assert sd.check(solution, "p_fa", "Q(2)").status == "incorrect"
    assert sd.check(solution, "region", "x2 > 2.5").status == "correct"


@pytest.mark.slow
def test_an_exact_answer_against_a_vector_solution_in_floats():
    """Four classes in the quadrants: each component is wrong with probability Q(1)."""
    laws = [sd.Normal([a, b], [[1, 0], [0, 1]]) for a in (-1, 1) for b in (-1, 1)]
    solution = sd.solve(sd.Problem(*laws))
    assert sd.check(solution, "p_error", "1 - (1 - Q(1))^2").status == "correct"
    assert sd.check(solution, "p_error", "2 Q(1)").status == "incorrect"
