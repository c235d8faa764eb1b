"""The plainest description of the data that loses nothing, and whose law is known."""

from symdecide.derivation.notes import Notes
from symdecide.families.scalar import Count
from symdecide.formula.tree import ONE, X
from symdecide.problems.model import Model
from symdecide.theory.general.statistics.listing import TooManyError, listed
from symdecide.theory.general.statistics.pooling import pooled, shared_terms, statistic_of
from symdecide.theory.outcome import Statistic
from symdecide.theory.rules.classes import class_weights

MOST_LISTED_COUNTS = 12  # a longer count is cut at a threshold, and not listed


def sufficient_statistic(notes: Notes, model: Model) -> Statistic | None:
    laws = model.laws
    is_discrete = all(law.is_discrete for law in laws)
    if is_discrete and len(laws) > 2 and class_weights(notes, model) is None:
        return _listed(model)
    if model.samples != ONE or laws[0].dimension > 1:
        return pooled(notes, model) or (_listed(model) if is_discrete else None)
    if not is_discrete:
        return statistic_of(X, laws)
    ratios = (
        shared_terms(notes.facts, laws) if all(isinstance(law, Count) for law in laws) else None
    )
    is_line = ratios is not None and all(set(terms) <= {X, ONE} for terms in ratios)
    high = laws[0].support[1].value
    is_short = not model.symbol_names and high.is_finite and high <= MOST_LISTED_COUNTS
    return statistic_of(X, laws) if is_line and not is_short else _listed(model)


def _listed(model: Model) -> Statistic | None:
    try:
        return listed(model)
    except TooManyError:
        return None
