"""Checks on the number of components of the observation."""

from symdecide.errors import InputError, UnsupportedError
from symdecide.families.vector import VectorGaussian
from symdecide.problems.model import Model

_SCALAR_KEYS = ("region", "samples", "observed", "find")


def check_dimensions(model: Model) -> None:
    sizes = [law.dimension if isinstance(law, VectorGaussian) else None for law in model.laws]
    if model.is_vector:
        for index, size in enumerate(sizes):
            if size != sizes[0]:
                first, other = (f"{n} components" if n else "a scalar" for n in (sizes[0], size))
                raise InputError(
                    f"x has {first} under H0 but {other} under H{index}; make them agree"
                )
        for key in _SCALAR_KEYS:
            if key in model.stated:
                raise UnsupportedError(f"`{key}` works for scalar observations only; remove it")
    wanted = sizes[0] if model.is_vector else getattr(model.laws and model.laws[0], "dimension", 1)
    if model.features and len(model.features) != wanted:
        raise InputError(f"features: give {wanted}, one for each component of x")
