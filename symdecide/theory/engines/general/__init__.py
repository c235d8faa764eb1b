"""The engine for any families. It picks the plainest description of the data that is exact.

A sufficient statistic is cut at thresholds, and values that can be listed are gone through one by
one. Failing both, the densities are integrated numerically.
"""

from collections.abc import Iterator

from symdecide.derivation.notes import NeedsNumbersError, Notes
from symdecide.problems.model import Model
from symdecide.theory.boxes import MOST_LISTED, box_by_ratio, box_rule
from symdecide.theory.detector import INDEX, Design, Outcome
from symdecide.theory.engines.general.criterion import state_criterion
from symdecide.theory.engines.general.given_region import given_designs
from symdecide.theory.engines.general.integration import AnyMeasure
from symdecide.theory.engines.general.line.rules import threshold_designs
from symdecide.theory.engines.general.no_statistic import unreduced_outcome
from symdecide.theory.engines.general.statistics import sufficient_statistics
from symdecide.theory.engines.general.tables import table_designs
from symdecide.theory.rates import score

MOST_CASES = 12


def general_outcomes(notes: Notes, model: Model) -> Iterator[Outcome]:
    for count, outcome in enumerate(_outcomes(notes, model)):
        if count == MOST_CASES:
            raise NeedsNumbersError(f"the symbols leave more than {MOST_CASES} cases open")
        yield outcome


def _outcomes(notes: Notes, model: Model) -> Iterator[Outcome]:
    if model.rule == "region":
        yield from (_scored(notes, model, design) for design in given_designs(notes, model))
        return
    gamma = state_criterion(notes, model)
    for statistic in sufficient_statistics(notes, model):
        if statistic is None:
            yield unreduced_outcome(notes, model, gamma)
            continue
        designs = table_designs if statistic.entries else threshold_designs
        yield from (_scored(notes, model, d) for d in designs(notes, model, statistic, gamma))


def _scored(notes: Notes, model: Model, design: Design) -> Outcome:
    if design.statistic.symbol == INDEX and len(design.statistic.entries) > MOST_LISTED:
        box_by_ratio(notes, model, design.ratio, design.results)
    else:
        box_rule(notes, model, design.regions, design.statistic)
    return score(model, AnyMeasure(notes, design))
