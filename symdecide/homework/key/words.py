"""The names that an answer to a question may use."""

from symdecide.formula.displays import Applied
from symdecide.formula.tree import Formula, Named, Symbol, X
from symdecide.homework.scenes.scene import DENSITIES, RATIO, Scene, Setting
from symdecide.reading.answers.vocabulary import Vocabulary
from symdecide.theory.labels import likelihood_label, posterior_label, prior_label

WORK = "work"  # in place of a quantity: a worked solution may use every name
_OF_THE_DATA = ("llr", "region", "threshold", WORK)


def vocabulary_for(settings: list[Setting], quantity: str, scene: Scene) -> Vocabulary:
    setting, model = scene.setting, scene.setting.model
    named = set.intersection(*({symbol.name for symbol in s.meanings} for s in _usual(settings)))
    data = {symbol.name for symbol in setting.data} | ({"xbar"} if setting.moments else set())
    own = set(model.symbol_names)
    refused = dict.fromkeys(
        _asked_for(setting, quantity) - own, "this is what the question asks for: write it out"
    )
    if quantity in _OF_THE_DATA:
        own |= data
        if "x" not in data and setting.is_scalar:
            refused["x"] = f"with several samples, write this in {_data_words(setting)}"
    else:
        refused |= dict.fromkeys(data, f"{quantity} does not depend on what is observed")
    phrases: dict[str, Formula] = {
        f"P(H{j})": Named(prior_label(j), prior) for j, prior in enumerate(model.priors)
    }
    cuts = setting.outcome.regions.thresholds
    sizes = [abs(size) for measure in scene.measures for size in measure]
    return Vocabulary(
        symbols=frozenset((own | named) - {RATIO.name} - set(refused)),
        either_case=frozenset(own),
        phrases=phrases | (_of_the_data(setting) if quantity == WORK else {}),
        refused=refused,
        variable=setting.statistic.symbol,
        samples=model.samples if setting.moments is not None and quantity in _OF_THE_DATA else None,
        hypotheses=(*model.names, *[""] * (len(model.costs) - len(model.names))),
        cuts=len(cuts),
        is_discrete=scene.is_discrete,
        allows_equations=scene.is_discrete,
        has_thousands=max(sizes) >= 500 or (quantity == "risk" and _has_large_costs(scene)),
    )


def _usual(settings: list[Setting]) -> list[Setting]:
    """Without the cases in which one hypothesis always wins, which name no threshold."""
    return [setting for setting in settings if setting.outcome.regions.thresholds] or settings


def _has_large_costs(scene: Scene) -> bool:
    return any(abs(scene.rough(cost)) >= 500 for row in scene.setting.model.costs for cost in row)


def _data_words(setting: Setting) -> str:
    name = setting.statistic.symbol.name
    return name if setting.moments is None else f"{name} or in sums such as sum(x)"


def _asked_for(setting: Setting, quantity: str) -> set[str]:
    outcome = setting.outcome
    if quantity == "threshold":
        cuts = [*outcome.regions.thresholds]
        cuts += [child for cut in cuts if not isinstance(cut, Named) for child in cut.children()]
        values = [cut.value for cut in cuts]
        found = [q for q in outcome.quantities if q.value in values and label_of(q)[:1] == "t"]
    else:
        found = [outcome.results[quantity]] if quantity in outcome.results else []
    return {name for name in map(label_of, found) if name}


def label_of(quantity: Named) -> str:
    return quantity.label.name if isinstance(quantity.label, Symbol) else ""


def _of_the_data(setting: Setting) -> dict[str, Formula]:
    """L(x), the likelihoods and the posteriors."""
    phrases: dict[str, Formula] = {}
    if RATIO in setting.meanings:
        for head in ("L", "Lambda"):
            phrases[f"{head}(x)"] = Named(Applied(Symbol(head), (X,)), Symbol(RATIO.name))
    if setting.is_plain and len(setting.model.laws) == 2 and setting.statistic.symbol == X:
        densities = [Symbol(symbol.name) for symbol in DENSITIES]
        joint = [p * f for p, f in zip(setting.model.priors, densities, strict=True)]
        for j in range(2):
            phrases[f"p(x|H{j})"] = Named(likelihood_label(X, j), densities[j])
            phrases[f"P(H{j}|x)"] = Named(posterior_label(X, j), joint[j] / (joint[0] + joint[1]))
    return phrases
