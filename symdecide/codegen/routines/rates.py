"""The error probabilities, the risk and the confusion table."""

from collections.abc import Sequence
from itertools import product

from symdecide.codegen import code
from symdecide.codegen.cases import Setting
from symdecide.codegen.code import Expression, Num, Routine
from symdecide.codegen.lowering import Scope, nearest
from symdecide.codegen.special_cases import Case
from symdecide.formula.tree import ONE, ZERO, Formula

SUMMARIES = {
    "p_fa": "The probability of deciding H1 when H0 is true.",
    "p_md": "The probability of deciding H0 when H1 is true.",
    "p_d": "The probability of deciding H1 when H1 is true.",
    "p_error": "The probability of choosing a wrong hypothesis.",
    "risk": "The expected cost.",
    "confusion": "The probability of each decision (a row) under each hypothesis (a column).",
}
_CELLS = {"p_fa": (1, 0), "p_md": (0, 1), "p_d": (1, 1)}


def routines(setting: Setting) -> list[Routine]:
    model, outcome = setting.model, setting.cases[0].outcome
    shape = len(model.costs), len(model.laws)
    if not all(case.outcome.confusion for case in setting.cases):
        return []
    found = []
    for name, summary in SUMMARIES.items():
        if name in _CELLS and len(model.laws) != 2:
            continue
        scope, which = setting.opening()
        if setting.parameters:
            results = _from_cells(setting, scope, which, name)
        elif name == "confusion":
            results = [nearest(cell.value) for row in outcome.confusion for cell in row]
        else:
            results = [nearest(outcome.results[name].value)]
        body, form = tuple(scope.statements), shape if name == "confusion" else ()
        found.append(Routine(name, summary, setting.arguments, body, tuple(results), form))
    return found


def _from_cells(setting: Setting, scope: Scope, which: Expression, name: str) -> list[Expression]:
    model = setting.model
    places = list(product(range(len(model.costs)), range(len(model.laws))))
    table = scope.variable("cells", length=len(places))
    routine = setting.private.get("cells") or setting.keep(_cell_routine(setting, places))
    scope.statements.append(code.Let(table, routine(which, *setting.arguments)))
    cells = {place: code.item(table, index) for index, place in enumerate(places)}
    if name == "confusion":
        return list(cells.values())
    if name in _CELLS:
        return [cells[_CELLS[name]]]
    terms = []
    for (action, truth), cell in cells.items():
        is_wrong = action != truth and action < len(model.laws)
        cost = model.costs[action][truth] if name == "risk" else ONE if is_wrong else ZERO
        weight = model.priors[truth] * cost if cost != ONE else model.priors[truth]
        if weight.value != 0:
            terms.append(scope.plain(weight) * cell)
    return [code.joined("+", terms or [Num(0.0)])]


def _cell_routine(setting: Setting, places: Sequence[tuple[int, int]]) -> Routine:
    def cells(inner: Scope, case: Case) -> list[Expression]:
        return [_cell(inner, case, *place) for place in places]

    scope = setting.scope()
    which = scope.variable("which")
    results = setting.by_cases(scope, which, cells, [code.NAN] * len(places), "cell")
    results = tuple(r if isinstance(r, code.Var | Num) else scope.let("cell", r) for r in results)
    words = "a probability is beyond the reach of floats for these parameters"
    scope.refuse(code.is_nan(code.joined("+", results)), words)
    arguments, body = (which, *setting.arguments), tuple(scope.statements)
    return Routine(
        "cells", "The confusion table, row by row.", arguments, body, results, (len(places),)
    )


def _cell(scope: Scope, case: Case, action: int, truth: int) -> Expression:
    """The derivation's formula, unless it subtracts tails on a side that may not suit."""
    derived, laws = case.outcome.confusion[action][truth], case.outcome.statistic.laws
    spans = case.outcome.regions.spans(action)
    is_direct = not derived.value.free_symbols or derived.value.is_Symbol
    if is_direct or not laws or all(None in span for span in spans):
        return scope.plain(derived)
    law = laws[truth]
    masses: list[Formula] = []
    for low, high in spans:
        if low and high:
            masses.append(law.above(low) - law.above(high))
        else:
            masses.append(law.above(low) if low else law.below(high) if high else ONE)
    return code.joined("+", [scope.plain(mass) for mass in masses])
