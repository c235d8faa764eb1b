from symdecide.grading.assignment import load_assignment

# Users keep files like this one. Add to it, but never change what is here.
FORMAT_1 = """
format = 1
title = "T"
attempts = "best"
student = "Login"
problem = "inner/p.toml"
points = 4
reveal = true
parameters = { "μ₁" = "Mean" }
[partial_credit]
follow-through = "25%"
SLIPS
[problems]
named = "inner/p.toml"
[[questions]]
quantity = "region"
[[questions]]
name = "b"
problem = "named"
quantity = "risk"
column = "101"
follows = 1
points = 0.5
partial_credit = { log10 = "0.25 points" }
[[questions]]
problem = { hypotheses = ["N(0, 1)", "N(mu1, 1)"] }
quantity = "llr"
parameters = []
reveal = false
"""
FORMAT_1_SLIPS = """alpha-halved assumed-symmetric assumed-zero-mean correct-costs-dropped
cost-difference-sign costs-ignored costs-swapped error-for-risk errors-unweighted fa-md-swapped
forgot-n hypotheses-swapped impossible-probability log-not-taken log-term-dropped log-term-sign
log10 midpoint-guess missing-half missing-sqrt2 n-for-sqrt-n one-sided percent-scale priors-ignored
priors-swapped region-complement sigma-for-variance squared-threshold table-from-centre
variance-for-sigma wrong-tail"""


def test_format_1_keeps_its_meaning(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/p.toml").write_text('hypotheses = ["N(0, 1)", "N(mu1, 1)"]')
    slips = "\n".join(f"{name} = 0" for name in FORMAT_1_SLIPS.split())
    (tmp_path / "a.toml").write_text(FORMAT_1.replace("SLIPS", slips), encoding="utf-8")
    assignment = load_assignment(tmp_path / "a.toml")
    assert (assignment.title, assignment.attempts, assignment.student) == ("T", "best", "Login")
    assert [
        (q.name, q.points, q.column, q.follows, q.reveal, q.parameters)
        for q in assignment.questions
    ] == [
        ("1", 4, None, None, True, {"mu1": "Mean"}),
        ("b", 0.5, "101", "1", True, {"mu1": "Mean"}),
        ("3", 4, None, None, False, {}),
    ]
    credit = assignment.questions[1].credit
    assert {name: n for name, n in credit.items() if n} == {"follow-through": 0.125, "log10": 0.25}
