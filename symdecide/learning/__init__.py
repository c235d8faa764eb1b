"""Rules from labelled samples: fitted Gaussians, and empirical risk minimisation."""

from symdecide.learning.empirical import erm
from symdecide.learning.gaussians import fit
from symdecide.learning.reporting import report

__all__ = ["erm", "fit", "report"]
