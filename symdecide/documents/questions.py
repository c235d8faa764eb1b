"""What a problem sheet asks. Each question is one that the derivation goes on to answer."""

from collections.abc import Iterator

from symdecide.derivation.blocks import Block, Paragraph, Text, listed, text
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Hypothesis
from symdecide.formula.tree import Formula, Symbol, mapped, symbols_in
from symdecide.problems.model import Model
from symdecide.theory.solution import Solution

P_FA, P_MD, P_D = Symbol("P_FA"), Symbol("P_MD"), Symbol("P_D")
_RULES = {
    "ml": "the maximum-likelihood rule",
    "map": "the maximum a posteriori rule",
    "bayes": "the rule of least Bayes risk",
    "minimax": "the minimax rule",
}


def questions(solution: Solution, opening: tuple[Block, ...]) -> tuple[Block, ...]:
    """The lettered parts that follow the `opening`, which states the model."""
    model = solution.problem._model
    asked = list(_about_the_rule(model, solution) if model.laws else _about_the_table(model))
    formulas: list[Formula] = []
    mapped((opening, tuple(asked)), lambda formula: formulas.append(formula) or formula)  # type: ignore[func-returns-value]
    shown = symbols_in(*formulas)
    if values := [compare(s, "=", value) for s, value in model.values.items() if s in shown]:
        asked.append(text("Evaluate your results for {}.", listed(values)))
    if model.observed:
        seen = listed(model.observed)
        asked.append(text("We observe {}. Find the posteriors, and the decision.", seen))
    if model.roc:
        asked.append(text("Find the ROC, the area under it, and the equal error rate."))
    return tuple(
        Paragraph((f"({letter}) ", *words))
        for letter, words in zip("abcdefghij", asked, strict=False)
    )


def _about_the_table(model: Model) -> Iterator[Text]:
    if len(model.priors) == 2:
        yield text("Find the best action for each belief in {}.", Hypothesis(1))
    if "priors" in model.stated:
        beliefs = listed(model.priors)
        yield text("The states have the probabilities {}. Which action is best?", beliefs)


def _about_the_rule(model: Model, solution: Solution) -> Iterator[Text]:
    results = solution._outcomes[0].results
    if model.find in ("samples", "dprime"):
        assert model.alpha is not None and model.power is not None
        unknown = "number of independent samples" if model.find == "samples" else "separation"
        targets = compare(P_FA, "=", model.alpha), compare(P_D, ">=", model.power)
        yield text("Find the least {} with which a test reaches {} and {}.", unknown, *targets)
    elif model.region is not None:
        rule = text("A rule decides {} when {}.", Hypothesis(1), model.region)
        if model.find == "prior":
            yield text("{} For which priors is it the best?", rule)
        else:
            yield text("{} Find {}, {} and the probability of error.", rule, P_FA, P_MD)
            yield text("Derive the best rule. By how much is it better?")
            return
    if "llr" in results:
        yield text("Derive the log-likelihood ratio, and simplify it.")
    if model.alpha is not None:
        level = compare(P_FA, "=", model.alpha)
        yield text("Find the Neyman–Pearson test with {}.", level)
    else:
        name = _RULES.get(model.rule, "the best rule")
        cases = " Treat each case that can arise." * (len(solution._outcomes) > 1)
        yield text("Find {} and its decision regions.{}", name, cases)
    rates: list[Text] = [(P_FA,), (P_MD,)] if "p_fa" in results else []
    rates.append(("the probability of error",))
    if model.stated & {"costs", "utilities"}:
        rates.append(("the risk",))
    yield text("Find {}.", listed(rates))
