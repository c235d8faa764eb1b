"""The error probabilities, the risk and the confusion table."""

from collections.abc import Sequence
from itertools import product

from symdecide.codegen import ir
from symdecide.codegen.cases import ProgramContext
from symdecide.codegen.ir import Expression, Num, Routine
from symdecide.codegen.lowering import Scope, nearest
from symdecide.codegen.special_cases import Branch
from symdecide.families.base import Law
from symdecide.families.cauchy import CauchyLaw
from symdecide.families.mixture import MixtureLaw
from symdecide.families.normal import Gaussian
from symdecide.families.scaled_chi_square import ScaledChiSquare
from symdecide.formula.tree import HALF, ONE, PI, ZERO, Formula, Sum, call
from symdecide.problems.model import Model
from symdecide.theory.detector import ThresholdTest
from symdecide.theory.labels import RATE_CELLS

SUMMARIES = {
    "p_fa": "The probability of deciding H1 when H0 is true.",
    "p_md": "The probability of deciding H0 when H1 is true.",
    "p_d": "The probability of deciding H1 when H1 is true.",
    "p_error": "The probability of choosing a wrong hypothesis.",
    "risk": "The expected cost.",
    "confusion": "The probability of each decision (a row) under each hypothesis (a column).",
}


def routines(context: ProgramContext) -> list[Routine]:
    model, branch = context.model, context.branches[0].case
    shape = len(model.costs), len(model.laws)
    if not context.has_rates:
        return []
    found = []
    for name, summary in SUMMARIES.items():
        if name in RATE_CELLS and len(model.laws) != 2:
            continue
        scope, which = context.opening()
        if context.parameters:
            results = _from_cells(context, scope, which, name)
        elif name == "confusion":
            results = [nearest(cell.value) for row in branch.confusion for cell in row]
        else:
            results = [nearest(branch.results[name].value)]
        body, form = tuple(scope.statements), shape if name == "confusion" else ()
        found.append(Routine(name, summary, context.arguments, body, tuple(results), form))
    return found


def _from_cells(
    context: ProgramContext, scope: Scope, which: Expression, name: str
) -> list[Expression]:
    model = context.model
    places = list(product(range(len(model.costs)), range(len(model.laws))))
    weights = {place: _weight(model, name, *place) for place in places}
    cells: dict[tuple[int, int], Expression] = {}
    for group, is_right in (("wrong_cells", False), ("right_cells", True)):
        some = [(action, truth) for action, truth in places if (action == truth) == is_right]
        if any(weights[place].value != 0 for place in some):
            routine = context.private.get(group) or context.keep(
                _cell_routine(context, group, some)
            )
            table = scope.variable(group, length=len(some))
            scope.statements.append(ir.Let(table, routine(which, *context.arguments)))
            cells |= {place: ir.item(table, index) for index, place in enumerate(some)}
    if name == "confusion":
        return [cells[place] for place in places]
    terms = [
        cells[place] if weight == ONE else scope.plain(weight) * cells[place]
        for place, weight in weights.items()
        if weight.value != 0
    ]
    return [ir.total(terms)]


def _weight(model: Model, name: str, action: int, truth: int) -> Formula:
    """What multiplies a cell of the confusion table in a rate."""
    if name in ("confusion", *RATE_CELLS):
        return ONE if name == "confusion" or RATE_CELLS[name] == (action, truth) else ZERO
    is_wrong = action != truth and action < len(model.laws)
    cost = model.costs[action][truth] if name == "risk" else ONE if is_wrong else ZERO
    return model.priors[truth] if cost == ONE else model.priors[truth] * cost


def _cell_routine(context: ProgramContext, name: str, places: Sequence[tuple[int, int]]) -> Routine:
    def cells(inner: Scope, branch: Branch) -> list[Expression]:
        return [_cell(inner, branch, *place) for place in places]

    scope = context.scope()
    which = scope.variable("which")
    results = context.by_branches(scope, which, cells, [ir.NAN] * len(places), "cell")
    results = tuple(r if isinstance(r, ir.Var | Num) else scope.let("cell", r) for r in results)
    words = "a probability is beyond the reach of floats for these parameters"
    scope.refuse(ir.is_nan(ir.total(results)), words)
    arguments, body = (which, *context.arguments), tuple(scope.statements)
    summary = f"These cells of the confusion table: {', '.join(map(str, places))}."
    return Routine(name, summary, arguments, body, results, (len(places),))


def _cell(scope: Scope, branch: Branch, action: int, truth: int) -> Expression:
    """The derivation's formula, unless it may subtract tails on the side where they are large."""
    derived, test = branch.case.confusion[action][truth], branch.case.detector
    if derived.is_number or derived.value.is_Symbol:
        return scope.plain(derived)
    if not isinstance(test, ThresholdTest) or test.statistic.entries or test.regions.randomised:
        return scope.plain(derived)
    laws, spans = test.statistic.laws, test.regions.spans(action)
    if isinstance(laws[truth], Gaussian | ScaledChiSquare) and all(None in span for span in spans):
        return scope.plain(derived)
    return ir.total([_mass(scope, laws[truth], *span) for span in spans])


def _mass(scope: Scope, law: Law, low: Formula | None, high: Formula | None) -> Expression:
    if isinstance(law, MixtureLaw):
        parts = zip(law.weights, law.components, strict=True)
        return ir.total([scope.plain(w) * _mass(scope, p, low, high) for w, p in parts])
    if low is None or high is None:
        end = low or high
        return scope.plain(_tail(law, end, is_upper=high is None) if end else ONE)
    if isinstance(law, Gaussian | ScaledChiSquare):  # these differences find their own side
        return scope.plain(Sum((law.sf(low), -law.sf(high))))
    upper, lower = ([_tail(law, end, side) for end in (low, high)] for side in (True, False))
    return scope.plain(call("ifless", upper[0], HALF, upper[0] - upper[1], lower[1] - lower[0]))


def _tail(law: Law, end: Formula, is_upper: bool) -> Formula:
    written = law.sf(end) if is_upper else law.cdf(end)
    if not isinstance(law, CauchyLaw):
        return written
    gap = end - law.location if is_upper else law.location - end
    return call("ifless", law.scale, gap, call("atan", law.scale / gap) / PI, written)
