"""What Python, MATLAB, R, Mathematica, spreadsheets and calculators call the usual functions."""

from collections.abc import Callable
from typing import NamedTuple

from symdecide.formula.tree import ONE, ZERO, Formula, call, ln


class Foreign(NamedTuple):
    """`build` takes the arguments in the order of `parameters`; those with a default come last."""

    build: Callable[..., Formula]
    parameters: tuple[str, ...] = ("x",)
    defaults: tuple[Formula, ...] = ()


def _normal_tail(x: Formula, mean: Formula, sd: Formula, lower: Formula) -> Formula:
    shifted = x if mean == ZERO else x - mean
    return call("Q" if lower == ZERO else "Phi", shifted if sd == ONE else shifted / sd)


def _normal_quantile(p: Formula, mean: Formula, sd: Formula, lower: Formula) -> Formula:
    z = call("Qinv" if lower == ZERO else "Phiinv", p)
    scaled = z if sd == ONE else sd * z
    return scaled if mean == ZERO else mean + scaled


def _normal(build: Callable[..., Formula], lower: Formula) -> Foreign:
    return Foreign(build, ("x", "mean", "sd", "lower"), (ZERO, ONE, lower))


def _chi_square(name: str) -> Foreign:
    return Foreign(lambda x, df, ncp: call(name, x, df, ncp), ("x", "df", "ncp"), (ZERO,))


def _r_chi_square(suffix: str) -> Foreign:
    def build(x: Formula, df: Formula, ncp: Formula, lower: Formula) -> Formula:
        return call(("Qchi2" if lower == ZERO else "Fchi2") + suffix, x, df, ncp)

    return Foreign(build, ("x", "df", "ncp", "lower"), (ZERO, ONE))


def _counting(law: str, lower: Formula, *parameters: str) -> Foreign:
    def build(*arguments: Formula) -> Formula:
        return call(("Q" if arguments[-1] == ZERO else "F") + law, *arguments[:-1])

    return Foreign(build, ("x", *parameters, "lower"), (lower,))


def _plain(name: str) -> Foreign:
    return Foreign(lambda x: call(name, x))


def _cumulative(x: Formula, mean: Formula, sd: Formula, cumulative: Formula) -> Formula:
    if cumulative == ZERO:
        raise ValueError("with FALSE this is a density; write it out, or use TRUE")
    return _normal_tail(x, mean, sd, ONE)


def _between(low: Formula, high: Formula, mean: Formula, sd: Formula) -> Formula:
    return _normal_tail(low, mean, sd, ZERO) - _normal_tail(high, mean, sd, ZERO)


_SPELLINGS = {
    "norm.cdf normcdf pnorm ndtr normal_cdf norm_cdf cdf": _normal(_normal_tail, ONE),
    "norm.sf survivalfunction": _normal(_normal_tail, ZERO),
    "norm.ppf norminv qnorm ndtri invnorm norm.inv norm.s.inv normsinv inversecdf quantile "
    "inv_cdf phi_inv invphi": _normal(_normal_quantile, ONE),
    "norm.isf inversesurvivalfunction q_inv qinverse inverseq": _normal(_normal_quantile, ZERO),
    "norm.dist normdist": Foreign(_cumulative, ("x", "mean", "sd", "cumulative"), (ONE,)),
    "norm.s.dist normsdist": Foreign(
        lambda x, cumulative: _cumulative(x, ZERO, ONE, cumulative), ("x", "cumulative"), (ONE,)
    ),
    "normalcdf": Foreign(_between, ("low", "high", "mean", "sd"), (ZERO, ONE)),
    "chi2.sf chisq.dist.rt": _chi_square("Qchi2"),
    "chi2.cdf chi2cdf": _chi_square("Fchi2"),
    "chi2.isf chisq.inv.rt": _chi_square("Qchi2inv"),
    "chi2.ppf chi2inv chisq.inv": _chi_square("Fchi2inv"),
    "pchisq": _r_chi_square(""),
    "qchisq": _r_chi_square("inv"),
    "poisson.cdf poisscdf ppois": _counting("pois", ONE, "mean"),
    "poisson.sf": _counting("pois", ZERO, "mean"),
    "binom.cdf binocdf pbinom": _counting("binom", ONE, "size", "prob"),
    "binom.sf": _counting("binom", ZERO, "size", "prob"),
    "comb binomial": Foreign(lambda n, k: call("choose", n, k), ("n", "k")),
    "inverseerf inverf erf_inv": _plain("erfinv"),
    "inverseerfc inverfc erfc_inv": _plain("erfcinv"),
    "fabs absolute": _plain("abs"),
    "loge log_e": _plain("ln"),
    "log1p": Foreign(lambda x: ln(1 + x)),
    "expm1": Foreign(lambda x: call("exp", x) - 1),
    "square": Foreign(lambda x: x**2),
    "pow power": Foreign(lambda x, y: x**y, ("x", "y")),
    "rational fraction": Foreign(lambda x, y: x / y, ("x", "y")),
    "float float64 mpf": Foreign(lambda x: x),
}
FOREIGN = {name: entry for names, entry in _SPELLINGS.items() for name in names.split()}

# These take a distribution, as in CDF[NormalDistribution[0, 2], x] and norm(0, 2).cdf(x).
OF_A_DISTRIBUTION = ("cdf", "survivalfunction", "inversecdf", "quantile", "inversesurvivalfunction")
KEYWORDS = {"loc": "mean", "mu": "mean", "scale": "sd", "sigma": "sd", "q": "x", "p": "x"}
