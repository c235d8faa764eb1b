"""Each kind of problem with each consumer works or refuses clearly, as docs/support.md says."""

import re
from pathlib import Path

import pytest

import symdecide as sd

PAIR = ["N(0, 1)", "N(2, 4)"]
KINDS = {
    "two Gaussians": {"hypotheses": PAIR, "costs": {"miss": 2}},
    "in symbols": {"hypotheses": ["N(0, s^2)", "N(A, s^2)"], "priors": "p0, p1"},
    "Neyman–Pearson or minimax": {"hypotheses": PAIR, "alpha": 0.1},
    "a rule of your own": {"hypotheses": PAIR, "region": "x > 1"},
    "several samples": {"hypotheses": ["N(0, 1)", "N(0, 2)"], "samples": 4},
    "three or more classes": {"hypotheses": [*PAIR, "N(4, 1)"]},
    "reject": {"hypotheses": PAIR, "costs": "0,1; 1,0; 0.2,0.2"},
    "an inverse question": {"find": "dprime", "alpha": 0.1, "power": 0.9},
    "a table without densities": {"costs": "0,10; 1,1; 5,0"},
    "vectors, one covariance": {"hypotheses": ["N([0, 0], 1)", "N([1, 2], 1)"]},
    "vectors, two covariances": {"hypotheses": ["N([0, 0], 1)", "N([1, 2], 2)"]},
    "vectors, more classes": {"hypotheses": ["N([0, 0], 1)", "N([1, 2], 2)", "N([3, 0], 1)"]},
    "other continuous families": {"hypotheses": ["Exponential(rate=1)", "Rayleigh(2)"]},
    "different supports": {"hypotheses": ["Uniform(0, 2)", "Triangular(1, 2, 3)"]},
    "counts": {"hypotheses": ["Poisson(2)", "Poisson(5)"]},
    "tables of probabilities": {
        "hypotheses": ["Table([1, 2, 3], [0.6, 0.3, 0.1])", "Table([1, 2, 3], [0.1, 0.4, 0.5])"]
    },
    "a randomised rule": {"hypotheses": ["Binomial(5, 0.3)", "Binomial(5, 0.7)"], "alpha": 0.1},
    "mixtures": {"hypotheses": ["N(0, 1)", "Mixture([0.5, 0.5], [N(-2, 1), N(3, 1)])"]},
    "your own density": {"hypotheses": ["Density(2x, 0, 1)", "Density(3(1 - x)^2, 0, 1)"]},
    "samples with a statistic": {"hypotheses": ["Uniform(0, 2)", "Uniform(1, 3)"], "samples": 3},
    "samples with no statistic": {"hypotheses": ["Laplace(0, 1)", "Laplace(1, 1)"], "samples": 3},
    "the same, more classes": {
        "hypotheses": ["Cauchy(0, 1)", "Cauchy(1, 1)", "Cauchy(2, 1)"],
        "samples": 2,
    },
    "other families in symbols": {"hypotheses": ["Exponential(rate=a)", "Exponential(rate=b)"]},
    "independent components": {
        "hypotheses": [
            "Independent(Bernoulli(0.2), Bernoulli(0.4))",
            "Independent(Bernoulli(0.7), Bernoulli(0.9))",
        ]
    },
}


def documents(solution):
    for suffix in ("tex", "md", "html", "pdf"):
        sd.write(solution, f"out.{suffix}")


def check(solution):
    quantity = "p_error" if solution.problem.hypotheses else "risk"
    assert sd.check(solution, quantity, "0.987").status == "incorrect"


def simulate(solution):
    assert sd.simulate(solution, trials=20_000).status != "disagrees"


def plot(solution):
    from matplotlib.figure import Figure

    sd.plot(solution, ax=Figure().add_subplot())


CONSUMERS = {
    "four formats": documents,
    "check": check,
    "classifier": sd.Classifier,
    "simulate": simulate,
    "export": lambda solution: sd.export(solution, "c"),
    "plot": plot,
    "ROC": sd.roc,
    "bounds": sd.bounds,
}


def works(consumer, solution):
    try:
        consumer(solution)
    except sd.SymdecideError as error:
        assert "fault in symdecide" not in str(error)
        return "no"
    return "yes"


def documented():
    page = (Path(__file__).parent.parent / "docs" / "support.md").read_text(encoding="utf-8")
    rows = [
        re.split(r" *\| *", line.strip("| ")) for line in page.splitlines() if line.startswith("|")
    ]
    return {kind: dict(zip(rows[0][1:], cells, strict=True)) for kind, *cells in rows[2:]}


@pytest.mark.parametrize("kind", KINDS)
def test_the_table_is_true(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    solution = sd.solve(sd.Problem.from_dict(KINDS[kind]))
    assert {
        name: works(consumer, solution) for name, consumer in CONSUMERS.items()
    } == documented()[kind]
