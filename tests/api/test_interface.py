"""What an editor, a prompt and Jupyter make of the public names."""

import subprocess
import sys

import pytest

import symdecide as sd
from tests.helpers import KINDS, ROOT, solve, solved_kind

MISSPELT = """
import symdecide as sd

problem = sd.Problem("N(0, 1)", sd.Normal(2, sd=1), alpha=0.1, priors=[0.7, "3/10"])
sd.write(sd.solve(problem), "rule.tex", tail="erfc", figures=["roc"])
sd.Problem("N(0, 1)", "N(2, 1)", alpah=0.1)
sd.write(sd.solve(problem), "rule.tex", tial="erfc")
sd.latex(sd.solve(problem), digits="four")
sd.fit([1, 2], [0, 1], shrinkge=0.1)
sd.Rice(3, sigam=1)
sd.sovle(problem)
"""


@pytest.mark.slow
def test_mypy_refuses_what_is_misspelt_and_nothing_else(tmp_path):
    pytest.importorskip("mypy")
    (program := tmp_path / "program.py").write_text(MISSPELT)
    command = [sys.executable, "-m", "mypy", "--cache-dir", tmp_path / "cache", program]
    lines = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.splitlines()
    errors = {int(line.split(":")[1]): line for line in lines if ": error:" in line}
    assert sorted(errors) == [6, 7, 8, 9, 10, 11]
    assert '"alpah"' in errors[6] and 'did you mean "alpha"' in errors[6]


def test_a_misspelt_keyword_gets_a_suggestion_when_it_runs():
    with pytest.raises(sd.SymdecideError, match="Did you mean 'alpha'"):
        sd.Problem("N(0, 1)", "N(2, 1)", alpah=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_problem_and_its_solution_are_short_at_the_prompt_and_typeset_in_jupyter(kind):
    solution = solved_kind(kind)
    for thing in (solution, solution.problem, solution.steps, solution.cases, *solution.steps):
        assert len(repr(thing)) < 300
    statement = solution.problem._repr_markdown_()
    assert "$" in statement and len(statement) < len(solution._repr_markdown_())


def test_other_results_are_short_at_the_prompt():
    solution = solve("N(0, 1)", "N(2, 4)")
    large = sd.Problem(*(sd.Normal([shift] * 300, 1) for shift in (0, 1)))
    results = [sd.roc(solution), sd.bounds(solution), sd.simulate(solution, 1000), large]
    results += [sd.Classifier(solution), sd.lambdify(solution, "llr")]
    results += [sd.check(solution, "p_fa", "Q(1)"), sd.erm([1, 2, 3, 4], [0, 0, 1, 1])]
    assert [text for text in map(repr, results) if len(text) > 450 or " at 0x" in text] == []


def test_a_simulation_is_a_table_in_jupyter():
    shown = sd.simulate(solve("N(0, 1)", "N(2, 1)"), 1000)._repr_markdown_()
    assert "| " in shown and "0.15866" in shown


def test_a_verdict_keeps_the_answer_as_text_in_jupyter():
    solution = solve("N(0, 1)", "N(2, 1)")
    assert "<b>correct</b>" in sd.check(solution, "p_fa", "Q(1)")._repr_html_()
    shown = sd.check(solution, "p_fa", "<script>alert(1)</script>")._repr_html_()
    assert "<b>unreadable</b>" in shown and "<script" not in shown
