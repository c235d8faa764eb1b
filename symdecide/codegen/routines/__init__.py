"""The public routines for each kind of problem."""

from symdecide.codegen.cases import Setting
from symdecide.codegen.code import Program
from symdecide.codegen.routines import beliefs, evidence, rates, rule
from symdecide.codegen.routines.header import header
from symdecide.errors import UnsupportedError
from symdecide.families.normal import Gaussian
from symdecide.theory.solution import Solution


def describe(solution: Solution, setting: Setting) -> Program:
    """The solution as routines in no particular language."""
    if not all(isinstance(law, Gaussian) for law in solution._model.laws):
        raise UnsupportedError("only problems with scalar Gaussian hypotheses can be exported")
    if setting.model.laws:
        public = [rule.decide(setting), *evidence.routines(setting)]
        public += [*rule.listings(setting), *rates.routines(setting)]
    else:
        public = beliefs.routines(setting)
    return Program(header(solution, setting), tuple(public), tuple(setting.private.values()))
