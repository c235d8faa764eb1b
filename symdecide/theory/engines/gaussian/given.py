"""A rule of one's own, on Gaussian samples."""

from collections.abc import Iterator

from symdecide.derivation.notes import Notes
from symdecide.errors import UnsupportedError
from symdecide.formula.conditions import compare
from symdecide.formula.displays import SAMPLE, Hypothesis, SampleSum
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import TWO, Formula, Power, X
from symdecide.problems.model import Model
from symdecide.theory.criteria.region import measure_of, solved_region
from symdecide.theory.detector import Design, Statistic
from symdecide.theory.engines.gaussian.llr import energy_statistic, mean_statistic, sum_statistic


def given_region(notes: Notes, model: Model) -> Iterator[Design]:
    assert model.region is not None
    notes.section("The given rule")
    notes.say("The rule decides {} when {}.", Hypothesis(1), model.region)
    statistic, condition = _statistic(notes, model, model.region)
    for regions in solved_region(notes, condition, statistic.symbol, statistic.low):
        yield Design(statistic, regions)


def _statistic(notes: Notes, model: Model, region: Formula) -> tuple[Statistic, Formula]:
    """The statistic, and the region in its symbol."""
    measure = measure_of(model, region)
    if not isinstance(measure, SampleSum):
        return Statistic(X, model.laws) if measure == X else mean_statistic(notes, model), region
    body = tidy(measure.body)
    if body == SAMPLE:
        statistic = sum_statistic(notes, model, notes.symbol("S"))
    elif (
        isinstance(body, Power)
        and body.exponent == TWO
        and SAMPLE not in tidy(SAMPLE - body.base).walk()
    ):
        symbol = notes.symbol("T", "U")
        notes.say("Let {}.", compare(symbol, "=", measure))
        statistic = energy_statistic(notes, model, symbol, tidy(SAMPLE - body.base))
    else:
        raise UnsupportedError(
            "region: the sums that have a known law are sum(x) and sum((x - m)^2)"
        )
    return statistic, region.substitute({measure: statistic.symbol})
