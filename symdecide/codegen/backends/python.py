"""Python with NumPy: vectorised and typed."""

import builtins
import keyword
from typing import ClassVar

from symdecide.codegen.backends.base import Backend, DriverCall
from symdecide.codegen.ir import Apply, Coefficients, Expression, Num, Operation, Routine, Var

_SAME = ("abs", "cos", "exp", "expm1", "floor", "log1p", "power", "sin", "sqrt", "where", "any")


class Python(Backend):
    language, aliases, suffixes, tools = "python", ("py", "numpy"), (".py",), ("python",)
    keywords = frozenset([*keyword.kwlist, *dir(builtins), "np", "math", "block", "Real", "Any"])
    conventions = (
        "Arguments are numbers or arrays, and broadcast. The numbers of one observation, and "
        "a result with several entries, lie along the last axes. NaN, or parameters outside the "
        "assumptions, raise ValueError."
    )
    indent, gap, closing = "    ", 2, ()
    nan, infinity = "np.nan", "np.inf"
    signs: ClassVar = {"and": "&", "or": "|"}
    functions: ClassVar = {
        **{name: f"np.{name}" for name in _SAME},
        "ln": "np.log",
        "atan2": "np.arctan2",
        "not": "np.logical_not",
        "is_nan": "np.isnan",
        "is_finite": "np.isfinite",
    }
    syntax: ClassVar = {
        "let": "{} = {}",
        "if": "if {}:",
        "while": "while {}:",
        "for": "for {} in range({}):",
        "refuse": 'raise ValueError("{}")',
    }

    def private(self, name: str) -> str:
        return f"_{name}"

    def digits(self, value: float) -> str:
        return repr(value)

    def continuation(self, before: str) -> str:
        is_bracketed = sum(map(before.count, "([")) > sum(map(before.count, ")]"))
        return "" if is_bracketed else " \\"

    def wide_operation(self, node: Operation) -> tuple[str, int]:
        """Wide numbers have operators here, which take a float on their right as it is."""
        first, *others = node.operands
        others = [
            o.arguments[0] if isinstance(o, Apply) and o.name == "widen" else o for o in others
        ]
        return self.operation(node.sign, (first, *others))

    def assignment(self, target: Var, value: Expression) -> list[str]:
        """A variable that starts as a plain number may become an array."""
        is_new = target.name not in self._declared
        (line,) = super().assignment(target, value)
        later = self.routine.assignments.get(target, [])[1:]
        is_annotated = is_new and later and target.kind != "wide"
        return [line.replace(" = ", ": Real = ", 1) if is_annotated else line]

    def _type(self, value: Expression | Routine) -> str:
        return self.helper("Wide") if value.kind == "wide" else "Real"

    def definition(self, routine: Routine, is_public: bool) -> list[str]:
        results = self.listed(routine.results)
        body = [
            *self.statements(routine.body),
            f"return [{results}]" if routine.shape else f"return {results}",
        ]
        arguments = ", ".join(f"{self.show(a)}: {self._type(a)}" for a in routine.arguments)
        returned = f"list[{self._type(routine)}]" if routine.shape else self._type(routine)
        if not is_public:
            opening = f"def {self.private(routine.name)}({arguments}) -> {returned}:"
            return [*self.comment(routine.summary), opening, *self.indented(body)]
        number = "np.int8" if routine.kind == "int" else "np.float64"
        returned_array = f"NDArray[{number}]"
        if routine.arguments:
            options = [self.listed(routine.arguments), *(["rows=True"] * routine.takes_rows)]
            options += [f"shape={routine.shape}"] * bool(routine.shape)
            mapping = f"return {self.helper('mapped')}(block, {number}, {', '.join(options)})"
            body = ["", f"def block({arguments}) -> {returned}:", *self.indented(body), "", mapping]
        elif routine.shape:
            shaping = f".reshape{routine.shape}" * (len(routine.shape) > 1)
            body = [f"return np.array([{results}], {number}){shaping}"]
        else:
            returned_array = "float"
        arguments = ", ".join(f"{self.show(a)}: ArrayLike" for a in routine.arguments)
        opening = f"def {self.public(routine)}({arguments}) -> {returned_array}:"
        return [opening, *self.indented([f'"""{routine.summary}"""', *body])]

    def table_definition(self, name: str, table: Coefficients) -> list[str]:
        rows = [f"[{self.listed(map(Num, row))}]," for row in table.rows]
        return [f"{name} = np.array([", *self.indented(rows), "])"]

    def job(self, job: DriverCall) -> str:
        blocks = list(zip(job.starts, job.widths, strict=True))
        name, takes_rows = self.public(job.routine), job.routine.takes_rows
        return f"show(rule.{name}, {job.entries}, {blocks}, {takes_rows})"

    def commands(self, tool: str) -> list[list[str]]:
        return [[tool, "-B", "-W", "error", "driver.py"]]
