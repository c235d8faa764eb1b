"""The comparison as a document."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import floor, isinf, log10
from typing import Any, cast

import numpy as np

from symdecide.api.problem import model_of
from symdecide.api.solution import Solution, solved_of
from symdecide.derivation.blocks import Paragraph, Table, text
from symdecide.derivation.notes import Notes
from symdecide.errors import count_of
from symdecide.formula.displays import Hypothesis, Text
from symdecide.formula.tidy import number
from symdecide.formula.tree import Formula, Symbol, X
from symdecide.learning.empirical.rule import MOST_PLANE_FEATURES, EmpiricalRule
from symdecide.learning.reports import pictures
from symdecide.learning.reports.comparison import RuleComparison
from symdecide.learning.reports.losses import Scores
from symdecide.learning.scoring import Scoring
from symdecide.reasoning.assumptions import Assumptions
from symdecide.theory.boxes import box_rule
from symdecide.theory.detector import ThresholdTest
from symdecide.theory.labels import action_label
from symdecide.theory.partition import Partition

MOST_FEATURES_SHOWN = 6
_KINDS = {
    "pooled": "one {} is pooled over the classes",
    "separate": "each class has its own {}",
    "diagonal": "each class has its own {}, with no correlations",
}


def _decimal(value: float, unit: float = 0.0) -> Formula:
    """Six digits, and more where those would not place it within a `unit`."""
    extra = max(0, floor(log10(abs(value) / unit)) - 2) if value and unit else 0
    return number(Fraction(f"{value:.{min(17, 6 + extra)}g}"), decimal=True)


def _table(header: Iterable[Any], rows: Iterable[Iterable[Any]]) -> Table:
    def cell(item: Any) -> Text:
        if item is None or isinstance(item, int):
            return ("–" if item is None else f"{item:,}",)
        return text("{}", _decimal(item) if isinstance(item, float) else item)

    return Table(tuple(map(cell, header)), tuple(tuple(map(cell, row)) for row in rows))


class Page:
    def __init__(self, comparison: RuleComparison) -> None:
        self.notes, self.found = Notes(Assumptions()), comparison
        self.samples, self.fitted = comparison.samples, comparison.fitted
        self.model = model_of(self.fitted.problem)
        self.labels = [action_label(self.model, a) for a in range(len(self.model.costs))]
        self.spreads = self.fitted.covariances.diagonal(axis1=1, axis2=2).min(axis=0) ** 0.5
        self.shown = range(min(self.samples.dimension, MOST_FEATURES_SHOWN))
        self.thresholds: dict[str, list[float]] = {}
        named = (("Plug-in", comparison.plug_in), ("ERM", comparison.erm))
        self.scores: dict[str, Scores] = {name: scores for name, scores in named if scores}

    def write(self, remarks: Sequence[str]) -> None:
        self.parameters(remarks)
        self.plug_in_rule()
        if self.found.rule is not None:
            self.empirical_rule(self.found.rule)
        self.errors()
        self.confusion()
        self.curves()
        self.fit()

    def parameters(self, remarks: Sequence[str]) -> None:
        notes, samples, fitted, method = self.notes, self.samples, self.fitted, self.found.method
        is_scalar = samples.dimension == 1
        notes.section("The fitted Gaussians")
        for remark in remarks:
            notes.say("{}", remark)
        spread = text(_KINDS[method.variance], "variance" if is_scalar else "covariance")
        how = "are unbiased" if method.unbiased else "maximise the likelihood"
        notes.say("The estimates from {} samples {}; {}.", f"{len(samples.x):,}", how, spread)
        if method.shrinkage:
            notes.say("They are then shrunk by {}.", _decimal(float(method.shrinkage)))
        source = "are given" if fitted.scoring.priors else "come from the counts"
        notes.say("The priors {}.", source)
        rows: list[Any] = [("Samples", *samples.counts), ("Prior", *fitted.priors)]
        for j in self.shown:
            means = (_decimal(mean, self.spreads[j]) for mean in fitted.means[:, j])
            rows.append((f"Mean of {samples.feature(j)}", *means))
            rows.append((f"Variance of {samples.feature(j)}", *fitted.covariances[:, j, j]))
        notes.add(_table(("", *self.labels[: len(samples.classes)]), rows))
        if len(self.shown) < samples.dimension:
            notes.say(
                "Those are the first {} of {} features.",
                *(str(len(self.shown)), str(samples.dimension)),
            )
        if not is_scalar:
            notes.say("The saved problem holds the whole covariances.")

    def plug_in_rule(self) -> None:
        self.notes.section("The plug-in rule")
        self.notes.say(
            "This is the Bayes rule that would be best if the fitted Gaussians were true."
        )
        solution = self.found.solution
        is_linear = self.found.method.variance == "pooled"
        if self.samples.dimension > 1 or solution is None:
            if solution is not None and is_linear and self.model.is_binary:
                self.linear_discriminant(solution)
            self.notes.say(
                "Its discriminants are {}; deriving the saved problem gives them.",
                "linear" if is_linear else "quadratic",
            )
            return
        regions = cast(ThresholdTest, solved_of(solution).cases[0].detector).regions
        self.thresholds["plug-in"] = [float(threshold) for threshold in solution.thresholds]
        shown = tuple(_decimal(cut, self.spreads[0]) for cut in self.thresholds["plug-in"])
        rounded_rule = Partition(shown, regions.decisions, regions.tie_decisions)
        box_rule(self.notes, self.model, rounded_rule, X)

    def empirical_rule(self, rule: EmpiricalRule) -> None:
        notes, checks = self.notes, self.found.checks
        least = "the least cost" if self.fitted.scoring != Scoring() else "the fewest errors"
        notes.section("Empirical risk minimisation (ERM)")
        if len(rule.weights) == 1:
            notes.say("Exact: of all single thresholds, this has {} on the samples.", least)
            self.thresholds["ERM"] = [rule.threshold]
        elif rule.exact:
            notes.say("Exact: this plane separates the samples without an error.")
        else:
            notes.say(
                "Approximate: this plane has {} of those tried, and a better one may exist.", least
            )
        self.plane(rule.weights, rule.threshold, rule.decisions)
        if len(rule.weights) == 1:
            notes.say(
                "PAC bound: if the rows are independent draws from one population, then with "
                "confidence {} this rule's true error there is at most {}. To bring the true error "
                "within {} of the training error, {} samples are enough.",
                *(f"{100 * (1 - checks.delta):.12g}%", _decimal(rule.error_bound(checks.delta))),
                *(_decimal(checks.accuracy), f"{self.found.samples_needed:,}"),
            )

    def linear_discriminant(self, solution: Solution) -> None:
        """The plug-in plane, scaled as ERM's is, where the rule is a plain test of the ratio."""
        (first, second), covariance = self.fitted.means, self.fitted.covariances[0]
        normal = np.linalg.solve(covariance, second - first)
        if normal.any() and solution.decisions == (0, 1) and len(normal) <= MOST_PLANE_FEATURES:
            scale = normal[abs(normal).argmax()]
            threshold = (normal @ (first + second) / 2 + float(solution.gamma)) / scale
            self.plane(tuple(normal / scale), threshold, (0, 1) if scale > 0 else (1, 0))

    def plane(self, weights: Sequence[float], threshold: float, decisions: tuple[int, int]) -> None:
        variable = X if len(weights) == 1 else Symbol("s")
        if isinf(threshold):
            box_rule(self.notes, self.model, Partition((), (decisions[threshold < 0],)), variable)
            return
        shown = _decimal(threshold, (np.abs(weights) * self.spreads).max())
        if variable != X:
            # Far from the origin, a weight needs more digits for the sum to be right.
            units = self.spreads / np.maximum(abs(self.fitted.means).max(axis=0), self.spreads)
            rows = [
                (self.samples.feature(j), _decimal(weight, abs(weight) * units[j]))
                for j, weight in enumerate(weights)
            ]
            self.notes.say("The score {} is the weighted sum of the features:", variable)
            self.notes.add(_table(("Feature", "Weight"), rows))
        box_rule(self.notes, self.model, Partition((shown,), decisions, decisions[:1]), variable)

    def errors(self) -> None:
        notes, scoring, solution = self.notes, self.fitted.scoring, self.found.solution
        notes.section("Errors")
        digits = min(6, 6 if solution is None or solution.accuracy is None else solution.accuracy)
        ways = {
            "model": "predicted by the model",
            "training": "on the training samples",
            "cross_validated": f"cross-validated ({self.found.folds.max() + 1} folds)",
        }
        rows = []
        for measure in ("error", "risk") if scoring.costs else ("error",):
            for way, words in ways.items():
                losses = (getattr(scores, way) for scores in self.scores.values())
                shown = max(1, digits) if way == "model" else 6
                cells = (loss and float(f"{getattr(loss, measure):.{shown}g}") for loss in losses)
                rows.append((f"{measure.capitalize()} {words}", *cells))
        notes.add(_table(("", *self.scores), rows))
        if digits < 6:
            sure = f"good to {count_of(digits, 'digit')}" if digits else "only a rough estimate"
            notes.say("The model's error is integrated numerically, and is {}.", sure)
        notes.say(
            "The training error flatters a rule, and the model's is only as true as the model. "
            "The cross-validated one is the guide to new samples."
        )
        if scoring.priors:
            notes.say("Each class is weighted by its given prior.")
        for gap in self.found.gaps:
            notes.say("{}", gap.replace("`", ""))

    def confusion(self) -> None:
        self.notes.section("Confusion on the training samples")
        truths = [text("{} true", Hypothesis(j)) for j in range(len(self.samples.classes))]
        rows = [
            ("" if action else name, self.labels[action], *row)
            for name, scores in self.scores.items()
            for action, row in enumerate(scores.confusion)
        ]
        self.notes.add(_table(("Rule", "Decision", *truths), rows))

    def curves(self) -> None:
        if not (rankings := self.found.rankings):
            return
        self.notes.section("Curves")
        self.notes.say("The samples are ranked by their posterior. The areas under the ROC are:")
        digits = 3 if rankings[0].is_simulated else 6
        rows = [
            (self.labels[r.positive], r.empirical.auc, r.model and round(r.model.auc, digits))
            for r in rankings
        ]
        model = "Model (simulated)" if rankings[0].is_simulated else "Model"
        self.notes.add(_table(("Against the rest", "Samples", model), rows))
        for figure in pictures.curves(rankings, self.samples.names):
            self.notes.add(figure)

    def fit(self) -> None:
        self.notes.section("Does the model fit?")
        for warning in self.found.warnings:
            self.notes.add(Paragraph(text("Warning: {}", warning)))
        if not self.found.warnings:
            self.notes.say("No plain misfit was found, which does not prove the classes Gaussian.")
        for column in self.shown:
            self.notes.add(pictures.histogram(self.samples, self.fitted, column, self.thresholds))
