"""The numerics of Gaussian vectors, on plain float arrays."""
