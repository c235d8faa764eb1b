"""The names that an answer to a question may use."""

from symdecide.families.independent import leaves
from symdecide.formula.displays import MEAN, SAMPLE, Applied
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ONE, Formula, Named, Symbol, X
from symdecide.homework.evaluation.context import DENSITIES, RATIO, Setting
from symdecide.homework.evaluation.instance import Scene
from symdecide.homework.key.results import Key
from symdecide.homework.verdict import CUTS
from symdecide.notation import as_plain
from symdecide.problems.model import Model
from symdecide.reading.answers import Vocabulary
from symdecide.theory.labels import likelihood_label, posterior_label, prior_label

WORK = "work"  # in place of a quantity: a worked solution may use every name


def vocabulary_for(key: Key, quantity: str, scene: Scene) -> Vocabulary:
    setting, model = scene.setting, key.model
    named = set.intersection(*({s.name for s in each.meanings} for each in _usual(key.settings)))
    is_pooled = setting.count != ONE
    data = {symbol.name for symbol in setting.data} | ({MEAN.name} if is_pooled else set())
    own = set(model.symbol_names)
    advice = f"give its value, or write it in {data_words(setting)}"
    advice = advice if quantity == "threshold" else "write it out"
    asked = _asked_for(setting, quantity) - own
    refused = dict.fromkeys(asked, f"this is what the question asks for: {advice}")
    has_data = quantity in ("llr", *CUTS, WORK) or key.is_risk_open
    if has_data:
        own |= data
        if quantity == "llr" and "k" in named - own:  # students call the count k
            refused["k"] = f"k is the derivation's cut: write this in {data_words(setting)}"
        if is_pooled:
            refused["x"] = f"x is several numbers here: write this in {data_words(setting)}"
    else:
        refused |= dict.fromkeys(data, f"{quantity} does not depend on what is observed")
    phrases: dict[str, Formula] = {
        f"P(H{j})": Named(prior_label(j), prior) for j, prior in enumerate(model.priors)
    }
    if key.is_risk_open:
        q = setting.symbol
        phrases = {f"P(H{j})": Named(prior_label(j), p) for j, p in enumerate((1 - q, q))}
    sizes = [abs(size) for measure in scene.measures for size in measure]
    has_values = any(law.is_discrete for law in leaves(*model.laws))
    return Vocabulary(
        symbols=frozenset((own | named) - {RATIO.name} - set(refused)),
        either_case=frozenset(own),
        phrases=phrases | (_of_the_data(setting) if quantity == WORK else {}),
        refused=refused,
        variable=setting.symbol if setting.is_plain else X,
        samples=setting.count if is_pooled and has_data else None,
        components=setting.components if has_data else (),
        summand=setting.summand,
        pooling=setting.pooling,
        is_random=key.is_random,
        hypotheses=_action_names(model),
        cuts=len(setting.regions.thresholds),
        is_discrete=has_values,
        allows_equations=has_values or (is_pooled and model.is_binary and not setting.is_plain),
        has_thousands=max(sizes) >= 500 or (quantity == "risk" and _has_large_costs(scene)),
    )


def _action_names(model: Model) -> tuple[str, ...]:
    """Past the hypotheses, an action is a2, a3, ..., or "reject" if it is the only one."""
    size = len(model.laws)
    extra = [f"a{a}" for a in range(size, len(model.costs))]
    extra = ["reject"] if size and len(extra) == 1 else extra
    usual = [""] * size + [name * (name not in model.symbol_names) for name in extra]
    return (*model.names, *usual[len(model.names) :])


def _usual(settings: list[Setting]) -> list[Setting]:
    """Without the cases in which one hypothesis always wins, which name no threshold."""
    return [setting for setting in settings if setting.regions.thresholds] or settings


def _has_large_costs(scene: Scene) -> bool:
    return any(abs(scene.rough(cost)) >= 500 for row in scene.setting.model.costs for cost in row)


def data_words(setting: Setting) -> str:
    """What an answer may call the observation."""
    if setting.count == ONE:
        return setting.symbol.name
    if not setting.is_plain:
        return "x1, x2, ..."
    pooling, summand = setting.pooling, setting.summand or X
    inner = as_plain(tidy(summand.substitute({SAMPLE: X})))
    if setting.symbol == MEAN:
        return f"{MEAN.name}, or in sums such as sum(x)"
    return f"{setting.symbol.name}, which is {pooling}({inner})"


def _asked_for(setting: Setting, quantity: str) -> set[str]:
    outcome = setting.outcome
    if quantity == "threshold":
        cuts = [*outcome.thresholds]
        cuts += [child for cut in cuts if not isinstance(cut, Named) for child in cut.children()]
        values = [cut.value for cut in cuts]
        found = [q for q in outcome.quantities if q.value in values]
        found = [q for q in found if _label(q).startswith(("t", "k", "q"))]
    else:
        found = []
    own = "randomisation" if quantity in CUTS else quantity
    found += [outcome.results[own]] if own in outcome.results else []
    return {name for name in map(_label, found) if name}


def _label(quantity: Named) -> str:
    return quantity.label.name if isinstance(quantity.label, Symbol) else ""


def _of_the_data(setting: Setting) -> dict[str, Formula]:
    """L(x), the likelihoods and the posteriors."""
    phrases: dict[str, Formula] = {}
    if RATIO in setting.meanings:
        for head in ("L", "Lambda"):
            phrases[f"{head}(x)"] = Named(Applied(Symbol(head), (X,)), Symbol(RATIO.name))
    if setting.is_plain and len(setting.model.laws) == 2 and setting.symbol == X:
        densities = [Symbol(symbol.name) for symbol in DENSITIES]
        joint = [p * f for p, f in zip(setting.model.priors, densities, strict=True)]
        for j in range(2):
            phrases[f"p(x|H{j})"] = Named(likelihood_label(X, j), densities[j])
            phrases[f"P(H{j}|x)"] = Named(posterior_label(X, j), joint[j] / (joint[0] + joint[1]))
    return phrases
