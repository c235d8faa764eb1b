"""Empirical risk minimisation: the threshold or the plane that does best on the samples."""
