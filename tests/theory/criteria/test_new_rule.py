"""The rule that docs/architecture.md adds works in every engine, with nothing else changed."""

import re

import numpy as np
import pytest
from scipy import stats

import symdecide as sd
from symdecide.problems import building
from symdecide.theory.criteria import CRITERIA
from tests.helpers import ROOT, solve

# Each pair, and its P_FA where P_MD = 1/20.
PAIRS = {
    ("N(0, 1)", "N(2, 4)"): None,
    ("N(0, 1)", "N(3, 1)"): stats.norm.sf(3 + stats.norm.ppf(0.05)),
    ("N([0, 0], 1)", "N([3, 4], 1)"): stats.norm.sf(5 + stats.norm.ppf(0.05)),
    ("N([0, 0], 1)", "N([0, 0], 9)"): stats.chi2.sf(9 * stats.chi2.ppf(0.05, 2), 2),
    ("Exponential(mean=1)", "Exponential(mean=9)"): 0.95**9,
    ("Bernoulli(1/2)", "Bernoulli(9/10)"): 3 / 4,
}


@pytest.fixture(autouse=True)
def fixed_miss(monkeypatch):
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    (code,) = (b for b in re.findall(r"```python\n(.*?)```", page, re.S) if "FixedMiss" in b)
    exec(code, names := {"__name__": __name__})
    monkeypatch.setitem(CRITERIA, "miss", names["FixedMiss"])
    monkeypatch.setattr(building, "RULES", (*building.RULES, "miss"))


@pytest.mark.parametrize("pair", PAIRS, ids=" against ".join)
def test_it_is_solved_simulated_exported_and_checked(pair):
    solution = solve(*pair, rule="miss")
    assert float(solution.p_md) == pytest.approx(0.05)
    assert PAIRS[pair] is None or float(solution.p_fa) == pytest.approx(PAIRS[pair])
    assert "Test with a fixed miss rate" in str(solution)
    assert sd.simulate(solution, 5000).status == "agrees"
    assert sd.check(solution, "p_fa", f"{float(solution.p_fa):.5g}").status == "correct"
    exec(sd.export(solution), code := {"__name__": "rule"})
    assert np.isclose(code["p_md"](), 0.05)
