"""The opening comment: the problem and its rule, in plain text."""

from collections.abc import Iterator

import mpmath

from symdecide.codegen.cases import Setting
from symdecide.codegen.special_cases import Case
from symdecide.formula.tree import ONE, Formula, Named, Symbol, has_root
from symdecide.notation import as_plain
from symdecide.numeric.evaluation import exact_value
from symdecide.theory.solution import Solution


def header(solution: Solution, setting: Setting) -> tuple[str, ...]:
    lines = [solution._title, "", *_problem(solution, setting), "", "The rule"]
    statistic = setting.cases[0].outcome.statistic
    if not setting.model.laws and len(setting.model.priors) > 2:
        lines.append(
            "  `belief` holds the probability of each state. Take the least expected cost."
        )
        return tuple(lines)
    if not statistic.laws:
        lines.append("  `belief` is the probability of the second state.")
    for case in setting.cases:
        if case.conditions:
            lines.append(f"  If {' and '.join(map(as_plain, case.conditions))}:")
        lines += ["  " * (1 + bool(case.conditions)) + line for line in _rule(setting, case)]
    if setting.has_rough_thresholds:
        lines.append("  The threshold is found to about 13 digits.")
    return tuple(lines)


def _problem(solution: Solution, setting: Setting) -> Iterator[str]:
    model, table = setting.model, solution.problem.to_dict()
    yield "The problem"
    stated = table.get("hypotheses") or [as_plain(law.written()) for law in model.laws]
    yield from (f"  H{index}: x ~ {law}" for index, law in enumerate(stated))
    for key, entry in table.items():
        if key not in ("title", "hypotheses", "roc", "observed"):
            yield f"  {key}: {_listed(entry)}"
    if model.samples != ONE:
        yield f"  Each decision takes {as_plain(model.samples)} independent samples."
    for prior, completed in zip(solution._model.priors, model.priors, strict=True):
        if prior != completed:
            yield f"  The prior {as_plain(prior)} is worked out as {as_plain(completed)}."


def _listed(entry: object, joint: str = ", ") -> str:
    if isinstance(entry, dict):
        return ", ".join(f"{key} = {value}" for key, value in entry.items())
    if isinstance(entry, list):
        return ("; " if entry and isinstance(entry[0], list) else joint).join(map(_listed, entry))
    return str(entry)


def _rule(setting: Setting, case: Case) -> Iterator[str]:
    regions, statistic, names = case.outcome.regions, case.outcome.statistic, setting.model.names
    variable = statistic.symbol if statistic.laws else Symbol("belief")
    for action in dict.fromkeys(regions.decisions):
        label = f"{action} ({names[action]})" if action < len(names) else str(action)
        if regions.thresholds:
            yield f"Decide {label} if {as_plain(regions.condition(action, variable))}."
        else:
            yield f"Always decide {label}."
    shown = [*case.conditions, *regions.thresholds]
    if statistic.summand is not None and regions.thresholds:
        yield f"{as_plain(variable)} is the sum of {as_plain(statistic.summand)} over the samples."
        shown.append(statistic.summand)
    for quantity in dict.fromkeys(n for f in shown for n in f.walk() if isinstance(n, Named)):
        yield _defined(quantity)


def _defined(quantity: Named) -> str:
    label, definition = as_plain(quantity.label), quantity.definition
    if has_root(definition, into_names=False):
        if definition.value.free_symbols:
            return f"{label} is the root of an equation, found numerically."
        return f"{label} = {_decimal(definition)}..."
    if definition.value.free_symbols or definition.value.is_Rational:
        return f"{label} = {as_plain(definition)}"
    return f"{label} = {as_plain(definition)} = {_decimal(definition)}..."


def _decimal(formula: Formula) -> str:
    return str(mpmath.nstr(exact_value(formula.value), 15))
