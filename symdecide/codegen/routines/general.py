"""`decide`, `llr` and `posterior` for any families."""

from collections.abc import Sequence

from symdecide.codegen import ir
from symdecide.codegen.cases import Setting
from symdecide.codegen.ir import Expression, Num, Routine, Var, operation, where
from symdecide.codegen.lowering import Scope, compared
from symdecide.codegen.routines import densities, rule
from symdecide.codegen.routines.data import checked, summed
from symdecide.codegen.routines.sums import statistic
from symdecide.codegen.special_cases import Case
from symdecide.errors import UnsupportedError
from symdecide.formula.tree import ONE, Formula, X, whole
from symdecide.numeric.classifier.general import is_randomised
from symdecide.numeric.supports import density_edges
from symdecide.numeric.thresholding import between_entries
from symdecide.theory.criteria.classes import loss_weights
from symdecide.theory.engines.general.numerical.estimates import TIE

COIN = Var("coin")


def routines(setting: Setting) -> list[Routine]:
    model = setting.model
    size = model.samples if model.laws[0].dimension == 1 else whole(model.laws[0].dimension)
    if size != model.samples and model.samples != ONE:
        raise UnsupportedError(
            "several samples of a vector cannot be exported; leave out `samples`"
        )
    data = Var("x", "real" if size == ONE else "row")
    found = [_decide(setting, data, size), *_evidence(setting, data, size)]
    has_thresholds = all(case.outcome.statistic.laws for case in setting.cases)
    return found + (rule.listings(setting) if has_thresholds else [])


def _evidence(setting: Setting, data: Var, size: Formula) -> list[Routine]:
    arguments, priors, found = (data, *setting.arguments), setting.model.priors, []
    if len(priors) == 2:
        scope, _ = checked(setting, data, size)
        low, high = densities.log_likelihoods(setting, scope, data)
        summary, body = "ln p(x | H1) / p(x | H0)", tuple(scope.statements)
        found.append(Routine("llr", summary, arguments, body, (high - low,)))
    scope, _ = checked(setting, data, size)
    pairs = zip(densities.log_likelihoods(setting, scope, data), priors, strict=True)
    joints = [scope.let("joint", each + ir.call("ln", scope.plain(p))) for each, p in pairs]
    weights = densities.scaled(scope, joints)
    evidence = scope.let("evidence", ir.joined("+", weights))
    summary, body = "The probability of each hypothesis, given x.", tuple(scope.statements)
    shares = tuple(weight / evidence for weight in weights)
    return [*found, Routine("posterior", summary, arguments, body, shares, (len(priors),))]


def _decide(setting: Setting, data: Var, size: Formula) -> Routine:
    scope, which = checked(setting, data, size)
    coins = (COIN,) * any(is_randomised(case.outcome) for case in setting.cases)
    summary = "The index of the action."
    if coins:
        is_fair = operation("and", operation(">=", COIN, 0), operation("<=", COIN, 1))
        scope.refuse(ir.fails(is_fair), "coin must lie between 0 and 1")
        summary += " The rule is randomised: give a new uniform number in [0, 1) as coin."

    def chosen(inner: Scope, case: Case) -> list[Expression]:
        if case.outcome.statistic.laws:
            return [_by_statistic(setting, inner, case, data)]
        return [_by_densities(setting, inner, case, data)]

    action = setting.by_cases(scope, which, chosen, [ir.whole(-1)], "action")
    arguments = (data, *coins, *setting.arguments)
    return Routine("decide", summary, arguments, tuple(scope.statements), action)


def _by_statistic(setting: Setting, scope: Scope, case: Case, data: Var) -> Expression:
    case = rule.on_the_sum(case)
    described = case.outcome.statistic
    regions = between_entries(described, case.outcome.regions)
    is_listed = bool(described.entries) and described.summand is not None
    if is_listed or data.kind == "row":  # an impossible row has no entry in a list
        densities.require_possible(setting, scope, data, as_a_whole=is_listed)
    if not regions.thresholds and not regions.coins:
        return ir.whole(regions.decisions[0])
    ends = [end for coin in regions.coins for end in (coin.low, coin.high)]
    value = _statistic(scope, case, data, [*regions.thresholds, *filter(_is_finite, ends)])
    edges = density_edges(case.model, described)
    if described.is_discrete:
        passed = [operation(">", value, _found(scope, cut)) for cut in regions.thresholds]
    else:
        passed = rule.passed_thresholds(scope, value, regions, edges)
    action = rule.stepped(regions, passed)

    def bound(end: Formula) -> Expression:
        return (
            scope.rounded(end) if described.is_discrete or end.value in edges else scope.wide(end)
        )

    is_tossed = []
    for coin in regions.coins:
        sides = (
            [("=", coin.low)] if coin.low == coin.high else [(">=", coin.low), ("<=", coin.high)]
        )
        inside = [compared(value, sign, bound(end)) for sign, end in sides if _is_finite(end)]
        if not inside:
            return _tossed(scope, coin.chance)
        is_tossed.append(ir.joined("and", inside))
    if not is_tossed:
        return action
    return where(ir.joined("or", is_tossed), _tossed(scope, regions.coins[0].chance), action)


def _is_finite(formula: Formula) -> bool:
    return not formula.value.is_infinite


def _found(scope: Scope, formula: Formula) -> Expression:
    value = scope.plain(formula)
    if formula.value.free_symbols:
        value = value if isinstance(value, Var) else scope.let("value", value)
        scope.refuse(ir.is_nan(value), rule.UNSURE)
    return value


def _tossed(scope: Scope, chance: Formula) -> Expression:
    return ir.call("indicator", operation("<", COIN, _found(scope, chance)), kind="int")


def _statistic(scope: Scope, case: Case, data: Var, cuts: list[Formula]) -> Var:
    described, count = case.outcome.statistic, case.model.samples
    summand = described.summand or X
    if data.kind != "row" and summand == X:
        return data
    if described.pooling != "sum":
        extreme, is_largest = scope.variable("extreme"), described.pooling == "max"
        term = data if is_largest else -data
        scope.statements.append(ir.Total(extreme, term, data, scope.plain(count), True))
        return extreme if is_largest else scope.let("statistic", -extreme)
    if count != ONE and not described.is_discrete:
        return statistic(scope, summand, cuts, data, count)
    if described.components > 1:
        densities.bind_components(scope, case.model.laws[0], data, summand.value.free_symbols)
    scope.is_in_floats = described.is_discrete  # counts add up exactly in floats
    term = scope.plain(summand) if described.is_discrete else scope.wide(summand)
    scope.is_in_floats = False
    value = (
        scope.let("statistic", term)
        if count == ONE
        else summed(scope, "statistic", term, data, count)
    )
    scope.refuse(ir.is_nan(value), "the statistic has no value for this x")
    return value


def _by_densities(setting: Setting, scope: Scope, case: Case, data: Var) -> Expression:
    """Where no statistic has a known law. Losses that agree to 10 digits count as a tie."""
    model, results = case.model, case.outcome.results
    if model.rule == "region" or (model.rule in ("np", "minimax") and "gamma" not in results):
        raise UnsupportedError(
            "this rule has no thresholds that could be exported. If symbols are open, give "
            "numbers for them under `values`."
        )
    logarithms = densities.log_likelihoods(setting, scope, data)
    if model.rule in ("np", "minimax"):
        ratio, level = (
            scope.let("ratio", logarithms[1] - logarithms[0]),
            scope.plain(results["gamma"]),
        )
        is_on = operation("==", ratio, level)
        if _is_finite(results["gamma"]):
            room = (_largest_size(scope, [level]) + 1) * TIE
            is_on = operation("<=", ir.call("abs", ratio - level), room)
        on_level: Expression = ir.whole(level == ir.INFINITE)
        if "randomisation" in results:
            on_level = _tossed(scope, results["randomisation"])
        return where(
            is_on, on_level, ir.call("indicator", operation(">", ratio, level), kind="int")
        )
    weights, table = densities.scaled(scope, logarithms), loss_weights(setting.model)
    rows = [[scope.plain(entry) for entry in row] for row in table]

    def weighed(entries: Sequence[Expression]) -> Expression:
        terms = [w * entry for w, entry in zip(weights, entries, strict=True) if entry != Num(0.0)]
        return ir.joined("+", terms or [Num(0.0)])

    losses = [scope.let(f"loss{action}", weighed(row)) for action, row in enumerate(rows)]
    sizes = [_largest_size(scope, column) for column in zip(*rows, strict=True)]
    limit = scope.let("limit", scope.extreme("least", "<", losses) + weighed(sizes) * TIE)
    order = list(range(len(losses)))[:: 1 if model.ties else -1]
    action = scope.let("action", ir.whole(order[0]))
    for index in order[1:]:
        is_best = operation("<=", losses[index], limit)
        scope.statements.append(ir.Let(action, where(is_best, ir.whole(index), action)))
    return action


def _largest_size(scope: Scope, values: Sequence[Expression]) -> Expression:
    if len(numbers := [abs(v.value) for v in values if isinstance(v, Num)]) == len(values):
        return Num(max(numbers))
    return scope.extreme("largest", ">", [ir.call("abs", value) for value in values])
