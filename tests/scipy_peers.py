"""Each distribution's text as SciPy's own, and the best rules by brute force on a fine grid."""

import math
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
from scipy import integrate, stats


def _density(formula, low, high=None):
    pieces = (formula, low) if high is None else ([formula], [low, high])

    def pdf(x):
        with np.errstate(all="ignore"):
            x = np.asarray(x, float)
            spans = [(a <= x) & (x <= b) for a, b in pairwise(pieces[1])]
            return np.select(spans, [f(x) + 0 * x for f in pieces[0]])

    def cdf(t):
        edges = [min(edge, t) for edge in pieces[1]]
        spans = pairwise(edges)
        return sum(integrate.quad(pdf, a, b, epsabs=1e-13)[0] for a, b in spans if a < b)

    return SimpleNamespace(
        pdf=pdf, cdf=np.vectorize(cdf, [float]), sf=np.vectorize(lambda t: 1 - cdf(t), [float])
    )


def _mixture(weights, parts):
    def mixed(name):
        return lambda x: sum(w * getattr(p, name)(x) for w, p in zip(weights, parts, strict=True))

    return SimpleNamespace(
        **{n: mixed(n) for n in ("pdf", "pmf", "cdf", "sf") if hasattr(parts[0], n)}
    )


NAMES = {
    "N": lambda mean, variance: stats.norm(mean, variance**0.5),
    "Exponential": lambda rate=None, mean=None: stats.expon(scale=mean or 1 / rate),
    "Gamma": lambda shape, rate=None, scale=None: stats.gamma(shape, scale=scale or 1 / rate),
    "Laplace": stats.laplace,
    "Cauchy": stats.cauchy,
    "Rayleigh": lambda sigma: stats.rayleigh(scale=sigma),
    "Rice": lambda nu, sigma: stats.rice(nu / sigma, scale=sigma),
    "ChiSquare": lambda k, shift=0: stats.ncx2(k, shift) if shift else stats.chi2(k),
    "Uniform": lambda low, high: stats.uniform(low, high - low),
    "Triangular": lambda a, m, b: stats.triang((m - a) / (b - a), a, b - a),
    "Bernoulli": stats.bernoulli,
    "Binomial": stats.binom,
    "Poisson": stats.poisson,
    "Geometric": stats.geom,
    "Table": lambda values, masses: stats.rv_discrete(values=(values, masses)),
    "Mixture": _mixture,
    "Density": _density,
    **{name: getattr(np, name) for name in ("exp", "sqrt", "sin", "cos", "abs", "pi")},
    "inf": math.inf,
}


def peer(text, **values):
    """The tests' own texts are Python, once a density's formulas are made functions."""
    text = text.replace("^", "**")
    if text.startswith("Density(["):
        formulas, _, edges = text[9:].partition("], ")
        text = f"Density([lambda x: {formulas.replace(', ', ', lambda x: ')}], {edges}"
    elif text.startswith("Density("):
        text = text.replace("Density(", "Density(lambda x: ")
    return eval(text, NAMES | values)


def masses_on_grid(peers):
    """The probability of each of many small cells, or of each whole number."""
    if hasattr(peers[0], "pmf"):
        return np.array([p.pmf(np.arange(-10, 20_000)) for p in peers])
    u = np.linspace(-1, 1, 400_001)[1:-1]
    edges = np.union1d(3 * u / (1 - u * u), np.arange(-40, 41) / 4)
    masses = np.array([p.pdf((edges[1:] + edges[:-1]) / 2) * np.diff(edges) for p in peers])
    return masses / masses.sum(axis=1, keepdims=True)


def least_risk(masses, priors, costs):
    return (np.asarray(costs, float) * priors @ masses).min(axis=0).sum()


def best_curve(masses):
    """P_FA and P_D at the corners of the ROC."""
    masses = masses[:, masses.sum(axis=0) > 0]
    order = np.argsort(np.arctan2(masses[0], masses[1]), kind="stable")
    return (np.r_[0, np.cumsum(row[order])] for row in masses)
