"""Derivations for Gaussian vectors."""

from symdecide.errors import UnsupportedError
from symdecide.problems.model import Model
from symdecide.problems.problem import Problem
from symdecide.theory.solution import Solution


def solve_vectors(problem: Problem, model: Model) -> Solution:
    raise UnsupportedError("only scalar observations can be solved: give one mean")
