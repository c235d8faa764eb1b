"""ML, MAP and Bayes for two hypotheses: the criterion fixes gamma, and the ratio is cut there."""

from collections.abc import Iterator

from symdecide.derivation.blocks import Text, text
from symdecide.derivation.notes import Notes, inline
from symdecide.families.normal import Gaussian
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import Formula, Named, call
from symdecide.problems.model import Model
from symdecide.theory.criteria.risk import derive_gamma, derive_posterior, infinite_level_winner
from symdecide.theory.detector import Design, Statistic, always
from symdecide.theory.engines.gaussian.llr import derive_ratio
from symdecide.theory.engines.gaussian.shapes import Line, Shape


def ratio_test(notes: Notes, model: Model) -> Iterator[Design]:
    notes.section("The criterion")
    gamma = derive_gamma(notes, model, model.rule)
    shape, results = ratio_and_posterior(notes, model)
    results["gamma"] = gamma
    if (winner := infinite_level_winner(gamma)) is not None:
        yield Design(shape.statistic, always(winner), results)
        return
    notes.section("The decision regions")
    for regions in shape.cut(notes, inline(gamma), model.ties):
        separation = derive_separation(notes, shape, regions.decisions[-1])
        forms = in_separation(inline(separation["d_prime"]), inline(gamma)) if separation else {}
        is_symbolic = any(form.value.free_symbols for form, _ in forms.values())
        yield Design(shape.statistic, regions, results | separation, forms if is_symbolic else {})


def ratio_and_posterior(notes: Notes, model: Model) -> tuple[Shape, dict[str, Named]]:
    shape = derive_ratio(notes, model)
    return shape, {"llr": shape.llr, "posterior": derive_posterior(notes, model, shape.llr)}


def derive_separation(notes: Notes, shape: Shape, upper: int) -> dict[str, Named]:
    """d', where the statistic is Gaussian with one variance. `upper` has the larger mean."""
    if not (isinstance(shape, Line) and isinstance(shape.statistic.laws[0], Gaussian)):
        return {}
    notes.say("In standard deviations of {}, the means lie apart by", shape.statistic.symbol)
    return {"d_prime": notes.define(notes.symbol("dprime", "d"), _gap(shape.statistic, upper))}


def _gap(statistic: Statistic, upper: int) -> Formula:
    high, low = statistic.laws[upper], statistic.laws[1 - upper]
    return (high.location - low.location) / high.scale


def in_separation(d: Formula, gamma: Formula) -> dict[str, tuple[Formula, Text]]:
    why = text("put in the threshold")
    return {
        "p_fa": (tidy(call("Q", d / 2 + gamma / d)), why),
        "p_md": (tidy(call("Q", d / 2 - gamma / d)), why),
        "p_d": (tidy(call("Q", gamma / d - d / 2)), ()),
    }
