"""Typos: one small change to a typed formula that makes it right."""

from collections.abc import Callable, Iterator
from itertools import count, islice

from symdecide.families.normal import Gaussian
from symdecide.formula.traversal import symbols_in
from symdecide.formula.tree import TWO, Call, Formula, Negative, Power, Sum, Symbol, call, ln, sqrt
from symdecide.problems.model import Model
from symdecide.theory.criteria import criterion_for

MOST_CHANGES = 60

_TAILS = {"Q": "Phi", "Phi": "Q", "Qinv": "Phiinv", "Phiinv": "Qinv", "erf": "erfc", "erfc": "erf"}
_OTHER_FUNCTION = {name: ("wrong-tail", other) for name, other in _TAILS.items()}
_OTHER_FUNCTION["log10"] = "log10", "ln"

Change = tuple[str, Formula]  # the mistake, and the formula without it


def corrected(formula: Formula, model: Model) -> Iterator[Change]:
    """The formula with one kind of mistake undone: in one place, or wherever it occurs."""
    if model.laws and criterion_for(model).weighs_costs:
        yield "cost-difference-sign", _with_positive_logarithms(formula)
    edits = _Edits(model)
    yield from islice(_in_one_place(formula, edits), MOST_CHANGES)
    deviations = {sd: sd**2 for sd in edits.deviations}
    yield "sigma-for-variance", formula.substitute(deviations)
    yield "variance-for-sigma", formula.substitute({v: sd for sd, v in deviations.items()})
    for name, laws in (("hypotheses-swapped", model.laws), ("priors-swapped", ())):
        parts = [law.written() for law in laws if law.dimension == 1]
        first, second = (symbols_in(part) for part in (*(parts or model.priors), TWO, TWO)[:2])
        swaps = dict(zip(first + second, second + first, strict=True))
        if len(first) == len(second):
            yield name, formula.substitute(swaps)


class _Edits:
    def __init__(self, model: Model) -> None:
        self.samples = model.samples if isinstance(model.samples, Symbol) else None
        self.costs = set(symbols_in(*model.all_costs))
        self.priors = set(symbols_in(*model.priors))
        spreads = (law.sd for law in model.laws if isinstance(law, Gaussian))
        self.deviations: list[Formula] = [sd for sd in spreads if isinstance(sd, Symbol)]

    def __call__(self, node: Formula) -> Iterator[Change]:
        match node:
            case Call(name, arguments) if name in _OTHER_FUNCTION:
                mistake, other = _OTHER_FUNCTION[name]
                yield mistake, Call(other, arguments)
            case Call("ln", _) if (symbols := set(symbols_in(node))) and symbols <= self.priors:
                yield "priors-swapped", -node
            case Call("ln", _) if not self.costs & set(symbols_in(node)):
                yield "log-term-sign", -node
                yield "missing-half", node / 2
            case Sum((first, Negative(second))) if {first, second} <= self.costs:
                yield "cost-difference-sign", second - first
            case Power(base, exponent) if base in self.deviations and exponent == TWO:
                yield "variance-for-sigma", base
            case Symbol() if node in self.deviations:
                yield "sigma-for-variance", node**2
            case Call("sqrt", (inner,)) if inner == self.samples:
                yield "n-for-sqrt-n", inner
            case Symbol() if node == self.samples:
                yield "n-for-sqrt-n", sqrt(node)


def _in_one_place(
    formula: Formula, edits: Callable[[Formula], Iterator[Change]]
) -> Iterator[Change]:
    yield from edits(formula)
    for place, child in enumerate(formula.children()):
        for name, changed in _in_one_place(child, edits):
            yield name, _with_child(formula, place, changed)


def _with_child(formula: Formula, place: int, changed: Formula) -> Formula:
    places = count()
    return formula.map(lambda child: changed if next(places) == place else child)


def _with_positive_logarithms(formula: Formula) -> Formula:
    formula = formula.map(_with_positive_logarithms)
    is_logarithm = isinstance(formula, Call) and formula.name == "ln"
    return ln(call("abs", *formula.children())) if is_logarithm else formula
