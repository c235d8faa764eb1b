"""The public routines for each kind of problem."""

from symdecide.codegen.cases import Setting
from symdecide.codegen.code import Program
from symdecide.codegen.routines import beliefs, evidence, general, rates, rule
from symdecide.codegen.routines.header import header
from symdecide.theory.solution import Solution


def describe(solution: Solution, setting: Setting) -> Program:
    """The solution as routines in no particular language."""
    model = setting.model
    if not model.laws:
        public = beliefs.routines(setting)
    elif model.is_vector:
        from symdecide.codegen.routines import vectors  # it needs SciPy

        public = [*vectors.routines(setting), *rates.routines(setting)]
    elif model.is_gaussian:
        public = [rule.decide(setting), *evidence.routines(setting)]
        public += [*rule.listings(setting), *rates.routines(setting)]
    else:
        public = [*general.routines(setting), *rates.routines(setting)]
    return Program(header(solution, setting), tuple(public), tuple(setting.private.values()))
