"""The public routines for each kind of problem."""

from symdecide.codegen.cases import Setting
from symdecide.codegen.ir import Program
from symdecide.codegen.routines.header import header
from symdecide.theory.solved import Solution


def describe(solution: Solution, setting: Setting) -> Program:
    """The solution as routines in no particular language."""
    model = setting.model
    if not model.laws:
        public = loss_table.routines(setting)
    elif model.is_vector:
        public = [*mvn.routines(setting), *error_probabilities.routines(setting)]
    elif model.is_gaussian:
        public = [rule.decide(setting), *llr.routines(setting)]
        public += [*rule.listings(setting), *error_probabilities.routines(setting)]
    else:
        public = [*general.routines(setting), *error_probabilities.routines(setting)]
    return Program(header(solution, setting), tuple(public), tuple(setting.private.values()))
