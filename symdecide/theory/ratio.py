"""Former addresses, kept until their importers have moved."""

from symdecide.theory.gaussian.ratio import gaussians, log_ratio

__all__ = ["gaussians", "log_ratio"]
