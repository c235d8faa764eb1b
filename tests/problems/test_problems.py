"""Stating a problem: in Python, in a file and on the command line."""

import json
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

import symdecide as sd

PAIR = ("N(0, 1)", "N(2, 1)")
FISH = """title = "Salmon or sea bass"
hypotheses = ["N(mu0, sigma^2)", "N(mu1, sigma^2)"]
names = ["salmon", "sea bass"]
priors = ["p0", "p1"]
assume = ["mu1 > mu0"]
values = { mu0 = 60, mu1 = 75, sigma = 8, p0 = 0.7 }
"""


@pytest.mark.parametrize(
    "priors",
    [
        [0.7, 0.3],
        "0.7,0.3",
        "7:3",
        ["7:3"],
        ["70%", "30%"],
        ["7/10", "1 - 7/10"],
        np.array([0.7, 0.3]),
        (Fraction(7, 10), Decimal("0.3")),
        [sp.Rational(7, 10), sp.Float(0.3)],
    ],
)
def test_priors_are_exact_however_they_are_given(priors):
    assert sd.Problem(*PAIR, priors=priors).priors == (sp.Rational(7, 10), sp.Rational(3, 10))


@pytest.mark.parametrize(
    "costs",
    [
        [[0, 5], [1, 0]],
        "0,5;1,0",
        "[[0, 5], [1, 0]]",
        "[0,5],[1,0]",
        "[0,5;1,0]",
        {"Miss": 5},
        "false_alarm=1, miss=5",
        np.array([[0, 5], [1, 0]]),
        sp.Matrix([[0, 5], [1, 0]]),
    ],
)
def test_costs_have_a_row_for_each_decision(costs):
    assert sd.Problem(*PAIR, costs=costs).costs == ((0, 5), (1, 0))


@pytest.mark.parametrize(
    "spelling",
    [
        "N(mu_0, sigma^2)",
        "n(μ₀, σ²)",
        r"\mathcal{N}\left(\mu_{0}, \sigma^{2}\right)",
        "NORMAL(mu0, SD=sigma)",
        "Normal(mean=mu0, var=sigma**2)",
        "x ~ N(mu0, sigma^2)",
    ],
)
def test_spellings_of_a_distribution(spelling):
    assert sd.Problem(spelling, "N(0, 1)").hypotheses[0] == sd.Normal("mu0", "sigma^2")


def test_rounded_priors_are_normalised_with_a_note():
    with pytest.warns(sd.SymdecideWarning, match="sum to 0.99"):
        problem = sd.Problem(*PAIR, "N(4, 1)", priors=[0.33] * 3)
    assert problem.priors == (sp.Rational(1, 3),) * 3


def test_a_variance_named_sigma_gets_a_warning(cli):
    result = cli("derive", "N(0, sigma)", "N(1, sigma)")
    assert result.exit_code == 0
    assert "Warning: N(0, sigma) has a variance of sigma" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["N(0, -1)", "N(1, 1)"], "a variance is positive"),
        (["N(0, 0)", "N(1, 1)"], "a variance is positive"),
        (["N(0, -s^2)", "N(1, 1)"], "contradictory"),
        (["N(0, sd=-1)", "N(1, 1)"], "a standard deviation is positive"),
        (["N(0, sqrt(-1))", "N(1, 1)"], "not a real number"),
        (["N(0, ln(1 - sqrt(2)))", "N(1, 1)"], "real"),
        (["N(1/0, 1)", "N(1, 1)"], "divides by zero"),
        (["N(inf, 1)", "N(1, 1)"], "infinite"),
        (["N(x, 1)", "N(1, 1)"], "cannot be named x"),
        (["N(9^9^9^9, 1)", "N(1, 1)"], "too large"),
        (["N(exp(exp(exp(99))), 1)", "N(1, 1)"], "too large"),
        (["N(1e99999999, 1)", "N(1, 1)"], "too large"),
        (["N(" + "(" * 500 + "1" + ")" * 500 + ", 1)", "N(1, 1)"], "nested too deeply"),
        (["N(" + "1+" * 50_000 + "1, 1)", "N(1, 1)"], "too long"),
        (["N(0, 1", "N(1, 1)"], "never closed"),
        (["N(__import__('os'), 1)", "N(1, 1)"], "^"),
        (["N(0,5, 1)", "N(1, 1)"], "point, not a comma"),
        (["Nrml(0, 1)", "N(1, 1)"], "unknown distribution"),
        (["N(0, 1)"], "from 2 to"),
        ([], "give a problem"),
        (["missing.toml"], "no such file"),
        ([*PAIR, "--priors", "-0.5,1.5"], "negative"),
        ([*PAIR, "--priors", "0.5,0.4"], "sum to 0.9"),
        ([*PAIR, "--priors", "0.5"], "one for each"),
        ([*PAIR, "--priors", "p,p"], "not 1"),
        ([*PAIR, "--priors", "p,q", "--values", "p=0.5,q=0.6"], "sum to 1"),
        ([*PAIR, "--costs", "0,1,2;1,0,2"], "rows"),
        ([*PAIR, "--costs", "1,0;0,1"], "utilities"),
        ([*PAIR, "--costs", "mis=2"], "Did you mean 'miss'"),
        ([*PAIR, "--rule", "mpa"], "Did you mean 'map'"),
        ([*PAIR, "--rule", "np"], "needs `alpha`"),
        ([*PAIR, "--alpha", "1.5"], "between 0 and 1"),
        ([*PAIR, "--alpha", "0"], "between 0 and 1"),
        ([*PAIR, "N(4, 1)", "--alpha", "0.1"], "exactly two hypotheses"),
        ([*PAIR, "--rule", "map", "--region", "x > 1"], "cannot both"),
        ([*PAIR, "--samples", "2.5"], "whole number"),
        ([*PAIR, "--samples", "4", "--region", "x > 1"], "xbar"),
        ([*PAIR, "--names", "one"], "give 2"),
        ([*PAIR, "-o", "out.docx"], "must end in"),
        ([*PAIR, "-o", "nowhere/out.tex"], "folder"),
        (["N(a, 1)", "N(b, 1)", "--assume", "a > b", "--assume", "b > a"], "contradictory"),
        (["N(a, 1)", "N(b, 1)", "--assume", "a > b > 1 > a"], "contradictory"),
        (["N(0, s^2)", "N(1, s^2)", "--assume", "s < 0"], "contradictory"),
        (["N(mu0, 1)", "N(mu1, 1)", "--assume", "mu1 > m0"], "Did you mean 'mu0'"),
        (["N(a, 1)", "N(b, 1)", "--assume", "a = b"], "equation"),
        (["N(a, 1)", "N(b, 1)", "--assume", "b > a", "--values", "a=2,b=1"], "b > a"),
        (["N(0, s^2)", "N(1, 1)", "--values", "s=0"], "positive"),
        (["N(a^b, 1)", "N(1, 1)", "--values", "a=9^999,b=999"], "too large"),
    ],
    ids=lambda item: " ".join(item)[:40] if isinstance(item, list) else "",
)
def test_bad_input_gets_one_clear_message(cli, arguments, message):
    result = cli("derive", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert result.stderr.count("Error:") == 1
    assert len(result.stderr) < 600


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + FISH.replace("\n", "\r\n").encode(),
        FISH.encode("utf-16"),
        FISH.replace("hypotheses", "HYPOTHESES")
        .replace("priors", "Priors")
        .replace("N(", "n(")
        .encode(),
    ],
)
def test_files_as_editors_save_them(tmp_path, content):
    (tmp_path / "plain.toml").write_text(FISH)
    (tmp_path / "saved.toml").write_bytes(content)
    assert sd.load(tmp_path / "saved.toml") == sd.load(tmp_path / "plain.toml")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FISH.replace("priors", "prior"), "Did you mean 'priors'"),
        (FISH + 'Title = "again"', "given twice"),
        (FISH.replace("N(mu0", r"N(\frac{1}{2}"), r"line 2.*\\frac.*single quotes"),
        (FISH.replace("N(mu0", r"N(\mu_0"), "single quotes"),
        (FISH.replace('["p0", "p1"]', "[1/3, 2/3]"), "in quotes"),
        ("a = " + "[" * 5000, "nested|not valid"),
        ("", "no hypotheses"),
    ],
    ids=range(7),
)
def test_bad_files(tmp_path, content, message):
    (tmp_path / "bad.toml").write_text(content)
    with pytest.raises(sd.SymdecideError, match=message):
        sd.load(tmp_path / "bad.toml")


def test_options_override_a_files_keys(cli):
    Path("fish.toml").write_text(FISH)
    record = json.loads(cli("derive", "fish.toml", "--values", "p0=0.5", "--json").stdout)
    assert record["thresholds"] == [{"text": "135/2", "latex": r"\frac{135}{2}", "value": 67.5}]
    record = json.loads(cli("derive", "fish.toml", "--alpha", "5%", "--json").stdout)
    assert record["p_fa"]["value"] == 0.05


def test_every_worked_problem_reads_back_from_its_own_table(root):
    for path in (root / "derivations").glob("*.toml"):
        problem = sd.load(path)
        assert sd.Problem.from_dict(problem.to_dict())._model.laws == problem._model.laws


def test_deriving_imports_no_numeric_library(tmp_path):
    script = (
        "import sys, symdecide as sd; sd.latex(sd.solve(sd.Problem('N(0, 1)', 'N(2, 4)')));"
        "print({'numpy', 'scipy', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
