"""Rules from labelled samples: fitted Gaussians, and empirical risk minimisation."""

from symdecide.learning.empirical.rule import erm
from symdecide.learning.plug_in import fit
from symdecide.learning.reports import report

__all__ = ["erm", "fit", "report"]
