"""The operating characteristic of the likelihood ratio test, for any families."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from symdecide.analysis.intervals import ImpreciseError, precise
from symdecide.analysis.quadrature import AREA_DIGITS
from symdecide.derivation.notes import NeedsNumbersError, Notes
from symdecide.errors import UnsupportedError
from symdecide.families.integration import integral_tails
from symdecide.formula.branches import has_pieces, settled
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied, Hypothesis
from symdecide.formula.elementary import elementary
from symdecide.formula.tidy import number, tidy
from symdecide.formula.tree import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Formula,
    Named,
    Symbol,
    X,
    call,
    has_root,
    spelled_out,
    total,
    whole,
)
from symdecide.problems.model import Model
from symdecide.theory.boxes import MOST_LISTED
from symdecide.theory.comparisons import known_sign, neat, written
from symdecide.theory.detector import ThresholdTest
from symdecide.theory.engines.general.density_pieces import cells_of, derive_ratios
from symdecide.theory.engines.general.line.monotone_intervals import Stretch, stretches_of
from symdecide.theory.engines.general.llr import terms_of_model
from symdecide.theory.engines.general.tables import by_falling_ratio
from symdecide.theory.labels import P_D, P_FA, RATE_NAMES, RESERVED
from symdecide.theory.solved import Outcome
from symdecide.theory.statistic import Statistic
from symdecide.theory.threshold_family import Characteristic, Sweep

TRACED_DIGITS = 5
LONGEST_SHOWN = 40  # nodes


def general_characteristics(
    notes: Notes, model: Model, minimax: Iterator[Outcome]
) -> Iterator[Characteristic]:
    """`minimax` derives the minimax test under equal costs, whose error rate is the EER."""
    start, conditions = notes.length, notes.conditions
    notes.section("The equal error rate")
    notes.say("It is the error rate of the minimax test under equal costs.")
    with notes.subsections():
        for outcome in minimax:
            if notes.conditions == conditions:  # with no cases to tell apart, its result will do
                notes.erase_from(start)
            yield _characteristic(notes, model, outcome)


def _characteristic(notes: Notes, model: Model, outcome: Outcome) -> Characteristic:
    statistic = outcome.detector.statistic if isinstance(outcome.detector, ThresholdTest) else None
    if not (statistic or terms_of_model(model)):
        raise UnsupportedError(
            "an ROC needs independent components, and these are not. Solve with rule 'np' at each "
            "false-alarm level that you need."
        )
    notes.section("The operating characteristic")
    stretches, u = _stretches(notes, model, statistic), notes.symbol("tau", "u")
    sweep, results = _sweep(notes, statistic, stretches) if statistic else None, {}
    if sweep is not None:
        results = _rates(notes, sweep, u)
        results |= _closed_curve(notes, sweep, stretches, results["p_d"], u)
    results |= _area(notes, model, statistic, stretches, sweep)
    results["eer"] = _equal_error_rate(notes, tidy(spelled_out(outcome.results["p_fa"])))
    return Characteristic(sweep, u, results, notes.conditions, notes.facts, statistic)


def _equal_error_rate(notes: Notes, rate: Formula) -> Named:
    eer = Named(notes.symbol("EER"), rate)
    notes.say(
        "The equal error rate, at which false alarms and misses are as likely, is that of the "
        "minimax test under equal costs."
    )
    if not has_root(rate) and rate.size() <= LONGEST_SHOWN:
        return notes.define(eer.label, rate)
    if rate.value.free_symbols:
        notes.say("It has no short form in symbols.")
    return notes.found(eer)


def _closed_curve(
    notes: Notes, sweep: Sweep, stretches: list[Stretch], p_d: Named, u: Symbol
) -> dict[str, Named]:
    """P_D in terms of P_FA, where one formula gives each tail and can be inverted."""
    law, p_fa = sweep.statistic.laws[0], P_FA
    if sweep.centre is not None or stretches[1:] or not stretches[0].direction:
        return {}
    cut = law.exceeded_with(p_fa) if sweep.direction > 0 else law.undercut_with(p_fa)
    if has_root(cut) or has_pieces(cut):
        return {}
    notes.say("Eliminating the threshold gives the ROC in closed form:")
    with notes.assuming(notes.facts.given(compare(ZERO, "<", p_fa, "<", ONE))):
        x = sweep.statistic.symbol
        alarms = stretches[0].cell.local(law.above(x) if sweep.direction > 0 else law.below(x))
        notes.established(alarms.substitute({x: cut}), "=", p_fa)
        curve = tidy(p_d.definition.substitute({u: cut}))
        working = notes.chain(curve, P_D).shows(elementary(curve))
    return {"closed_form": notes.name(working)}


def _stretches(notes: Notes, model: Model, statistic: Statistic | None) -> list[Stretch]:
    """They were derived above, so the facts leave one case."""
    if statistic is None or statistic.is_discrete:
        return []
    scratch = Notes(notes.facts, (*model.symbol_names, *RESERVED), model.values)
    cells = next(cells_of(scratch, statistic))
    ratios, _ = derive_ratios(scratch, cells, X)
    stretches = next(stretches_of(scratch, cells, ratios, X, statistic.unit))
    notes.facts, notes.conditions = scratch.facts, (*notes.conditions, *scratch.conditions)
    return stretches


def _trend(notes: Notes, stretches: list[Stretch]) -> int | None:
    steps = {known_sign(notes.facts, b.start, a.end) for a, b in pairwise(stretches)}
    trends = (steps | {s.direction for s in stretches}) - {0}
    return (trends.pop() if trends else 1) if len(trends) < 2 and stretches else None


def _sweep(notes: Notes, statistic: Statistic, stretches: list[Stretch]) -> Sweep | None:
    """A threshold on the statistic, or on its distance from a centre, if that is the test."""
    if trend := _trend(notes, stretches):
        return Sweep(statistic, trend)
    half, x = len(stretches) // 2, statistic.symbol
    if not half or len(stretches) % 2 or not (trend := _trend(notes, stretches[half:])):
        return None
    centre = stretches[half].low
    for left, right in zip(stretches[:half], stretches[: half - 1 : -1], strict=True):
        mirrored = (left.cell.local(f).substitute({x: 2 * centre - x}) for f in left.cell.densities)
        pairs = zip(mirrored, map(right.cell.local, right.cell.densities), strict=True)
        gaps = [a - b for a, b in pairs] + [left.high + right.low - 2 * centre]
        if not all(notes.facts.is_zero(gap.value) for gap in gaps):
            return None
    return Sweep(statistic, trend, centre)


def _rates(notes: Notes, sweep: Sweep, u: Symbol) -> dict[str, Named]:
    sweep.introduce(notes, u)
    statistic, results = sweep.statistic, {}
    positive = (u - sweep.low, statistic.high - u) if sweep.centre is None else (u,)
    known = {gap.value: 1 for gap in positive}
    for key, truth, is_alarm in (("p_fa", 0, True), ("p_d", 1, True), ("p_md", 1, False)):
        law, place = statistic.laws[truth], sweep.place(u)
        is_upper = is_alarm == (sweep.direction > 0)
        if sweep.centre is None:
            rate = law.above(u) if is_upper else law.below(u)
        else:
            rate = 2 * law.above(place) if is_upper else 1 - 2 * law.above(place)
        label = Applied(Symbol(RATE_NAMES[key]), (u,))
        results[key] = Named(label, settled(rate, lambda gap: known.get(gap.value)))
    notes.show(*(compare(results[key], "=", results[key].definition) for key in ("p_fa", "p_d")))
    return results


def _area(
    notes: Notes,
    model: Model,
    statistic: Statistic | None,
    stretches: list[Stretch],
    sweep: Sweep | None,
) -> dict[str, Named]:
    notes.quote("the area under the ROC as the probability of a right ranking")
    notes.say(
        "The area under the ROC is the probability that the ratio ranks a draw under {} above an "
        "independent draw under {}, with a tie counted as a half.",
        *(Hypothesis(1), Hypothesis(0)),
    )
    label = notes.symbol("AUC")
    if sweep and _is_sound(area := _integrated(notes, sweep, stretches), model, sweep.statistic):
        notes.say(
            "That is the mean of {} when the threshold is itself a draw under {}:",
            *(P_D, Hypothesis(0)),
        )
    elif statistic and (counted := _counted(notes, statistic)):
        area = counted
    elif statistic and _has_symbols(statistic):
        notes.say("It has no closed form in symbols.")
        return {}
    else:
        from symdecide.theory.engines.general.numerical.roc import traced

        digits = TRACED_DIGITS if statistic else TRACED_DIGITS - 1
        notes.say("A sum over a fine grid gives it to {} digits.", str(digits))
        rough = Fraction(f"{traced(model, statistic).area:.9f}")
        area = call("approx", number(rough), whole(digits))
    return {"auc": notes.state(label, area)}


def _has_symbols(statistic: Statistic) -> bool:
    masses = [mass for entry in statistic.entries for mass in entry.masses]
    formulas = masses or [law.above(X) for law in statistic.laws]
    return any(formula.value.free_symbols - {X.value} for formula in formulas)


def _integrated(notes: Notes, sweep: Sweep, stretches: list[Stretch]) -> Formula:
    x, parts = sweep.statistic.symbol, []
    for s in stretches[0 if sweep.centre is None else len(stretches) // 2 :]:
        density, tail = map(s.cell.local, (s.cell.densities[0], sweep.statistic.laws[1].above(x)))
        height = tidy((density * tail).substitute({x: X}))
        if height != ZERO:
            point = notes.facts.points(height.value, s.low.value, s.high.value)[0]
            parts.append(integral_tails(height, s.low, s.high, point)[2])
    above = total(parts) if sweep.centre is None else 4 * total(parts)
    area = above if sweep.direction > 0 else 1 - above
    return tidy(area) if has_root(area) else neat(area)


def _is_sound(area: Formula, model: Model, statistic: Statistic) -> bool:
    """A quadrature can miss a peak that is narrow or far out, so a grid must confirm it."""
    if not has_root(area) or area.value.free_symbols:
        return not has_root(area)
    from symdecide.theory.engines.general.numerical.roc import traced

    try:
        return bool(
            abs(precise(area.value, 4 * AREA_DIGITS) - traced(model, statistic).area) < 2e-6
        )
    except ImpreciseError:
        return False


def _counted(notes: Notes, statistic: Statistic) -> Formula | None:
    """Exactly, if the values are listed and few."""
    is_endless = statistic.high == INFINITY and len(statistic.entries) > MOST_LISTED
    if is_endless or not 0 < len(statistic.entries) <= 100:
        return None
    scratch, terms, hits = Notes(notes.facts), [], list[Formula]()
    for group in next(by_falling_ratio(scratch, statistic.entries)):
        alarms, tied = (total([entry.masses[j] for entry in group]) for j in (0, 1))
        terms.append(alarms * total([*hits, HALF * tied]))
        hits.append(tied)
    with suppress(NeedsNumbersError):  # the fractions may be too long to write
        return written(total(terms).value)
    return None
