"""The opening comment: the problem and its rule, in plain text."""

from collections.abc import Iterator

import mpmath

from symdecide.codegen.cases import Setting
from symdecide.codegen.special_cases import Case
from symdecide.formula.conditions import compare
from symdecide.formula.tree import ONE, Formula, Named, Symbol, has_root
from symdecide.notation import as_plain
from symdecide.numeric.evaluation import exact_value
from symdecide.numeric.supports import can_occur, scalar_parts
from symdecide.theory.detector import INDEX
from symdecide.theory.solved import Solution


def header(solution: Solution, setting: Setting) -> tuple[str, ...]:
    lines = [solution._title, "", *_problem(solution, setting), "", "The rule"]
    model = setting.model
    if not model.laws and len(model.priors) > 2:
        return (*lines, "  `belief` has each state's probability. Take the least expected cost.")
    if not model.laws:
        lines.append("  `belief` is the probability of the second state.")
    if model.is_vector and len(model.laws) > 2:
        lines += ["  " + line for line in _by_likelihoods(setting.cases[0])]
    else:
        lines += ["  The thresholds cut L, the log-likelihood ratio."] * model.is_vector
        for case in setting.cases:
            if case.conditions:
                lines.append(f"  If {' and '.join(map(as_plain, case.conditions))}:")
            lines += ["  " * (1 + bool(case.conditions)) + line for line in _rule(setting, case)]
    return (*lines, *_cautions(solution, setting))


def _cautions(solution: Solution, setting: Setting) -> Iterator[str]:
    laws, has_statistic = setting.model.laws, bool(setting.cases[0].outcome.statistic.laws)
    is_one_number = laws and laws[0].dimension == 1 and setting.model.samples == ONE
    if is_one_number and has_statistic and can_occur(laws):
        yield "  decide cuts any x at the thresholds; llr and posterior refuse an impossible one."
    if setting.parameters:
        yield "  A parameter of up to 15 digits is the decimal that it prints as: 0.7 is 7/10."
    if setting.has_rough_thresholds:
        yield "  The threshold is found to about 13 digits."
    if not setting.has_rates and setting.model.laws:
        advice = " With `values` they are exported too." * bool(setting.parameters)
        yield f"  The error probabilities have no closed form, and are left out.{advice}"
    elif (errors := getattr(solution, "_cell_errors", None)) is not None:
        yield f"  The error probabilities are estimates, each within {errors.max():.1e} or so."
    elif solution.accuracy is not None and solution.accuracy < 15:
        digits = f"{solution.accuracy} significant digit" + "s" * (solution.accuracy != 1)
        yield f"  The error probabilities are right to {digits}."


def _problem(solution: Solution, setting: Setting) -> Iterator[str]:
    model, table = setting.model, solution.problem.to_dict()
    yield "The problem"
    stated = table.get("hypotheses") or [as_plain(law.written()) for law in model.laws]
    for index, law in enumerate(stated):
        yield f"  H{index}: x ~ {_cut_short(law)}"
    for key, entry in table.items():
        if key not in ("title", "hypotheses", "roc", "observed"):
            yield f"  {key}: {_listed(entry)}"
    if model.samples != ONE:
        yield f"  Each decision takes {as_plain(model.samples)} independent samples, the row x."
    elif model.laws and model.laws[0].dimension > 1:
        yield f"  Each decision takes {model.laws[0].dimension} components, the row x."
    for prior, completed in zip(solution._model.priors, model.priors, strict=True):
        if prior != completed:
            yield f"  The prior {as_plain(prior)} is worked out as {as_plain(completed)}."


def _cut_short(text: str) -> str:
    return text if len(text) < 400 else text[:60] + " ...)"


def _listed(entry: object, joint: str = ", ") -> str:
    if isinstance(entry, dict):
        return ", ".join(f"{key} = {value}" for key, value in entry.items())
    if isinstance(entry, list):
        return ("; " if entry and isinstance(entry[0], list) else joint).join(map(_listed, entry))
    return str(entry)


def _rule(setting: Setting, case: Case) -> Iterator[str]:
    regions, statistic, names = case.outcome.regions, case.outcome.statistic, setting.model.names
    variable = statistic.symbol if setting.model.laws else Symbol("belief")
    is_listed = bool(statistic.entries) and variable == INDEX
    if setting.model.laws and not setting.model.is_vector and not statistic.laws:
        yield from _by_likelihoods(case)
        yield "This works in floats, and what agrees to 10 digits counts as a tie."
        return
    if is_listed and setting.model.rule != "region":
        yield from _by_likelihoods(case)
        yield "The thresholds cut `entry`, the number of x's row in the tables of the derivation."
        if any(
            law.is_discrete and law.support[1].value.is_infinite for law in scalar_parts(case.model)
        ):
            yield "Counts that are too unlikely to be listed there are decided together."
        return
    for action in dict.fromkeys(regions.decisions):
        label = f"{action} ({names[action]})" if action < len(names) else str(action)
        if regions.thresholds:
            yield f"Decide {label} if {as_plain(regions.condition(action, variable))}."
        else:
            yield f"Always decide {label}."
    shown = [*case.conditions, *regions.thresholds]
    for coin in regions.coins:
        ends = (coin.low, "<=", variable, "<=", coin.high)
        within = as_plain(
            compare(variable, "=", coin.low) if coin.low == coin.high else compare(*ends)
        )
        yield f"But if {within}, decide 1 if coin < {_brief(coin.chance)}, and otherwise 0."
        shown += [coin.low, coin.high, *[coin.chance] * bool(coin.chance.value.free_symbols)]
    if statistic.summand is not None and (regions.thresholds or regions.coins):
        term = _cut_short(as_plain(statistic.summand))
        pooled = f"the {statistic.pooling} of {term} over the samples"
        yield f"{as_plain(variable)} is {term if case.model.samples == ONE else pooled}."
        shown.append(statistic.summand)
    for quantity in dict.fromkeys(n for f in shown for n in f.walk() if isinstance(n, Named)):
        yield _defined(quantity)


def _by_likelihoods(case: Case) -> Iterator[str]:
    model, results = case.model, case.outcome.results
    if model.rule in ("np", "minimax"):
        level = _brief(results["gamma"]) if "gamma" in results else "its level"
        yield f"Decide 1 if llr(x) > {level}, and 0 if it is less."
        if "randomisation" in results:
            yield f"On that level, decide 1 if coin < {_brief(results['randomisation'])}."
    else:
        best = {"ml": "class of greatest likelihood", "map": "class of greatest posterior"}
        yield f"Decide the {best.get(model.rule, 'action of least expected cost')}."


def _brief(formula: Formula) -> str:
    """A number as a decimal, unless it is short as it stands."""
    if formula.value.free_symbols:
        return _cut_short(as_plain(formula))
    is_short = formula.value.is_Number and len(str(formula.value)) < 12
    return str(formula.value) if is_short else _decimal(formula)


def _defined(quantity: Named) -> str:
    label, definition = as_plain(quantity.label), quantity.definition
    if has_root(definition, into_names=False):
        if definition.value.free_symbols:
            return f"{label} is the root of an equation, found numerically."
        return f"{label} = {_decimal(definition)}..."
    if definition.value.free_symbols or definition.value.is_Number:
        return f"{label} = {as_plain(definition)}"
    return f"{label} = {as_plain(definition)} = {_decimal(definition)}..."


def _decimal(formula: Formula) -> str:
    return str(mpmath.nstr(exact_value(formula.value), 15))
